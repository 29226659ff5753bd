package io.monodon.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.monodon.base.Backoff;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Workers;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// A model behind an OpenAI-compatible `embeddings` route.
final class RemoteModel implements EmbeddingModel {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();
    private static final int REQUESTS_AT_ONCE = 4;

    private static final int LONGEST_REASON = 300;
    private static final Backoff TRIES = new Backoff(5, Duration.ofMillis(250), Duration.ofSeconds(4));
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final long POLL_NANOS = 100_000_000;

    /// The statuses that blame the texts.
    private static final Set<Integer> REFUSALS = Set.of(400, 413, 422);

    private final ModelEndpoint endpoint;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();

    /// When the next request may start.
    private long nextTurn = System.nanoTime();

    RemoteModel(ModelEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public ModelIdentity identity() {
        return new ModelIdentity(endpoint.id(), endpoint.dimension(), "sent whole");
    }

    @Override
    public List<Answer> embed(List<String> texts, Cancellation cancellation) {
        List<List<String>> batches = texts.stream()
                .gather(Gatherers.windowFixed(endpoint.batchSize()))
                .toList();
        var answers = new ConcurrentSkipListMap<Integer, List<Answer>>();
        Workers.forEach(
                batches.size(), REQUESTS_AT_ONCE, i -> answers.put(i, ask(batches.get(i), false, cancellation)));
        return answers.values().stream().flatMap(List::stream).toList();
    }

    /// Halves a batch that is refused until the texts to blame are alone.
    private List<Answer> ask(List<String> texts, boolean knownToWork, Cancellation cancellation) {
        HttpResponse<byte[]> reply = send(texts, cancellation);
        if (!REFUSALS.contains(reply.statusCode())) {
            return decode(reply.body(), texts.size());
        }
        if (!knownToWork) {
            HttpResponse<byte[]> probe = send(List.of("test"), cancellation);
            if (REFUSALS.contains(probe.statusCode())) {
                throw ErrorCode.INVALID_STATE.error(endpoint + " refuses every text: " + reason(probe));
            }
        }
        if (texts.size() == 1) {
            return List.of(new Refused(endpoint + " refused the text: " + reason(reply)));
        }
        int half = texts.size() / 2;
        return Stream.of(texts.subList(0, half), texts.subList(half, texts.size()))
                .flatMap(part -> ask(part, true, cancellation).stream())
                .toList();
    }

    private String reason(HttpResponse<byte[]> reply) {
        String body = new String(reply.body(), UTF_8);
        String shown = endpoint.key() == null ? body : body.replace(endpoint.key(), "...");
        return shown.substring(0, Math.min(shown.length(), LONGEST_REASON));
    }

    /// The first reply that is a success or a refusal.
    private HttpResponse<byte[]> send(List<String> texts, Cancellation cancellation) {
        HttpRequest.Builder request = HttpRequest.newBuilder(endpoint.url())
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(
                        JSON.valueToTree(Map.of("model", endpoint.id(), "input", texts))
                                .toString()));
        if (endpoint.key() != null) {
            request.header("Authorization", "Bearer " + endpoint.key());
        }
        String problem = "";
        for (int tries = 1; tries <= TRIES.tries(); tries++) {
            awaitTurn(cancellation);
            Duration pause = TRIES.pause(tries);
            try {
                HttpResponse<byte[]> reply = exchange(request.build(), cancellation);
                int status = reply.statusCode();
                if (status == 200 || REFUSALS.contains(status)) {
                    return reply;
                }
                problem = "answered with the status " + status;
                if (status != 408 && status != 429 && status < 500) {
                    throw ErrorCode.INVALID_STATE.error(
                            endpoint + " " + problem + "; its operator should check its settings");
                }
                pause = reply.headers()
                        .firstValue("Retry-After")
                        .filter(text -> text.matches("\\d{1,4}"))
                        .map(text -> Duration.ofSeconds(Math.min(Long.parseLong(text), TIMEOUT.toSeconds())))
                        .orElse(pause);
            } catch (ExecutionException e) {
                problem = "gave no answer ("
                        + requireNonNull(e.getCause()).getClass().getSimpleName() + ")";
            }
            holdBack(pause);
        }
        throw ErrorCode.UNAVAILABLE.error(endpoint + " " + problem + " at the last of " + TRIES.tries() + " tries");
    }

    private HttpResponse<byte[]> exchange(HttpRequest request, Cancellation cancellation) throws ExecutionException {
        CompletableFuture<HttpResponse<byte[]>> sent =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
        // The request's own timeout ends with the reply's headers.
        CompletableFuture<HttpResponse<byte[]>> reply = sent.copy().orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        try {
            while (true) {
                cancellation.checkNow();
                try {
                    return reply.get(POLL_NANOS, TimeUnit.NANOSECONDS);
                } catch (TimeoutException _) {
                    // Look at the cancellation again.
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("The request was cancelled", e);
        } finally {
            sent.cancel(true);
        }
    }

    private void awaitTurn(Cancellation cancellation) {
        for (long wait = takeTurn(); wait > 0; wait = takeTurn()) {
            cancellation.checkNow();
            LockSupport.parkNanos(Math.min(wait, POLL_NANOS));
        }
    }

    /// Takes the turn and returns 0, or returns the nanoseconds until there is one.
    private synchronized long takeTurn() {
        long now = System.nanoTime();
        if (nextTurn - now > 0) {
            return nextTurn - now;
        }
        nextTurn = now + TimeUnit.MINUTES.toNanos(1) / endpoint.requestsPerMinute();
        return 0;
    }

    /// An endpoint in trouble gets a rest from all requests.
    private synchronized void holdBack(Duration pause) {
        nextTurn += Math.max(0, System.nanoTime() + pause.toNanos() - nextTurn);
    }

    private List<Answer> decode(byte[] body, int count) {
        var answers = new TreeMap<Integer, Answer>();
        try {
            for (JsonNode item : JSON.readTree(body).path("data")) {
                answers.put(item.path("index").asInt(answers.size()), new Embedded(vector(item.path("embedding"))));
            }
        } catch (IOException e) {
            throw ErrorCode.INVALID_STATE.error(endpoint + " did not answer with JSON", e);
        }
        if (answers.size() != count || answers.firstKey() != 0 || answers.lastKey() != count - 1) {
            throw ErrorCode.INVALID_STATE.error(endpoint + " did not give one vector for each of " + count + " texts");
        }
        return List.copyOf(answers.values());
    }

    private float[] vector(JsonNode numbers) {
        if (!numbers.isArray() || numbers.size() != dimension()) {
            throw ErrorCode.INVALID_STATE.error(
                    "%s is set to have %d dimensions, but gave %d".formatted(endpoint, dimension(), numbers.size()));
        }
        var vector = new float[dimension()];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = numbers.get(i).floatValue();
            if (!numbers.get(i).isNumber() || !Float.isFinite(vector[i])) {
                throw ErrorCode.INVALID_STATE.error(endpoint + " gave a vector that holds more than finite numbers");
            }
        }
        return vector;
    }
}
