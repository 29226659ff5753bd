package io.monodon.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.base.ErrorCode;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.tables.iceberg.IcebergJson;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.rest.RESTUtil;

/// A running server, through its Iceberg and generic-table routes.
final class MigrationTarget implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int NOT_FOUND = 404;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String url;
    private final String key;

    MigrationTarget(String url, String key) {
        this.url = RESTUtil.stripTrailingSlash(url);
        this.key = key;
    }

    void checkReachable() {
        if (get("/v1/config").isEmpty()) {
            throw ErrorCode.UNAVAILABLE.error("There is no Monodon server at " + url);
        }
    }

    boolean hasNamespace(Name name) {
        return get(namespacePath(name)).isPresent();
    }

    void createNamespace(Name name, Map<String, String> properties) {
        post("/v1/namespaces", Map.of("namespace", name.parts(), "properties", properties));
    }

    Optional<String> locationOf(Kind kind, Name name) {
        String namespace = namespacePath(name.parent());
        String last = RESTUtil.encodePathSegment(name.last());
        return kind == Kind.LANCE_TABLE
                ? get("/polaris" + namespace + "/generic-tables/" + last)
                        .map(reply -> reply.at("/table/base-location").asText())
                : get(namespace + (kind == Kind.ICEBERG_VIEW ? "/views/" : "/tables/") + last)
                        .map(reply -> reply.path("metadata-location").asText());
    }

    void register(Kind kind, Name name, String location) {
        String namespace = namespacePath(name.parent());
        if (kind == Kind.LANCE_TABLE) {
            post(
                    "/polaris" + namespace + "/generic-tables",
                    Map.of("name", name.last(), "format", "lance", "base-location", location));
        } else {
            post(
                    namespace + (kind == Kind.ICEBERG_VIEW ? "/register-view" : "/register"),
                    Map.of("name", name.last(), "metadata-location", location));
        }
    }

    private static String namespacePath(Name name) {
        return "/v1/namespaces/"
                + name.parts().stream().map(RESTUtil::encodePathSegment).collect(Collectors.joining("%1F"));
    }

    private Optional<JsonNode> get(String path) {
        HttpResponse<String> response = send(path, HttpRequest.newBuilder());
        return response.statusCode() == NOT_FOUND ? Optional.empty() : Optional.of(parse(response));
    }

    private void post(String path, Map<String, Object> body) {
        var _ = parse(send(
                path, HttpRequest.newBuilder().POST(HttpRequest.BodyPublishers.ofByteArray(IcebergJson.bytes(body)))));
    }

    private HttpResponse<String> send(String path, HttpRequest.Builder request) {
        request.uri(URI.create(url + "/iceberg" + path))
                .header("x-api-key", key)
                .header("Content-Type", "application/json");
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException e) {
            throw ErrorCode.UNAVAILABLE.error("Cannot reach the server at " + url + ": " + e, e);
        }
    }

    private JsonNode parse(HttpResponse<String> response) {
        try {
            JsonNode reply = JSON.readTree(response.body());
            if (response.statusCode() != 200) {
                throw ErrorCode.INVALID_STATE.error(
                        reply.at("/error/message").asText("The server answered " + response.statusCode()));
            }
            return reply;
        } catch (JsonProcessingException e) {
            throw ErrorCode.UNAVAILABLE.error(url + " answered " + response.statusCode() + ", and not in JSON", e);
        }
    }

    @Override
    public void close() {
        http.close();
    }
}
