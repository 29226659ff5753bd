package io.monodon.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestGuardIT {
    private final Server server = Server.shared();

    @Test
    void needsTheKeyEverywhereButForHealthAndTheConsole() {
        server.anonymous().get("/q/health/ready").then().statusCode(200);
        for (String path : List.of(
                "/console/../v1/table", "/console/a/b", "/v1/table", "/q/healthy", "/q/health/../../v1/table")) {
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

    /// The start of such an upload is gathered before its route streams the rest.
    @Test
    void takesAllOfAnUploadOfUnknownLengthAroundTheSizeThatIsGathered() throws IOException, InterruptedException {
        Sandbox sandbox = Sandbox.create(server);
        sandbox.createLance("t");
        int bytesOfRow = (Ids.upload(0, 2000).length - Ids.upload(0, 1000).length) / 1000;
        int around = ((64 << 10) - Ids.upload(0, 0).length) / bytesOfRow;
        try (var client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            for (int rows : new int[] {1, around - 200, around, around + 200, 3 * around, 40 * around}) {
                byte[] body = Ids.upload(0, rows);
                var request = HttpRequest.newBuilder(URI.create(server.url() + sandbox.lancePath("t", "insert")))
                        .header("x-api-key", server.key())
                        .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)));
                assertThat(client.send(request.build(), HttpResponse.BodyHandlers.ofString())
                                .body())
                        .contains("\"num_inserted_rows\":" + rows + "}");
            }
        }
    }

    /// A request that never ended would be missing from the audit log, and would hold up every cleanup.
    @Test
    void seesTheEndOfARequestHoweverItEnds() throws IOException, InterruptedException {
        Sandbox sandbox = Sandbox.create(server);
        String table = sandbox.createLance("t");
        refusesALargeJsonBody(true);
        // A small upload is gathered first, so only the large one reaches its route.
        leaveHalfway(sandbox.lancePath("t", "insert"), 9_999);
        leaveHalfway(sandbox.lancePath("t", "insert"), 999_999);
        leaveHalfway(sandbox.lancePath("t", "delete"), 9_999);
        await().until(() -> server.request()
                .get("/api/v1/audit?action=write&object=" + sandbox.name())
                .asString()
                .contains("/insert"));

        sandbox.lance(server.request(), "t", "insert?mode=overwrite", Ids.upload(0, 1))
                .then()
                .statusCode(200);
        Sandbox.post(
                        server.request(),
                        "/api/v1/entries/" + sandbox.id("t") + "/maintain",
                        Map.of("policy", Map.of("keep_for", "PT0S")))
                .then()
                .statusCode(202);
        await().atMost(Duration.ofSeconds(30))
                .until(() -> new LocalStore(Path.of(table)).list("data").size() == 1);
    }

    private void leaveHalfway(String path, int length) throws IOException, InterruptedException {
        try (var socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
            socket.getOutputStream()
                    .write("POST %s HTTP/1.1\r\nHost: a\r\nx-api-key: %s\r\nContent-Length: %d\r\n\r\n"
                            .formatted(path, server.key(), length)
                            .getBytes(UTF_8));
            socket.getOutputStream().write(Ids.upload(0, 3), 0, 400);
            Thread.sleep(500);
        }
    }
}
