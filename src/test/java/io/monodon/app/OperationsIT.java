package io.monodon.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.testing.Ids;
import io.monodon.testing.Postgres;
import io.monodon.testing.Principal;
import io.monodon.testing.Races;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SlowUpload;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.postgresql.ds.PGSimpleDataSource;

/// What an operator sees of a server with a small heap: its log, metrics, traces and health, overload, and its end.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperationsIT {
    private static final Queue<String> SPANS = new ConcurrentLinkedQueue<>();
    private static HttpServer collector;
    private static PGSimpleDataSource database;
    private static Server server;
    private static Sandbox sandbox;

    @BeforeAll
    static void start() throws Exception {
        collector =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/v1/traces", call -> {
                    SPANS.add(new String(call.getRequestBody().readAllBytes(), ISO_8859_1));
                    call.sendResponseHeaders(200, -1);
                    call.close();
                });
        collector.start();
        database = Postgres.create();
        var settings = new HashMap<>(Postgres.settings(database));
        settings.putAll(Map.of(
                "MONODON_MEMORY", "400M",
                "MONODON_METRICS_KEY", "for-prometheus",
                "MONODON_LOG_FORMAT", "json",
                "MONODON_LOG_REQUESTS", "true",
                "MONODON_SHUTDOWN_DELAY", "2s",
                "OTEL_EXPORTER_OTLP_ENDPOINT",
                        "http://127.0.0.1:" + collector.getAddress().getPort(),
                "OTEL_BSP_SCHEDULE_DELAY", "100"));
        server = Server.start(settings);
        sandbox = Sandbox.create(server);
        sandbox.createLance("t");
    }

    @AfterAll
    static void stop() {
        server.close();
        collector.stop(0);
    }

    private static String metrics() {
        return server.anonymous()
                .header("Authorization", "Bearer for-prometheus")
                .get("/q/metrics")
                .then()
                .statusCode(200)
                .extract()
                .asString();
    }

    private static double metric(String name) {
        return Double.parseDouble(metrics()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .findFirst()
                .orElseThrow()
                .substring(name.length()));
    }

    private static int health(String kind) {
        return server.anonymous().get("/q/health" + kind).statusCode();
    }

    /// Every commit is pending for a moment, which is no cause for an alert.
    @Test
    void theBacklogCountsOnlyVersionsThatHaveWaited() throws SQLException {
        sandbox.createLance("waiting");
        try (Connection holder = database.getConnection();
                Statement holding = holder.createStatement();
                Connection writer = database.getConnection();
                Statement writing = writer.createStatement()) {
            // The lock keeps the server from settling them meanwhile.
            holder.setAutoCommit(false);
            holding.execute("SELECT FROM entry WHERE name = 'waiting' FOR NO KEY UPDATE");
            writing.execute("""
                    DELETE FROM pending_version USING entry WHERE id = entry_id AND name = 'waiting';
                    INSERT INTO pending_version (entry_id, branch, version, commit_id, joint, path, manifest, decided)
                    SELECT id, 'b', 10 + hours, gen_random_uuid(), false, 'unused', '', now() + hours * interval '1 hour'
                    FROM entry, unnest('{-2, -1, 1}'::int[]) hours WHERE name = 'waiting'""");

            assertThat(metric("monodon_backlog{kind=\"pending_versions\"}")).isEqualTo(2);

            holding.execute("DELETE FROM pending_version WHERE path = 'unused'");
            holder.commit();
        }
    }

    @Test
    void metricsNeedTheirKeyAndNameNoTable() {
        sandbox.count(server.request(), "t").then().statusCode(200);
        sandbox.count(server.anonymous(), "t").then().statusCode(401);
        assertThat(metrics())
                .contains(
                        "monodon_request_duration_seconds_count{route=\"POST /v1/table/{id}/count_rows\",status=\"200\"}",
                        "monodon_request_duration_seconds_count{route=\"none\",status=\"401\"}",
                        "monodon_commit_duration_seconds_count{kind=\"single\",outcome=\"ok\"}",
                        "monodon_backlog{kind=\"stopped_tables\"} 0.0",
                        "monodon_written_bytes_total{by=\"users\"}",
                        "jvm_memory_max_bytes{area=\"heap\"} 2.68435456E8")
                .doesNotContain(sandbox.name());
        server.request().get("/q/metrics").then().statusCode(200);
        server.anonymous().get("/q/metrics").then().statusCode(401);
        Principal.create(server).request().get("/q/metrics").then().statusCode(401);
        server.anonymous()
                .header("x-api-key", "for-prometheus")
                .get("/api/v1/me")
                .then()
                .statusCode(401);
    }

    @Test
    void aRequestCanBeFollowedThroughLogAndTrace() {
        String trace = "0af7651916cd43dd8448eb211c80319c";
        Response reply = sandbox.lance(
                server.request()
                        .header("x-request-id", "mine-1")
                        .header("traceparent", "00-" + trace + "-b7ad6b7169203331-01"),
                "t",
                "insert?secret=hush",
                Ids.upload(3, 4));
        assertThat(reply.header("x-request-id")).isEqualTo("mine-1");
        assertThat(server.anonymous()
                        .header("x-request-id", "not \"plain\"")
                        .get("/v1/table")
                        .header("x-request-id"))
                .matches("[0-9a-f]{16}");

        await().untilAsserted(() -> assertThat(logged("mine-1")).singleElement().satisfies(line -> {
            assertThat(line.at("/mdc/trace_id").asText()).isEqualTo(trace);
            assertThat(line.get("message").asText()).startsWith("POST " + sandbox.lancePath("t", "insert") + " 200");
        }));
        String inTrace = "(?s)" + Pattern.quote(new String(HexFormat.of().parseHex(trace), ISO_8859_1)) + ".{20,40}";
        await().untilAsserted(
                        () -> assertThat(List.of("POST /v1/table/\\{id}/insert", "commit single", "database query"))
                                .allMatch(name -> Pattern.compile(inTrace + name)
                                        .matcher(SPANS.toString())
                                        .find()));
        assertThat(List.of(SPANS.toString(), server.log()))
                .noneMatch(text -> text.contains("hush") || text.contains(server.key()));
    }

    /// The JVM itself prints one line, about the Vector API.
    private static List<JsonNode> logged(String id) throws IOException {
        var lines = new ArrayList<JsonNode>();
        for (String line :
                server.log().lines().filter(line -> !line.contains("incubator")).toList()) {
            lines.add(new ObjectMapper().readTree(line));
        }
        return lines.stream()
                .filter(line -> line.at("/mdc/request_id").asText().equals(id))
                .toList();
    }

    @Test
    void healthFollowsStorage() throws IOException {
        assertThat(health("")).isEqualTo(200);
        Path away = Files.move(server.warehouse(), server.dataDir().resolve("away"));
        Files.createFile(server.warehouse());
        try {
            await().until(() -> health("/well") == 503);
            assertThat(health("/ready")).isEqualTo(200);

        } finally {
            Files.delete(server.warehouse());
            Files.move(away, server.warehouse());
        }
        await().until(() -> health("/well") == 200);
    }

    @Test
    void readinessFollowsTheDatabase() throws Exception {
        var other = new Database(Postgres.create());
        for (String setting : List.of("ALLOW_CONNECTIONS false", "SET default_transaction_read_only = on")) {
            alter(other, setting);
            await().until(() -> health("/ready") == 503);
            assertThat(health("/live")).isEqualTo(200);
            String id = "while-" + setting.length();
            sandbox.lance(server.request().header("x-request-id", id), "t", "insert", Ids.upload(0, 1))
                    .then()
                    .statusCode(503);
            assertThat(logged(id)).anyMatch(line -> line.get("level").asText().equals("ERROR"));
            assertThat(metrics()).contains("outcome=\"unavailable\"");
            alter(other, setting.startsWith("SET") ? "RESET ALL" : "ALLOW_CONNECTIONS true");
            await().atMost(Duration.ofSeconds(30)).until(() -> health("/ready") == 200);
        }
    }

    private static void alter(Database other, String setting) {
        var _ = other.write(Sql.of("ALTER DATABASE " + database.getDatabaseName() + " " + setting));
        other.query(
                Sql.of(
                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = ?",
                        database.getDatabaseName()),
                _ -> true);
    }

    /// Parsed, the bodies would take the heap four times over.
    @Test
    void aCrowdOfLargeBodiesIsAnsweredOrAskedToWait() {
        byte[] body = ("{\"padding\": [" + "{},".repeat(1 << 20) + "{}]}").getBytes(UTF_8);
        var replies = new ConcurrentLinkedQueue<Response>();
        Races.run(
                12,
                _ -> replies.add(server.request()
                        .contentType("application/json")
                        .body(body)
                        .post(sandbox.lancePath("t", "count_rows"))));

        assertThat(replies).extracting(Response::statusCode).containsOnly(200, 429);
        assertThat(replies).filteredOn(reply -> reply.statusCode() == 429).allSatisfy(reply -> {
            assertThat(reply.header("Retry-After")).isEqualTo("1");
            assertThat(reply.<Integer>path("code")).isEqualTo(21);
        });
        await().until(() -> metric("monodon_request_memory_reserved_bytes") == 0);
        assertThat(server.log()).doesNotContain("out of heap", "OutOfMemoryError");
    }

    @Test
    void stalledScansLeaveRoomForOtherCallersAndForSmallRequests() throws Exception {
        sandbox.lance(server.request(), "wide", "create", Ids.upload(0, 40_000))
                .then()
                .statusCode(200);
        sandbox.lance(
                        server.request(),
                        "wide",
                        "add_columns",
                        Map.of("new_columns", List.of(Map.of("name", "filler", "expression", "repeat(md5(text), 25)"))))
                .then()
                .statusCode(200);
        Principal other = Principal.create(server).with(sandbox.name(), "read");
        var stalled = new ArrayList<Socket>();
        try {
            for (int i = 0; i < 100; i++) {
                var socket = new Socket();
                stalled.add(socket);
                socket.setReceiveBufferSize(4096);
                socket.connect(new InetSocketAddress(
                        InetAddress.getLoopbackAddress(),
                        URI.create(server.url()).getPort()));
                socket.getOutputStream()
                        .write("POST %s HTTP/1.1\r\nHost: a\r\nx-api-key: %s\r\nContent-Length: 2\r\n\r\n{}"
                                .formatted(sandbox.lancePath("wide", "query"), server.key())
                                .getBytes(ISO_8859_1));
                assertThat(new String(socket.getInputStream().readNBytes(12), ISO_8859_1))
                        .isIn("HTTP/1.1 200", "HTTP/1.1 429");
            }

            assertThat(metric("monodon_work_memory_used_bytes") / metric("monodon_work_memory_limit_bytes"))
                    .isBetween(0.3, 0.8);
            assertThat(Ids.parse(sandbox.lance(other.request(), "wide", "query", Map.of())
                            .asByteArray()))
                    .hasSize(40_000);
            sandbox.lance(server.request(), "wide", "query", Map.of("k", 10))
                    .then()
                    .statusCode(200);
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
        await().until(() -> metric("monodon_work_memory_used_bytes") < 8 << 20);
    }

    /// Each upsert keeps its keys on the heap, where nothing counts them.
    @Test
    @Tag("partner")
    void aCrowdOfLargeUpsertsIsAnsweredOrAskedToWait() {
        byte[] rows = Ids.upload(3, 600_000);
        var statuses = new ConcurrentHashMap<String, Integer>();
        Races.run(12, i -> {
            sandbox.createLance("m" + i);
            statuses.put(
                    "m" + i,
                    sandbox.lance(
                                    server.request(),
                                    "m" + i,
                                    "merge_insert?on=text&when_not_matched_insert_all=true",
                                    rows)
                            .statusCode());
        });

        assertThat(statuses.values()).containsOnly(200, 429);
        statuses.forEach((table, status) -> await().untilAsserted(
                        () -> assertThat(sandbox.count(server.request(), table).asString())
                                .isEqualTo(status == 200 ? "600000" : "3")));
        assertThat(metric("monodon_work_memory_used_bytes")).isLessThan(8 << 20);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void shutdownServesWhatIsUnderWay() throws Exception {
        try (var upload = new SlowUpload(server, sandbox.lancePath("t", "insert"), Ids.upload(10, 20))) {
            await().until(() -> metric("monodon_request_memory_reserved_bytes") > 0);
            var stopped = CompletableFuture.runAsync(server::stop);
            await().pollDelay(Duration.ZERO).until(() -> health("/ready") == 503);
            assertThat(sandbox.count(server.request(), "t").statusCode())
                    .as("while balancers catch up")
                    .isEqualTo(200);
            Thread.sleep(3000);
            assertThat(stopped).isNotDone();
            assertThat(upload.finish()).startsWith("HTTP/1.1 200").contains("\"num_inserted_rows\":10");
            assertThat(stopped).succeedsWithin(Duration.ofSeconds(15));
        }
        assertThat(new Database(database).query(Sql.of("SELECT FROM replica"), _ -> true))
                .isEmpty();
    }
}
