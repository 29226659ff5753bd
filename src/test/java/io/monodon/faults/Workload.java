package io.monodon.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MemoryBudget;
import io.monodon.base.MonodonException;
import io.monodon.faults.Ledger.Answer;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.ObjectStore;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.testing.Ids;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import io.restassured.path.json.JsonPath;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;

/// The clients of the table `t`. Commits of two tables also change `twin`, which nothing else writes to.
final class Workload implements AutoCloseable {
    private static final long FIRST_JOINT_ID = 1_000_000_000;

    final Map<String, Long> counts = new ConcurrentSkipListMap<>();
    final Ledger ledger = new Ledger();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Engine engine = new Engine(32 << 20);
    private final MemoryBudget memory = new MemoryBudget(256 << 20);
    private final ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Future<?>> running = new ArrayList<>();
    private final AtomicLong ids = new AtomicLong(10);
    private final Queue<Long> deletable = new ConcurrentLinkedQueue<>();
    private final Map<String, ObjectStore> stores = new HashMap<>();
    private final List<Server> servers;
    private final Sandbox sandbox;
    private final Random random;
    private final BooleanSupplier givingWay;
    private volatile boolean stopping;

    /// A read that met a fault.
    private static final class Unanswered extends RuntimeException {}

    /// @param givingWay whether the other writers should let a commit of two tables through
    Workload(List<Server> servers, BooleanSupplier givingWay, long seed) {
        this.givingWay = givingWay;
        this.servers = servers;
        random = new Random(seed);
        sandbox = Sandbox.create(servers.getFirst());
        for (String table : List.of("t", "twin")) {
            stores.put(table, S3.shared().open(sandbox.createLance(table)));
        }

        setPolicy("{\"keep_for\": \"PT30S\"}");
        for (Server server : servers) {
            sdk(server, "state[args.url] = await native.openTable('t', [args.name], { storageOptions: args.s3 });", 0);
        }
    }

    void setPolicy(String policy) {
        sandbox.server()
                .request()
                .contentType("application/json")
                .body(policy)
                .put("/api/v1/entries/" + sandbox.name() + "/policy")
                .then()
                .statusCode(200);
    }

    void start(EventChecks events) {
        repeat(200, () -> events.readOn(any()));
        repeat(400, () -> add("append", ids.getAndIncrement(), id -> write("insert", Ids.upload(id, id + 1))));
        repeat(
                1200,
                () -> add(
                        "upsert",
                        ids.getAndIncrement(),
                        id -> write(
                                "merge_insert?on=id&when_matched_update_all=true&when_not_matched_insert_all=true",
                                Ids.upload(id, id + 1))));
        repeat(1000, () -> add("native append", ids.getAndIncrement(), this::appendNatively));
        repeat(100, () -> add("commit of two tables", FIRST_JOINT_ID + ids.getAndIncrement(), this::appendToBoth));
        repeat(1500, this::delete);
        repeat(500, this::read);
        repeat(
                5000,
                () -> post(
                        any(),
                        "/api/v1/entries/" + sandbox.id("t") + "/maintain",
                        json(Map.of("steps", List.of("compact")))));
        repeat(30_000, () -> write("tags/create", json(Map.of("tag", "t" + ids.get(), "version", latestVersion()))));
    }

    /// Fails if a client has seen something wrong.
    void checkClients() {
        running.stream().filter(client -> client.state() == Future.State.FAILED).forEach(client -> {
            throw new AssertionError(client.exceptionNow());
        });
    }

    private void repeat(int meanPauseMillis, Runnable work) {
        running.add(clients.submit(() -> {
            while (!stopping) {
                try {
                    work.run();
                } catch (Unanswered _) {
                    count("read unanswered");
                }
                for (int left = random.nextInt(2 * meanPauseMillis); left > 0 && !stopping; left -= 100) {
                    Thread.sleep(Math.min(left, 100));
                }
            }
            return null;
        }));
    }

    private void add(String what, long id, LongFunction<Answer> write) {
        if (id < FIRST_JOINT_ID && givingWay.getAsBoolean()) {
            return;
        }
        Answer answer = write.apply(id);
        ledger.added(id, answer);
        count(what + " " + answer);
        if (answer == Answer.ACKNOWLEDGED && id < FIRST_JOINT_ID && id % 3 == 0) {
            deletable.add(id);
        }
    }

    private void delete() {
        Long id = givingWay.getAsBoolean() ? null : deletable.poll();
        if (id != null) {
            count("delete " + ledger.delete(id, () -> write("delete", json(Map.of("predicate", "id = " + id)))));
        }
    }

    private Answer appendNatively(long id) {
        try {
            Sdk.run(
                    "await state[args.url].add([{ id: BigInt(args.id), text: `row ${args.id}` }]);",
                    Map.of("url", any().url(), "id", id));
            return Answer.ACKNOWLEDGED;
        } catch (Sdk.Failure _) {
            return Answer.UNKNOWN;
        }
    }

    private Answer appendToBoth(long id) {
        var entries = List.of(stage("twin", id), stage("t", id));
        return answerOf(post(any(), "/v1/table/version/batch-create", json(Map.of("entries", entries))));
    }

    /// Writes a row and a manifest beside the table's newest, as a native client does.
    private Map<String, Object> stage(String table, long id) {
        var entry = new HashMap<String, Object>(Map.of("id", List.of(sandbox.name(), table)));
        VersionLog staging = new VersionLog() {
            @Override
            public boolean publish(TableFiles files, long version, String path, byte[] manifest) {
                files.store().put(path + "-" + id, manifest);
                entry.put("version", version);
                entry.put(
                        "manifest_path",
                        files.store().location().replaceFirst("s3://[^/]+/", "") + "/" + path + "-" + id);
                throw ErrorCode.COMMIT_UNKNOWN.error("Only staged");
            }

            @Override
            public long knownVersion(TableFiles files) {
                return Long.MAX_VALUE;
            }
        };
        Dataset dataset = engine.open(stores.get(table), S3.shared()::open, staging);
        try {
            memory.run(
                    "native", Cancellation.withoutDeadline(), execution -> Ids.append(dataset, id, id + 1, execution));
        } catch (MonodonException e) {
            assertThat(e).hasMessage("Only staged");
        }
        return entry;
    }

    /// Whatever a read sees of a commit of two tables, a later one sees in the other table, on any server.
    void read() {
        List<Long> before = jointIds(read(any(), "twin", Map.of()));
        List<Long> between = jointIds(ledger.check(() -> read(any(), "t", Map.of())));
        assertThat(before.stream().filter(id -> Collections.binarySearch(between, id) < 0))
                .as("only in twin")
                .isEmpty();
        List<Long> after = jointIds(read(any(), "twin", Map.of()));
        assertThat(between.stream().filter(id -> Collections.binarySearch(after, id) < 0))
                .as("only in t")
                .isEmpty();
        count("read checked");
    }

    private static List<Long> jointIds(List<Long> ids) {
        return ids.stream().filter(id -> id >= FIRST_JOINT_ID).sorted().toList();
    }

    List<Long> read(Server server, String table, Map<String, ?> more) {
        var query = new HashMap<String, Object>(more);
        query.putAll(Map.of("k", Integer.MAX_VALUE, "vector", List.of(), "columns", List.of("id")));
        return Ids.parse(bodyOf(post(server, sandbox.lancePath(table, "query"), json(query)))).stream()
                .map(row -> ((Number) row.getFirst()).longValue())
                .toList();
    }

    private long latestVersion() {
        byte[] reply = bodyOf(post(any(), sandbox.lancePath("t", "version/describe"), json(Map.of())));
        return JsonPath.from(new ByteArrayInputStream(reply)).getLong("version.version");
    }

    private static byte[] bodyOf(Optional<HttpResponse<byte[]>> reply) {
        HttpResponse<byte[]> answered =
                reply.filter(any -> any.statusCode() != 503).orElseThrow(Unanswered::new);
        assertThat(answered.statusCode())
                .as(() -> new String(answered.body(), UTF_8))
                .isEqualTo(200);
        return answered.body();
    }

    private Answer write(String route, byte[] body) {
        return answerOf(post(any(), sandbox.lancePath("t", route), body));
    }

    private static Answer answerOf(Optional<HttpResponse<byte[]>> reply) {
        return reply.map(answered -> Answer.of(answered.statusCode())).orElse(Answer.UNKNOWN);
    }

    /// Empty when the connection fails.
    private Optional<HttpResponse<byte[]>> post(Server server, String path, byte[] body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.url() + path))
                .header("x-api-key", server.key())
                .header("content-type", body[0] == '{' ? "application/json" : Ipc.STREAM_TYPE)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                .handle((reply, _) -> Optional.ofNullable(reply))
                .join();
    }

    private static byte[] json(Object value) {
        return IcebergJson.bytes(value);
    }

    /// As a load balancer picks.
    private Server any() {
        Server picked = servers.get(random.nextInt(servers.size()));
        return picked.isServing()
                ? picked
                : servers.stream().filter(Server::isServing).findAny().orElse(picked);
    }

    /// Runs a snippet that sees `args.s3` and `args.version`.
    JsonNode sdk(Server server, String code, long version) {
        return new Remote(server, sandbox.name())
                .run(code, Map.of("s3", S3.shared().lanceOptions(), "version", version));
    }

    Sandbox sandbox() {
        return sandbox;
    }

    private void count(String what) {
        counts.merge(what.toLowerCase(Locale.ROOT), 1L, Long::sum);
    }

    void stop() {
        stopping = true;
        clients.close();
    }

    @Override
    public void close() {
        stop();
        engine.close();
        http.close();
    }
}
