package io.monodon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.restassured.specification.RequestSpecification;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// Reads `/api/v1/events`, and holds each reply against its description.
public final class EventPages {
    private static final OpenApi DESCRIPTION = OpenApi.read(Path.of("openapi/admin-events.yaml"));

    private EventPages() {}

    public static JsonNode page(RequestSpecification caller, String query) {
        return checked("get", "/api/v1/events", caller.get("/api/v1/events?" + query));
    }

    public static JsonNode checked(String method, String path, io.restassured.response.Response reply) {
        assertThat(reply.statusCode()).as(reply::asString).isEqualTo(200);
        JsonNode body = reply.as(JsonNode.class);
        DESCRIPTION.checkReply(method, path, 200, body);
        return body;
    }

    /// All that match.
    public static List<JsonNode> all(Supplier<RequestSpecification> caller, String query) {
        var events = new ArrayList<JsonNode>();
        for (String after = ""; ; ) {
            JsonNode page = page(caller.get(), query + "&limit=1000" + after);
            page.path("items").forEach(events::add);
            if (!page.path("more").asBoolean()) {
                return events;
            }
            after = "&after=" + page.path("next").asText();
        }
    }

    /// Each entry's events, without the repeats that delivery at least once allows.
    public static Map<String, List<JsonNode>> byEntry(List<JsonNode> events) {
        return events.stream()
                .distinct()
                .collect(Collectors.groupingBy(event -> event.at("/data/uuid").asText()));
    }
}
