package io.monodon.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.monodon.testing.SecureServer;
import io.monodon.testing.Server;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2FrameTypes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.http.StreamResetException;
import io.vertx.core.net.TrustOptions;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Requests that share a connection, as a proxy's do, where one of them ends badly. Much depends on which thread of the
/// server comes first, so each case runs many times.
class Http2StreamsIT {
    private static final int ROUNDS = 20;

    private final Server server = SecureServer.shared().server();
    private final Sandbox sandbox = Sandbox.create(server);

    @AutoClose
    private final Vertx vertx = Vertx.vertx();

    private final HttpClient client = vertx.createHttpClient(new HttpClientOptions()
            .setProtocolVersion(HttpVersion.HTTP_2)
            .setSsl(true)
            .setUseAlpn(true)
            .setTrustOptions(TrustOptions.wrap(SecureServer.shared().trust())));

    private final int logged = server.log().length();

    @AfterEach
    void nothingWasLoggedAsTheServersFailure() {
        assertThat(server.log().substring(logged)).doesNotContain("ERROR");
    }

    @Test
    void aResultThatFailsHalfwayLeavesTheOthers() {
        sandbox.lance(server.request(), "t", "create", Ids.upload(0, 200_000))
                .then()
                .statusCode(200);
        String failing = """
                {"k": 200000, "columns": {"column_aliases": {"a": "text", "b": "1 / (id - 199999)"}}}""";

        besideAnInsert(() -> assertThatThrownBy(
                        () -> finish(begin(sandbox.lancePath("t", "query")), failing.getBytes(UTF_8)))
                .hasCauseInstanceOf(StreamResetException.class));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5_000, 200_000})
    void aQueryThatIsCancelledLeavesTheOthers(int rows) {
        sandbox.lance(server.request(), "t", "create", Ids.upload(0, rows))
                .then()
                .statusCode(200);
        String query = "{\"k\": %d}".formatted(rows);

        besideAnInsert(() -> {
            HttpClientRequest cancelled = begin(sandbox.lancePath("t", "query"));
            join(cancelled.end(query).map(_ -> cancelled.reset(Http2Error.CANCEL.code())));
            finish(begin(sandbox.lancePath("t", "query")), query.getBytes(UTF_8));
        });
    }

    /// The framework writes JSON of this size in pieces, some of which still wait for the client.
    @Test
    void aLongJsonReplyThatIsCancelledLeavesTheOthers() {
        Map<String, String> properties =
                IntStream.range(0, 250).boxed().collect(toMap(n -> "p" + n, _ -> "v".repeat(1000)));
        String path = "/v1/namespace/%s/describe"
                .formatted(Sandbox.create(server, properties).name());

        besideAnInsert(() -> {
            HttpClientRequest cancelled = begin(path);
            Future<Boolean> reset = cancelled.response().map(_ -> cancelled.reset(Http2Error.CANCEL.code()));
            var _ = cancelled.end("{}");
            join(reset);
        });
    }

    @Test
    void aCancelledFileOfTheConsoleLeavesTheOthers() {
        besideAnInsert(() -> {
            HttpClientRequest cancelled = begin("/").setMethod(HttpMethod.GET);
            join(cancelled.end().map(_ -> cancelled.reset(Http2Error.CANCEL.code())));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 30_000})
    void anEmptyFrameDoesNotEndAnUpload(int half) {
        HttpClientRequest upload = begin(importPath("create"));
        join(upload.write(lines(0, half)));
        upload.writeCustomFrame(Http2FrameTypes.DATA, 0, Buffer.buffer());

        assertThat(finish(upload, lines(half, 2 * half).getBytes(UTF_8))
                        .toJsonObject()
                        .getInteger("rows"))
                .isEqualTo(2 * half);
    }

    /// The upload is just too large to be gathered, so the cancellation arrives while it is on the way to its route.
    @Test
    void anUploadThatIsCancelledAddsNothing() {
        finish(begin(importPath("create")), lines(0, 1).getBytes(UTF_8));
        String start = lines(0, 3_750);
        assertThat(start.length()).isBetween(65 << 10, 68 << 10);

        besideAnInsert(() -> {
            HttpClientRequest cancelled = begin(importPath("append"));
            join(cancelled.write(start).map(_ -> cancelled.reset(Http2Error.CANCEL.code())));
        });

        finish(begin(importPath("append")), lines(1, 2).getBytes(UTF_8));
        assertThat(sandbox.count(server.request(), "t").asString()).isEqualTo("2");
    }

    private void besideAnInsert(Runnable mishap) {
        sandbox.createLance("other");
        for (int round = 0; round < ROUNDS; round++) {
            HttpClientRequest insert = begin(sandbox.lancePath("other", "insert"));
            join(insert.sendHead());
            mishap.run();
            assertThat(finish(insert, Ids.upload(0, 1)).toJsonObject().getInteger("num_inserted_rows"))
                    .isOne();
        }
    }

    private String importPath(String mode) {
        return "/api/v1/tables/%s/import?name=rows.jsonl&mode=%s".formatted(sandbox.id("t"), mode);
    }

    private static String lines(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> "{\"id\": %9d}\n".formatted(id))
                .collect(joining());
    }

    private HttpClientRequest begin(String path) {
        return join(client.request(new RequestOptions()
                        .setMethod(HttpMethod.POST)
                        .setAbsoluteURI(server.url() + path)
                        .putHeader("x-api-key", server.key())))
                .setChunked(true);
    }

    private static Buffer finish(HttpClientRequest request, byte[] rest) {
        Future<Buffer> reply = request.response().compose(HttpClientResponse::body);
        var _ = request.end(Buffer.buffer(rest));
        Buffer body = join(reply);
        assertThat(request.response().result().statusCode()).as("%s", body).isEqualTo(200);
        return body;
    }

    private static <T> T join(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(1, TimeUnit.MINUTES)
                .join();
    }
}
