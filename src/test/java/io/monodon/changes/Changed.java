package io.monodon.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.sql.SqlClient;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Sandbox;
import io.restassured.response.Response;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// A table that tests change and read through the server's routes.
record Changed(Sandbox sandbox, String name) {
    private static final OpenApi API = OpenApi.read(Path.of("openapi/admin-changes.yaml"));

    String route(String rest) {
        return "/api/v1/tables/" + sandbox.id(name) + "/" + rest;
    }

    Response send(String route, Map<String, ?> body) {
        return Sandbox.post(sandbox.server().request(), route(route), body);
    }

    /// A reply that is as its description says.
    JsonNode post(String route, Map<String, ?> body) {
        Response reply = send(route, body);
        assertThat(reply.statusCode()).as(reply.asString()).isEqualTo(200);
        API.checkReply("POST", route(route), 200, reply.as(JsonNode.class));
        return reply.as(JsonNode.class);
    }

    /// The rows of a feed, as [SqlClient#rows] gives them.
    String feed(Map<String, ?> body) {
        return post("changes", body)
                .get("rows")
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::asText).collect(Collectors.joining(",")))
                .collect(Collectors.joining(";"));
    }

    String sql(String query, Object... parameters) {
        return SqlClient.admin(sandbox).rows(query, parameters);
    }

    String head() {
        return post("diff", Map.of("from", 0, "samples", 0)).path("to").asText();
    }

    JsonNode ended(Response started) {
        assertThat(started.statusCode()).as(started.asString()).isEqualTo(202);
        String job = "/api/v1/jobs/" + started.path("id");
        return await().atMost(Duration.ofMinutes(2))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(30))
                .until(() -> sandbox.server().request().get(job).as(JsonNode.class), now -> now.has("ended"));
    }

    /// Runs a job of `maintain` or `erase`, which must end well.
    void run(String verb, Map<String, ?> body) {
        JsonNode job = ended(
                Sandbox.post(sandbox.server().request(), "/api/v1/entries/" + sandbox.id(name) + "/" + verb, body));
        assertThat(job.path("state").asText()).as(job.toString()).isEqualTo("done");
    }

    void compact() {
        run("maintain", Map.of("steps", List.of("compact")));
    }

    void expire() {
        run("maintain", Map.of("steps", List.of("expire_versions"), "policy", Map.of("keep_for", "PT0S")));
    }
}
