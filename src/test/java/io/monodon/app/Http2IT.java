package io.monodon.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.monodon.testing.SecureServer;
import io.monodon.testing.Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Over TLS, Java's client moves to HTTP/2 unasked, as do browsers.
class Http2IT {
    private final Server server = SecureServer.shared().server();
    private final Sandbox sandbox = Sandbox.create(server);

    @AutoClose
    private final HttpClient client = SecureServer.shared().client();

    @BeforeEach
    void connect() throws IOException, InterruptedException {
        assertThat(send(request("/iceberg/v1/config")).statusCode()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void servesBodiesAndRepliesOfEachSize(boolean announced) throws IOException, InterruptedException {
        assertThat(send(request("/iceberg/v1/config")).statusCode()).isEqualTo(200);
        assertThat(post("create", Ids.upload(0, 3), announced).statusCode()).isEqualTo(200);
        assertThat(post("insert", Ids.upload(3, 50_000), announced).statusCode())
                .isEqualTo(200);
        assertThat(post("count_rows", new byte[0], announced).body())
                .asString(UTF_8)
                .isEqualTo("50000");
        assertThat(post("count_rows", new byte[(int) RequestGuard.LARGEST_BODY + 1], announced)
                        .statusCode())
                .isEqualTo(413);
        for (int rows : new int[] {1, 5_000, 50_000}) {
            byte[] query = "{\"k\": %d}".formatted(rows).getBytes(UTF_8);
            assertThat(Ids.parse(post("query", query, announced).body())).hasSize(rows);
        }
    }

    @Test
    void aResultThatFailsHalfwayEndsOnlyItsOwnStream() throws IOException, InterruptedException {
        assertThat(post("create", Ids.upload(0, 400_000), true).statusCode()).isEqualTo(200);

        String failing =
                "{\"k\": 400000, \"columns\": {\"column_aliases\": {\"a\": \"text\", \"b\": \"1 / (id - 399999)\"}}}";
        var upload = new PipedOutputStream();
        var beside = new PipedInputStream(upload, 1 << 16);
        var insert = client.sendAsync(
                request(sandbox.lancePath("t", "insert"))
                        .POST(BodyPublishers.ofInputStream(() -> beside))
                        .build(),
                HttpResponse.BodyHandlers.discarding());

        assertThatThrownBy(() -> post("query", failing.getBytes(UTF_8), true)).hasMessageContaining("RST_STREAM");

        try (upload) {
            upload.write(Ids.upload(0, 1));
        }
        assertThat(insert.join().statusCode()).isEqualTo(200);
    }

    private HttpResponse<byte[]> post(String route, byte[] body, boolean announced)
            throws IOException, InterruptedException {
        return send(request(sandbox.lancePath("t", route))
                .POST(
                        announced
                                ? BodyPublishers.ofByteArray(body)
                                : BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(server.url() + path)).header("x-api-key", server.key());
    }

    private HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<byte[]> reply = client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        assertThat(reply.version()).isEqualTo(HttpClient.Version.HTTP_2);
        return reply;
    }
}
