package io.monodon.models;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;

/// An OpenAI-compatible endpoint. A text's vector is its length, its first character and 1, or 2 by the model
/// `small-4`. It refuses a batch that holds the word `poison`, and answers in reverse order, as the protocol allows.
public final class StandInModel implements AutoCloseable {
    static final String KEY = "stand-in-key";

    private static final ObjectMapper JSON = new ObjectMapper();

    /// Each batch that got vectors, and when each request came.
    final List<List<String>> batches = new CopyOnWriteArrayList<>();

    final List<Long> arrivals = new CopyOnWriteArrayList<>();

    /// The status for a batch, or 200 to go on.
    public volatile ToIntFunction<List<String>> gate = _ -> 200;

    private final AtomicInteger answering = new AtomicInteger();
    private final HttpServer http;

    public StandInModel() {
        try {
            http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        http.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        http.createContext("/v1/embeddings", this::answer);
        http.start();
    }

    /// The settings of a model named `standin`.
    public Map<String, String> settings() {
        return new HashMap<>(Map.of(
                "MONODON_MODEL_STANDIN_URL",
                        "http://127.0.0.1:" + http.getAddress().getPort() + "/v1",
                "MONODON_MODEL_STANDIN_ID", "small-3",
                "MONODON_MODEL_STANDIN_KEY", KEY,
                "MONODON_MODEL_STANDIN_DIMENSION", "3",
                "MONODON_MODEL_STANDIN_REQUESTS_PER_MINUTE", "600000"));
    }

    /// The texts that have been embedded since the last call. It first waits for the requests that the gate holds,
    /// which a job that was cancelled may have left behind.
    public List<String> drain() {
        await().atMost(Duration.ofMinutes(1)).until(() -> answering.get() == 0);
        List<String> texts = batches.stream().flatMap(List::stream).toList();
        batches.clear();
        return texts;
    }

    private void answer(HttpExchange exchange) throws IOException {
        answering.incrementAndGet();
        try (exchange) {
            arrivals.add(System.nanoTime());
            JsonNode request = JSON.readTree(exchange.getRequestBody());
            List<String> texts =
                    request.path("input").valueStream().map(JsonNode::asText).toList();
            int status = gate.applyAsInt(texts);
            if (!("Bearer " + KEY).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                status = 401;
            } else if (!request.path("model").asText().matches("small-[34]")
                    || texts.stream().anyMatch(text -> text.contains("poison"))) {
                status = 400;
            }
            ObjectNode reply = JSON.createObjectNode();
            if (status == 200) {
                batches.add(texts);
                ArrayNode data = reply.putArray("data");
                for (int i = texts.size() - 1; i >= 0; i--) {
                    data.addObject()
                            .put("index", i)
                            .putArray("embedding")
                            .add(texts.get(i).length())
                            .add(texts.get(i).codePointAt(0))
                            .add(request.path("model").asText().equals("small-3") ? 1 : 2);
                }
            } else {
                reply.putObject("error").put("message", "not for " + KEY);
            }
            exchange.sendResponseHeaders(status, 0);
            JSON.writeValue(exchange.getResponseBody(), reply);
        } finally {
            answering.decrementAndGet();
        }
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
