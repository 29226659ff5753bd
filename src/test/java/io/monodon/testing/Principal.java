package io.monodon.testing;

import io.restassured.path.json.JsonPath;
import io.restassured.specification.RequestSpecification;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.rest.RESTCatalog;

/// A service with an API key and, at first, no grants.
public record Principal(Server server, String subject, String keyId, String key) {
    public static Principal create(Server server) {
        String subject = "service:" + UUID.randomUUID();
        server.request().put("/api/v1/subjects/" + subject).then().statusCode(204);
        JsonPath key = server.request()
                .contentType("application/json")
                .body("{}")
                .post("/api/v1/subjects/" + subject + "/keys")
                .then()
                .statusCode(200)
                .extract()
                .jsonPath();
        return new Principal(server, subject, key.getString("id"), key.getString("secret"));
    }

    /// Has the administrator grant privileges on an entry.
    public Principal with(String id, String... privileges) {
        for (String privilege : privileges) {
            server.request().put(grantPath(id, privilege)).then().statusCode(204);
        }
        return this;
    }

    public String grantPath(String id, String privilege) {
        return "/api/v1/entries/%s/grants/%s/%s".formatted(id, subject, privilege);
    }

    public void revokeKey() {
        server.request()
                .delete("/api/v1/subjects/" + subject + "/keys/" + keyId)
                .then()
                .statusCode(204);
    }

    public RequestSpecification request() {
        return server.anonymous().header("x-api-key", key);
    }

    public RESTCatalog iceberg() {
        return Iceberg.connect(server, Map.of("header.Authorization", "Bearer " + key));
    }
}
