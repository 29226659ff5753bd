package io.monodon.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Name;
import io.monodon.testing.Races;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientTest {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private Client client;

    /// The status 0 closes the connection without a reply.
    private void answer(int status, String json) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
                if (status != 0) {
                    exchange.getResponseHeaders().add("Content-Type", "application/json");
                    exchange.getResponseHeaders().add("Location", "/elsewhere");
                    exchange.sendResponseHeaders(status, 0);
                    exchange.getResponseBody().write(json.getBytes(UTF_8));
                }
            }
        });
        server.start();
        client = new Client(
                "http://127.0.0.1:" + server.getAddress().getPort(),
                "secret",
                true,
                Duration.ofSeconds(10),
                Duration.ZERO);
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aCommitWhoseReplyIsLostIsUnknownAndNeverSentAgain() throws IOException {
        answer(0, "");
        assertThat(Races.outcome(() -> client.commit("/commit", Map.of()))).isEqualTo("COMMIT_UNKNOWN");
        assertThat(requests).containsExactly("POST /commit");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            409 | {"code": 14, "error": "why"}             | CONFLICT       | why
            403 | {"code": "forbidden", "error": "why"}    | FORBIDDEN      | why
            400 | {"error": {"message": "why"}}            | COMMIT_UNKNOWN | why
            401 | {"code": 16, "error": "why"}             | UNAUTHENTICATED | does not accept the key. why
            502 | {}                                       | COMMIT_UNKNOWN | answered 502
            307 | {}                                       | COMMIT_UNKNOWN | answered 307
            200 | <html>                                   | COMMIT_UNKNOWN | but not in JSON
            """)
    void aRefusalKeepsItsCodeAndReason(int status, String json, ErrorCode code, String reason) throws IOException {
        answer(status, json);
        assertThatThrownBy(() -> client.commit("/commit", Map.of()))
                .hasMessageEndingWith(reason)
                .isInstanceOfSatisfying(
                        MonodonException.class, e -> assertThat(e.code()).isEqualTo(code));
        assertThat(requests).containsOnlyOnce("POST /commit").noneMatch(request -> request.contains("elsewhere"));
    }

    @Test
    void onlyFindTakesNotFoundForAnAnswer() throws IOException {
        answer(404, "{\"code\": 4, \"error\": \"gone\"}");
        String path = Routes.lance("table", Name.of("a b", "c+$/"), "describe");
        assertThat(client.find(path)).isEmpty();
        assertThat(Races.outcome(() -> client.get(path))).isEqualTo("TABLE_NOT_FOUND");
        assertThat(requests).containsOnly("GET /v1/table/a%20b%1Fc%2B%24%2F/describe?delimiter=%1F");
        assertThat(client.toString()).doesNotContain("secret");
    }
}
