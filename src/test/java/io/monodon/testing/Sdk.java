package io.monodon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedWriter;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/// The LanceDB SDK in one shared Node process: the real client of the server, and upstream Lance as the oracle.
///
/// A snippet is the body of an async function that sees `lancedb`, `arrow`, `assert`, `fs`, its `args`, a `state`
/// object that outlives it, and the `raw` helpers of `worker.mjs`. Snippets from several threads run side by side.
public final class Sdk {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final AtomicLong IDS = new AtomicLong();
    private static Sdk shared;

    private final Map<Long, CompletableFuture<JsonNode>> waiting = new ConcurrentHashMap<>();
    private final Process node;

    private Sdk() throws IOException {
        var command =
                new ProcessBuilder("node", "src/test/node/worker.mjs").redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        command.environment().put("LANCEDB_LOG", "error");
        // With one compute thread, as on a small machine, the SDK never sends an insert in parts.
        command.environment().put("LANCE_CPU_THREADS", "2");
        node = command.start();
        Thread.ofPlatform().daemon().start(this::readReplies);
    }

    /// Runs a snippet and returns its result. Paths among the arguments arrive as strings.
    public static JsonNode run(String code, Map<String, ?> args) {
        var plainArgs = new HashMap<String, Object>();
        args.forEach((name, value) -> plainArgs.put(name, value instanceof Path path ? path.toString() : value));
        try {
            JsonNode reply = worker().send(code, plainArgs).get(10, TimeUnit.MINUTES);
            if (reply.has("error")) {
                throw new Failure(reply.get("error").asText());
            }
            return reply.get("result");
        } catch (IOException | InterruptedException | ExecutionException | TimeoutException e) {
            throw new IllegalStateException("The SDK did not answer", e);
        }
    }

    private static synchronized Sdk worker() throws IOException {
        if (shared == null || !shared.node.isAlive()) {
            shared = new Sdk();
        }
        return shared;
    }

    private synchronized CompletableFuture<JsonNode> send(String code, Map<String, ?> args) throws IOException {
        long id = IDS.incrementAndGet();
        var reply = new CompletableFuture<JsonNode>();
        waiting.put(id, reply);
        BufferedWriter input = node.outputWriter(UTF_8);
        input.write(JSON.writeValueAsString(Map.of("id", id, "code", code, "args", args)) + "\n");
        input.flush();
        return reply;
    }

    private void readReplies() {
        try (MappingIterator<JsonNode> replies = JSON.readerFor(JsonNode.class).readValues(node.getInputStream())) {
            replies.forEachRemaining(
                    reply -> waiting.remove(reply.get("id").asLong()).complete(reply));
            throw new EOFException("Node exited");
        } catch (IOException | RuntimeException e) {
            waiting.values().forEach(reply -> reply.completeExceptionally(e));
        }
    }

    /// The snippet threw.
    public static final class Failure extends RuntimeException {
        Failure(String stack) {
            super(stack);
        }
    }
}
