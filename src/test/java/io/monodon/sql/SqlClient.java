package io.monodon.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Sandbox;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// Sends statements as one caller, with a namespace for names of one part.
public record SqlClient(Supplier<RequestSpecification> caller, String namespace) {
    public static SqlClient admin(Sandbox sandbox) {
        return new SqlClient(sandbox.server()::request, sandbox.name());
    }

    public Response send(String query, Map<String, ?> options) {
        var body = new HashMap<String, Object>(options);
        body.putAll(Map.of("query", query, "namespace", namespace));
        return Sandbox.post(caller.get(), "/api/v1/sql", body);
    }

    public Response send(String query) {
        return send(query, Map.of());
    }

    /// The rows as text, with commas between values and semicolons between rows.
    public String rows(String query, Object... parameters) {
        Response reply = send(query, Map.of("parameters", Arrays.asList(parameters)));
        assertThat(reply.statusCode()).as("%s: %s", query, reply.asString()).isEqualTo(200);
        return reply.as(JsonNode.class)
                .get("rows")
                .valueStream()
                .map(row -> row.valueStream()
                        .map(value -> value.isTextual() ? value.asText() : value.toString())
                        .collect(Collectors.joining(",")))
                .collect(Collectors.joining(";"));
    }

    public String error(int status, String query) {
        Response reply = send(query);
        assertThat(reply.statusCode()).as("%s: %s", query, reply.asString()).isEqualTo(status);
        return reply.path("error");
    }
}
