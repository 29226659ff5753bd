package io.monodon.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class IdentityIT {
    private static Server server;
    private static Issuer issuer;

    @BeforeAll
    static void start() throws IOException, JoseException {
        server = StandIns.shared().server();
        issuer = StandIns.shared().issuer();
    }

    private static RequestSpecification bearing(String token) {
        return server.anonymous().header("Authorization", "Bearer " + token);
    }

    private static Response askForToken(RequestSpecification request, Map<String, String> form) {
        return request.contentType("application/x-www-form-urlencoded")
                .body(RESTUtil.encodeFormData(form))
                .post("/iceberg/v1/oauth/tokens");
    }

    @Test
    void mapsGroupsToRoles() throws JoseException {
        Sandbox sandbox = Sandbox.create(server);
        sandbox.createLance("t");
        String role = "role:" + sandbox.name();
        server.request().put("/api/v1/subjects/" + role).then().statusCode(204);
        server.request()
                .put("/api/v1/subjects/group:ml%20team/roles/" + role)
                .then()
                .statusCode(204);
        server.request()
                .put("/api/v1/entries/" + sandbox.name() + "/grants/" + role + "/read")
                .then()
                .statusCode(204);

        String member = issuer.token("one", claims -> claims.setStringListClaim("groups", "ml team", "other"));
        sandbox.count(bearing(member), "t").then().statusCode(200);
        assertThat(bearing(member).get("/api/v1/me").<List<String>>path("subjects"))
                .containsExactlyInAnyOrder("user:one", "group:ml team", "group:other", role);
        sandbox.count(bearing(issuer.token("two", _ -> {})), "t").then().statusCode(403);

        server.request()
                .delete("/api/v1/subjects/group:ml%20team/roles/" + role)
                .then()
                .statusCode(204);
        sandbox.count(bearing(member), "t").then().statusCode(403);
    }

    @Test
    void takesAClaimOfOneStringAsOneGroup() throws JoseException {
        String token = issuer.token("three", claims -> claims.setStringClaim("groups", "Data Admins, EU"));
        assertThat(bearing(token).get("/api/v1/me").<List<String>>path("subjects"))
                .containsExactlyInAnyOrder("user:three", "group:Data Admins, EU");
    }

    @Test
    void givesNoPowerToANameOrGroupThatLooksLikeOurs() throws JoseException {
        String token = issuer.token("admin", claims -> claims.setStringListClaim("groups", "admin", "role:admin"));
        bearing(token).get("/api/v1/audit").then().statusCode(403);
    }

    @Test
    void refusesTokensOfAnotherIssuerAudienceTimeOrKey() throws JoseException {
        String[] valid = issuer.token("one", _ -> {}).split("\\.");
        for (String token : List.of(
                issuer.token("one", claims -> claims.setIssuer(issuer.url() + "2")),
                issuer.token("one", claims -> claims.setAudience("another")),
                issuer.token("one", claims -> claims.unsetClaim("aud")),
                issuer.token("one", claims -> claims.setExpirationTimeMinutesInTheFuture(-1)),
                issuer.token("one", claims -> claims.unsetClaim("exp")),
                issuer.token("one", claims -> claims.unsetClaim("sub")),
                issuer.token("one", _ -> {}, RsaJwkGenerator.generateJwk(2048).getPrivateKey()),
                Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8)) + "."
                        + valid[1] + ".",
                "ey.not.json",
                "empty")) {
            assertThat(bearing(token).get("/api/v1/me").statusCode()).as(token).isEqualTo(401);
        }
    }

    @Test
    void stopsTakingATokenWhenItExpires() throws JoseException {
        String token = issuer.token("one", claims -> claims.setExpirationTimeMinutesInTheFuture(0.07f));
        bearing(token).get("/api/v1/me").then().statusCode(200);
        await().until(() -> bearing(token).get("/api/v1/me").statusCode() == 401);
    }

    @Test
    void endsAKeyAtItsTimeAndNeverShowsItAgain() {
        String keys = "/api/v1/subjects/" + Principal.create(server).subject() + "/keys";
        String secret = Sandbox.post(
                        server.request(),
                        keys,
                        Map.of("expires", Instant.now().plusSeconds(4).toString()))
                .path("secret");
        bearing(secret).get("/api/v1/me").then().statusCode(200);
        await().until(() -> bearing(secret).get("/api/v1/me").statusCode() == 401);
        assertThat(server.request().get(keys).asString()
                        + server.request().get("/api/v1/audit?limit=1000").asString()
                        + server.log())
                .contains("create_key")
                .doesNotContain(secret);
    }

    @Test
    void givesTokensThatEndWithTheirKey() {
        Principal service = Principal.create(server);
        String first = askForToken(
                        server.anonymous(), Map.of("grant_type", "client_credentials", "client_secret", service.key()))
                .path("access_token");
        String renewed = askForToken(
                        bearing(first),
                        Map.of("grant_type", "urn:ietf:params:oauth:grant-type:token-exchange", "subject_token", first))
                .path("access_token");
        String basic = askForToken(
                        server.anonymous().auth().preemptive().basic(service.subject(), service.key()),
                        Map.of("grant_type", "client_credentials"))
                .path("access_token");
        List<String> tokens = List.of(first, renewed, basic);
        assertThat(tokens)
                .map(token -> bearing(token).get("/api/v1/me").<String>path("name"))
                .containsOnly(service.subject());

        service.revokeKey();
        assertThat(tokens)
                .map(token -> bearing(token).get("/api/v1/me").statusCode())
                .containsOnly(401);
        Response refused = askForToken(
                server.anonymous(), Map.of("grant_type", "client_credentials", "client_secret", service.key()));
        assertThat(refused.<String>path("error")).isEqualTo("invalid_client");
    }

    @Test
    void servesIcebergsClientOnACredentialAlone() throws IOException {
        Sandbox sandbox = Sandbox.create(server);
        Principal service = Principal.create(server).with(sandbox.name(), "create");
        try (var catalog = new RESTCatalog()) {
            catalog.setConf(new Configuration());
            catalog.initialize("c", Map.of("uri", server.url() + "/iceberg", "credential", "any:" + service.key()));
            catalog.createTable(sandbox.identifier("t"), Sandbox.SCHEMA);
            assertThat(catalog.listTables(Namespace.of(sandbox.name()))).containsExactly(sandbox.identifier("t"));
        }
    }

    @Test
    void makesAKeyForARequestAsCurlSendsIt() throws Exception {
        String keys =
                server.url() + "/api/v1/subjects/" + Principal.create(server).subject() + "/keys";
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(keys)).header("x-api-key", server.key());
        try (HttpClient client = HttpClient.newHttpClient()) {
            assertThat(client.send(
                                    request.POST(HttpRequest.BodyPublishers.noBody())
                                            .build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("secret");
            request.header("content-type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString("{\"note\": \"100% & more\"}"));
            assertThat(client.send(request.build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("100% & more");
        }
    }

    @Test
    void refusesTimesAndFlagsThatCouldBeMisread() {
        String keys = "/api/v1/subjects/" + Principal.create(server).subject() + "/keys";
        for (Object expires : List.<Object>of(1_900_000_000_000L, "+1000000000-01-01T00:00:00Z", "tomorrow")) {
            assertThat(Sandbox.post(server.request(), keys, Map.of("expires", expires))
                            .<String>path("error"))
                    .startsWith("'expires' must be a time");
        }
        assertThat(server.request().get("/api/v1/audit?allowed=1").<String>path("error"))
                .startsWith("'allowed' must be true or false");
    }
}
