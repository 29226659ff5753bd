package io.monodon.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestGuardIT {
    private final Server server = Server.shared();

    @Test
    void needsTheKeyEverywhereButForHealth() {
        server.anonymous().get("/q/health/ready").then().statusCode(200);
        for (String path : List.of("/", "/v1/table", "/q/healthy", "/q/health/../../v1/table")) {
            Response refusal = server.anonymous().header("x-api-key", "wrong").get(path);
            assertThat(refusal.statusCode()).as(path).isEqualTo(401);
            assertThat(refusal.<Integer>path("code")).isEqualTo(16);
        }
        for (String path : List.of("/iceberg/v1/config", "/iceberg/v1/namespaces", "/api/catalog/v1/namespaces")) {
            assertThat(server.anonymous().get(path).<String>path("error.type"))
                    .as(path)
                    .isEqualTo("NotAuthorizedException");
        }
    }

    @Test
    void takesTheKeyInEitherHeader() {
        server.anonymous()
                .header("x-api-key", server.key())
                .get("/iceberg/v1/config")
                .then()
                .statusCode(200);
        server.anonymous()
                .header("Authorization", "bearer " + server.key())
                .get("/iceberg/v1/config")
                .then()
                .statusCode(200);
        server.anonymous()
                .header("Authorization", server.key())
                .get("/iceberg/v1/config")
                .then()
                .statusCode(401);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void refusesALargeJsonBody(boolean chunked) throws InterruptedException, IOException {
        var body = new byte[(int) RequestGuard.LARGEST_BODY + 1];
        var request = HttpRequest.newBuilder(URI.create(server.url() + "/iceberg/v1/namespaces"))
                .version(HttpClient.Version.HTTP_1_1)
                .header("x-api-key", server.key())
                .POST(
                        chunked
                                ? HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))
                                : HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        try (var client = HttpClient.newHttpClient()) {
            assertThat(client.send(request, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(413);
        }
    }
}
