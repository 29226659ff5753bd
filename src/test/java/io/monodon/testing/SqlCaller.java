package io.monodon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// Runs statements in which a lone name lies in a sandbox.
public record SqlCaller(Sandbox sandbox, Supplier<RequestSpecification> caller) {
    public SqlCaller(Sandbox sandbox) {
        this(sandbox, sandbox.server()::request);
    }

    public Response send(String query, Object... parameters) {
        return Sandbox.post(
                caller.get(),
                "/api/v1/sql",
                Map.of("query", query, "namespace", sandbox.name(), "parameters", List.of(parameters)));
    }

    public JsonNode run(String query, Object... parameters) {
        Response reply = send(query, parameters);
        assertThat(reply.statusCode()).as("%s: %s", query, reply.asString()).isEqualTo(200);
        return reply.as(JsonNode.class);
    }

    /// How many rows a statement changes.
    public long change(String statement, Object... parameters) {
        JsonNode reply = run(statement, parameters);
        assertThat(reply.at("/rows/0/count").asLong(-1))
                .isEqualTo(reply.path("changed_rows").asLong(-2));
        return reply.path("changed_rows").asLong();
    }

    /// Each row as its values with spaces between them.
    public List<String> rows(String query) {
        return run(query)
                .path("rows")
                .valueStream()
                .map(row -> row.valueStream()
                        .map(value -> value.isValueNode() ? value.asText() : value.toString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    public void refuses(String statement, int status, String message) {
        Response reply = send(statement);
        assertThat(reply.statusCode() + " " + reply.asString())
                .as(statement)
                .startsWith(status + " ")
                .contains(message);
    }
}
