package io.monodon.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.monodon.testing.SecureServer;
import io.monodon.testing.Server;
import io.restassured.RestAssured;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

class TlsIT {
    @Test
    void servesOnlyHttpsWithTheGivenCertificate() throws IOException, InterruptedException {
        Server server = SecureServer.shared().server();
        try (HttpClient client = SecureServer.shared().client()) {
            var request = HttpRequest.newBuilder(URI.create(server.url() + "/api/v1/me"))
                    .header("x-api-key", server.key());
            assertThat(client.send(request.build(), HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(200);
        }
        assertThat(server.log()).contains("https://127.0.0.1");
        assertThatThrownBy(() -> RestAssured.get(server.url().replace("https", "http") + "/q/health/ready"))
                .isInstanceOf(IOException.class);
    }

    /// Java's client offers the upgrade with its first request, and an upgraded upload would not be held back.
    @Test
    void staysWithHttp1WithoutTls() throws IOException, InterruptedException {
        Server server = Server.shared();
        var request = HttpRequest.newBuilder(
                        URI.create(server.url() + Sandbox.create(server).lancePath("t", "create")))
                .version(HttpClient.Version.HTTP_2)
                .expectContinue(true)
                .header("x-api-key", server.key())
                .POST(HttpRequest.BodyPublishers.ofByteArray(Ids.upload(0, 50_000)));
        try (var client = HttpClient.newHttpClient()) {
            assertThat(client.send(request.build(), HttpResponse.BodyHandlers.discarding()))
                    .returns(200, HttpResponse::statusCode)
                    .returns(HttpClient.Version.HTTP_1_1, HttpResponse::version);
        }
    }
}
