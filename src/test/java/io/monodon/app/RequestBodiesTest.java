package io.monodon.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Loopback;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Bodies that are gathered up to ten bytes, and streamed up to a million.
class RequestBodiesTest {
    private static final Duration SHORT = Duration.ofMillis(100);
    private static final Duration LONG = Duration.ofMinutes(5);
    private static final String CHUNKED = "Transfer-Encoding: chunked";

    private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
    /// A request that is never over keeps its memory, and holds up every cleanup and erasure.
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private final CompletableFuture<String> body = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void aBodyArrivesWholeHoweverItIsCut(int seed) throws IOException {
        var random = new Random(seed);
        var sent = new StringBuilder();
        try (Loopback server = serve(LONG, _ -> true)) {
            server.post(CHUNKED);
            for (int piece = 0; piece < seed * seed; piece++) {
                String text = Integer.toString(piece).repeat(1 + random.nextInt(1 << (2 * seed)));
                sent.append(text);
                server.send(chunk(text));
            }
            server.send(chunk(""));

            assertThat(server.reply()).startsWith("HTTP/1.1 200");
            assertThat(body.join()).isEqualTo(sent.toString());
        }
    }

    @Test
    void aGatheredBodyThatStallsLosesItsConnection() throws IOException {
        try (Loopback server = serve(SHORT, _ -> true)) {
            server.post(CHUNKED);
            server.send(chunk("few"));

            assertThat(server.reply()).isEmpty();
            assertThat(reached).isNotDone();
            assertThat(over).succeedsWithin(Duration.ofMinutes(1));
        }
    }

    @Test
    void aStreamedBodyThatStallsLosesItsConnection() throws IOException {
        try (Loopback server = serve(SHORT, _ -> true)) {
            server.post("Content-Length: 100");

            assertThat(server.reply()).isEmpty();
            assertThat(over).succeedsWithin(Duration.ofMinutes(1));
            assertThatThrownBy(body::join).hasRootCauseMessage("the upload stalled");
        }
    }

    @Test
    void aStreamedBodyThatBreaksOffHasNoEnd() throws IOException {
        try (Loopback server = serve(LONG, _ -> true)) {
            server.post(CHUNKED);
            server.send(chunk("more than is gathered"));
            reached.join();
            server.leave();

            assertThatThrownBy(body::join).hasRootCauseMessage("the client broke off");
        }
    }

    /// The client gets to send all of it, which most do before they read a reply.
    @Test
    void aStreamedBodyOverTheLimitIsRefused() throws IOException {
        try (Loopback server = serve(LONG, _ -> true)) {
            server.post(CHUNKED);
            server.send(chunk("x".repeat(20_000_000)) + chunk(""));

            assertThatThrownBy(body::join).hasRootCauseMessage("the upload is over the limit of 1000000 bytes");
            assertThat(server.reply()).startsWith("HTTP/1.1 400");
        }
    }

    @Test
    void aBodyThatFindsNoMemoryHalfwayIsRefused() throws IOException {
        var free = new AtomicInteger(5);
        try (Loopback server = serve(LONG, bytes -> free.addAndGet(-bytes) >= 0)) {
            server.post(CHUNKED);
            server.send(chunk("four") + chunk("more") + chunk(""));

            assertThat(server.reply()).startsWith("HTTP/1.1 429");
            assertThat(reached).isNotDone();
        }
    }

    private Loopback serve(Duration longestStall, IntPredicate reserve) throws IOException {
        return new Loopback(
                context -> {
                    var _ = context.addEndHandler(_ -> over.complete(true));
                    WholeBody.read(
                            context,
                            10,
                            longestStall,
                            reserve,
                            start -> StreamedBody.begin(context, start, 1_000_000, longestStall));
                },
                context -> Thread.startVirtualThread(() -> route(context)));
    }

    private void route(RoutingContext context) {
        reached.complete(true);
        try {
            Optional<StreamedBody> streamed = StreamedBody.of(context);
            body.complete(
                    streamed.isPresent()
                            ? new String(streamed.get().readAllBytes(), UTF_8)
                            : context.body().asString());
        } catch (IOException e) {
            body.completeExceptionally(e);
            context.response().setStatusCode(400);
        }
        var _ = context.end();
    }

    private static String chunk(String text) {
        return "%x\r\n%s\r\n".formatted(text.length(), text);
    }
}
