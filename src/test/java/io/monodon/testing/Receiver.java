package io.monodon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;

/// The other end of webhooks, on loopback. Each path is a webhook of its own.
public final class Receiver implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final Map<String, ToIntFunction<JsonNode>> answers = new ConcurrentHashMap<>();

    public record Call(String path, HttpHeaders headers, String body, JsonNode event, int status) {
        /// Has the library of Standard Webhooks check the signature.
        public void verify(String secret) throws Exception {
            new Webhook(secret).verify(body, headers.map());
        }
    }

    public Receiver() throws IOException {
        http.setExecutor(Thread::startVirtualThread);
        http.createContext("/", this::receive);
        http.start();
    }

    public String origin() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    /// Sets the status that each event gets, in place of 204. A redirect leads to `/elsewhere`.
    public void answer(String path, ToIntFunction<JsonNode> status) {
        answers.put(path, status);
    }

    public List<Call> calls(String path) {
        return calls.stream().filter(call -> call.path().equals(path)).toList();
    }

    /// The events that were acknowledged, as they came.
    public List<JsonNode> taken(String path) {
        return calls(path).stream()
                .filter(call -> call.status() == 204)
                .map(Call::event)
                .toList();
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            JsonNode event = JSON.readTree(body);
            int status = answers.getOrDefault(path, _ -> 204).applyAsInt(event);
            var headers = new HashMap<String, List<String>>();
            exchange.getRequestHeaders().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
            calls.add(new Call(path, HttpHeaders.of(headers, (_, _) -> true), body, event, status));
            exchange.getResponseHeaders().set("Location", origin() + "/elsewhere");
            exchange.sendResponseHeaders(status, -1);
        }
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
