package io.monodon.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Loopback;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyStreamTest {
    /// The framework answers whatever a route throws, and would put that answer where the result broke off.
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aResultThatFailsNeverLooksWholeToASlowReader(boolean error) throws IOException {
        var answered = new CompletableFuture<Boolean>();
        Handler<RoutingContext> route = request -> Thread.startVirtualThread(() -> {
            try {
                ReplyStream.send(request, 200, "text/csv", output -> {
                    output.write(new byte[300 << 10], 0, 300 << 10);
                    if (error) {
                        throw new StackOverflowError();
                    }
                    throw new IllegalStateException();
                });
            } catch (IllegalStateException | StackOverflowError _) {
                var _ = request.response().end("the error");
            } finally {
                answered.complete(true);
            }
        });
        try (var server = new Loopback(RoutingContext::next, route)) {
            server.post("Content-Length: 0");
            answered.join();

            assertThat(server.reply().replace("\0", ""))
                    .startsWith("HTTP/1.1 200")
                    .doesNotContain("the error")
                    .doesNotEndWith("\r\n0\r\n\r\n");
        }
    }
}
