package io.monodon.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.testing.Loopback;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.net.SocketException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The framework answers whatever a route throws, and would put that answer where the result broke off.
class ReplyStreamTest {
    private final CompletableFuture<Boolean> answered = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aResultThatFailsNeverLooksWholeToASlowReader(boolean error) throws IOException {
        try (Loopback server = failing(error)) {
            server.post("Content-Length: 0");
            answered.join();

            assertThat(server.reply().replace("\0", ""))
                    .startsWith("HTTP/1.1 200")
                    .doesNotContain("the error")
                    .doesNotEndWith("\r\n0\r\n\r\n");
        }
    }

    /// Proxies still speak it, and its replies have no mark at their end.
    @Test
    void aResultThatFailsResetsAConnectionOfHttp10() throws IOException {
        try (Loopback server = failing(false)) {
            server.send("GET / HTTP/1.0\r\n\r\n");

            assertThatThrownBy(server::reply).isInstanceOf(SocketException.class);
        }
    }

    private Loopback failing(boolean error) throws IOException {
        return new Loopback(
                RoutingContext::next,
                request -> Thread.startVirtualThread(() -> {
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
                }));
    }
}
