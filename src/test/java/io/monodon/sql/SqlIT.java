package io.monodon.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.sql.pool.StatementLimits;
import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Ids;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SqlIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final SqlClient sql = SqlClient.admin(sandbox);

    @Test
    void joinsBothFormatsWithParameters() {
        sandbox.createLance("l");
        Iceberg.append(sandbox.createIceberg("i"), List.of(List.of(2L)));

        assertThat(sql.rows(
                        "SELECT text, sum(i.id) FROM l JOIN %s USING (id) GROUP BY ALL;".formatted(sandbox.id("i"))))
                .isEqualTo("row 2,2");
        assertThat(sql.rows("SELECT %s.text FROM %1$s WHERE id = ? -- ?".formatted(sandbox.id("l")), 1))
                .isEqualTo("row 1");
        assertThat(sql.rows("SELECT $2, $1, $3, $4, '$1?'", "'); DROP --\0", 1.5, List.of("a", "b'\""), null))
                .isEqualTo("1.5,'); DROP --\0,[\"a\",\"b'\\\"\"],null,$1?");
        assertThat(sql.rows("SELECT '鯨😀' AS é, count(*)\u00a0FROM /* /* 鯨 */ */ l, i"))
                .isEqualTo("鯨😀,6");
        assertThat(sql.rows("SELECT *, _rowid FROM l WHERE _rowid = 1")).isEqualTo("1,row 1,1");
        assertThat(sql.rows("SELECT TIMESTAMP '2024-01-02' - TIMESTAMP '2024-01-01', sum(9007199254740993)"))
                .isEqualTo("PT24H,9007199254740993");
        assertThat(sql.rows("SUMMARIZE l")).startsWith("id,BIGINT,0,2,");
        assertThat(sql.rows("DESCRIBE l")).startsWith("id,BIGINT,");

        JsonNode reply = sql.send(
                        "FROM l a, l b WHERE a.id >= $least", Map.of("parameters", Map.of("least", 1), "max_rows", 5))
                .as(JsonNode.class);
        OpenApi.read(Path.of("openapi/admin-sql.yaml")).checkReply("POST", "/api/v1/sql", 200, reply);
        assertThat(reply.get("columns").findValuesAsText("name")).containsExactly("id", "text", "id_1", "text_1");
        assertThat(reply.get("rows")).hasSize(5);
        assertThat(reply.get("truncated").asBoolean()).isTrue();
    }

    @Test
    void tellsTablesOfOneNameApart() {
        Sandbox other = Sandbox.create(server);
        sandbox.createLance("t");
        Iceberg.append(other.createIceberg("t"), List.of(List.of(1L)));
        Object[] names = {sandbox.id("t"), other.id("t")};

        assertThat(sql.rows("SELECT id FROM %s WHERE NOT EXISTS (FROM %s WHERE %2$s.id = %1$s.id)".formatted(names)))
                .isEqualTo("0;2");
        assertThat(sql.rows("SELECT text FROM %s JOIN %s ON %1$s.id = %2$s.id".formatted(names)))
                .isEqualTo("row 1");
        assertThat(sql.error(400, "FROM %s WHERE EXISTS (FROM %s WHERE t.id = %1$s.id)".formatted(names)))
                .contains("give them aliases");
    }

    @Test
    void readsNoMoreThanItNeeds() {
        sandbox.lance(server.request(), "l", "create", Ids.upload(0, 100_000));
        assertThat(sql.rows("SELECT id FROM l LIMIT 2 OFFSET 1")).isEqualTo("1;2");
        assertThat(sql.rows("EXPLAIN SELECT id FROM l LIMIT 2 OFFSET 1")).contains("Limit: rows=3");
        assertThat(sql.rows("SELECT count(*) FROM l LIMIT 2")).isEqualTo("100000");
        Iceberg.append(sandbox.createIceberg("i"), List.of(List.of(2L)));
        assertThat(sql.rows("EXPLAIN FROM i")).contains("files=2");
        assertThat(sql.rows("EXPLAIN ANALYZE FROM i WHERE id > 5")).contains("files=1");
        // Each step leaves a scan unfinished.
        assertThat(
                        sql.rows(
                                "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 600 AND EXISTS (FROM l)) SELECT count(*) FROM r"))
                .isEqualTo("600");
    }

    @Test
    void readsVersionsTagsBranchesAndReleases() {
        sandbox.createLance("l");
        Table iceberg = sandbox.createIceberg("i");
        long first = iceberg.currentSnapshot().snapshotId();
        iceberg.manageSnapshots()
                .createTag("old", first)
                .createBranch("dev", first)
                .commit();
        sandbox.lance(server.request(), "l", "tags/create", Map.of("tag", "old", "version", 1));
        sandbox.lance(server.request(), "l", "branches/create", Map.of("name", "dev"));
        List<?> tables = List.of(Map.of("id", sandbox.id("l")), Map.of("id", sandbox.id("i")));
        Sandbox.post(server.request(), "/api/v1/releases", Map.of("name", sandbox.name(), "tables", tables));
        sandbox.lance(server.request(), "l", "insert", Ids.upload(3, 5));
        sandbox.lance(server.request(), "l", "insert?branch=dev", Ids.upload(3, 4));
        iceberg.refresh();
        Iceberg.append(iceberg, List.of(List.of(8L)));

        String counts = "SELECT (SELECT count(*) FROM l %s), (SELECT count(*) FROM i AS x %s)";
        assertThat(sql.rows(counts.formatted("", ""))).isEqualTo("5,2");
        assertThat(sql.rows(counts.formatted("AT (VERSION => 1)", "AT (VERSION => ?)"), "" + first))
                .isEqualTo("3,1");
        assertThat(sql.rows(counts.formatted("AT (TAG => 'old')", "at (tag => 'old')")))
                .isEqualTo("3,1");
        assertThat(sql.rows(counts.formatted("AT (BRANCH => 'dev')", "AT (BRANCH => 'dev')")))
                .isEqualTo("4,1");
        assertThat(sql.rows(counts.formatted("AT (RELEASE => $1)", "AT (RELEASE => $1)"), sandbox.name()))
                .isEqualTo("3,1");
        assertThat(sql.rows("SELECT id FROM l EXCEPT SELECT id FROM l AT (VERSION => 1) ORDER BY 1"))
                .isEqualTo("3;4");
        assertThat(sql.error(404, "FROM l AT (RELEASE => 'old')")).contains("is in no release 'old'");
        assertThat(sql.error(400, "FROM l AT (TIMESTAMP => now())")).contains("AT takes VERSION");
    }

    @Test
    void seesACommitToSeveralTablesWholeOrNotAtAll() {
        List<String> tables = List.of("a", "b", "c");
        tables.forEach(sandbox::createLance);
        var writer = CompletableFuture.runAsync(() -> {
            for (int commit = 0; commit < 25; commit++) {
                List<?> changes = tables.stream()
                        .map(table -> Map.of("id", sandbox.id(table), "upload_id", upload(table)))
                        .toList();
                Sandbox.post(server.request(), "/api/v1/commit", Map.of("changes", changes))
                        .then()
                        .statusCode(200);
            }
        });
        String counts = "SELECT count(*) FROM a UNION SELECT count(*) FROM b UNION SELECT count(*) FROM c";
        while (!writer.isDone()) {
            assertThat(sql.rows(counts)).doesNotContain(";");
        }
        writer.join();
        assertThat(sql.rows(counts)).isEqualTo("28");
    }

    private String upload(String table) {
        String id = server.request()
                .post(sandbox.lancePath(table, "multipart_write/create"))
                .path("upload_id");
        sandbox.lance(server.request(), table, "insert?upload_part_id=1&upload_id=" + id, Ids.upload(0, 1));
        return id;
    }

    @Test
    void readsEachTableWithTheCallersGrants() {
        sandbox.createLance("open");
        sandbox.createLance("hidden");
        Principal principal = Principal.create(server).with(sandbox.id("open"), "read");
        var reader = new SqlClient(principal::request, sandbox.name());

        assertThat(reader.rows("SELECT count(*) FROM open")).isEqualTo("3");
        for (String query : List.of(
                "FROM %s",
                "FROM open WHERE id IN (SELECT id FROM %s)",
                "WITH %s AS (FROM %1$s) FROM open",
                "FROM range((SELECT count(*) FROM %s))",
                "FROM search(%s, 'row')",
                "EXPLAIN FROM %s",
                "DESCRIBE %s")) {
            assertThat(reader.error(403, query.formatted("hidden")))
                    .isEqualTo(reader.error(403, query.formatted("absent")).replace("absent", "hidden"));
        }
        principal.revokeKey();
        reader.error(401, "SELECT 1");
    }

    @Test
    void reachesNothingButTables() {
        Path file = sandbox.freeFolder("rows.csv");
        for (String query : List.of(
                "FROM '%s'",
                "FROM read_text('%s')",
                "FROM system.main.glob('%s')",
                "SELECT (FROM read_csv('%s'))",
                "COPY (SELECT 1) TO '%s'",
                "EXPLAIN ANALYZE COPY (SELECT 1) TO '%s'",
                "WITH c AS (COPY (SELECT 1) TO '%s') FROM c",
                "ATTACH '%s'",
                "LOAD '%s'",
                "SET temp_directory = '%s'",
                "PRAGMA database_list",
                "CALL enable_logging()",
                "FROM duckdb_settings()",
                "FROM query('SELECT 1')",
                "FROM monodon_scan(0)",
                "SELECT current_setting('temp_directory')",
                "SELECT 'temp_directory'.current_setting()",
                "SELECT 1; SELECT 2")) {
            assertThat(sql.error(400, query.formatted(file))).isNotBlank();
        }
        assertThat(file).doesNotExist();
        // DuckDB's own views are not there, also where a WITH query has such a name.
        sql.error(404, "FROM pg_settings");
        sql.error(404, "WITH pg_settings AS (FROM pg_settings) FROM pg_settings");
        sql.error(404, "WITH RECURSIVE pg_settings AS (FROM pg_settings UNION FROM pg_settings) FROM pg_settings");
        assertThat(sql.rows("WITH RECURSIVE n AS (SELECT 1 i UNION SELECT i + 1 FROM n WHERE i < 3) FROM n"))
                .isEqualTo("1;2;3");
    }

    @Test
    void namesTheMistakeAndItsPlace() {
        sandbox.createLance("l");
        assertThat(sql.error(400, "SELECT '鯨' -- why\n  FROM l AT (VERSION => 1) WHERE nope"))
                .contains("\"nope\" not found")
                .endsWith("(line 2, column 34)");
        assertThat(sql.error(400, "SELECT ?")).startsWith("No value is given for the parameter $1");
        assertThat(sql.error(400, "SELECT 'a")).startsWith("A string is not closed");
        assertThat(sql.error(400, "SELECT " + "(".repeat(100_000))).contains("200 levels");
        assertThat(sql.error(400, "SELECT 1" + "+1".repeat(5000))).contains("depth");
        assertThat(sql.error(400, "SELECT " + "1".repeat(1 << 20))).contains("1048576 characters");
        assertThat(sql.error(400, "SELECT " + "a,".repeat(100_000))).contains("too many terms");
        assertThat(sql.error(400, "FROM l" + " UNION ALL FROM l".repeat(256))).contains("256 tables");
        assertThat(sql.error(400, "SELECT chunk('a', unnest(range(10000000)))")).contains("More than one row");
        assertThat(sql.error(400, "SELECT chunk('a', range(1000000))")).contains("1048576 bytes");
    }

    @Test
    @Tag("partner")
    void spillsAndThenStopsAtItsLimitsWithoutHarmToTheServer() throws IOException, InterruptedException {
        try (Server small = Server.start(
                Map.of("MONODON_MEMORY", "1G", "MONODON_SQL_MEMORY", "256M", "MONODON_SQL_SPILL", "400M"))) {
            SqlClient limited = SqlClient.admin(Sandbox.create(small));
            String distinct = "SELECT count(*) FROM (SELECT DISTINCT range, repeat('x', 100) || range FROM range(%d))";
            assertThat(limited.rows(distinct.formatted(1_500_000))).isEqualTo("1500000");
            assertThat(limited.error(400, distinct.formatted(100_000_000)))
                    .contains("128 MiB of memory and 400 MiB of spill");
            assertThat(limited.error(400, "SELECT len(repeat('x', 3000000000))"))
                    .contains("128 MiB of memory");

            String endless = "SELECT count(*) FROM range(1000000000000000) WHERE range % 7 = 9";
            Response late = limited.send(endless, Map.of("timeout_ms", 1500));
            assertThat(late.statusCode()).isEqualTo(408);
            await().until(() -> workersOf(small).isEmpty());

            assertThat(limited.rows("SELECT 1")).isEqualTo("1");
            ProcessHandle worker = workersOf(small).getFirst();
            await().until(() -> small.request()
                    .get("/q/metrics")
                    .asString()
                    .matches("(?s).*\nmonodon_sql_memory_used_bytes [1-9].*"));
            assertThat(Path.of("/proc/" + worker.pid() + "/environ")).content().doesNotContain("MONODON");
            try (HttpClient client = HttpClient.newHttpClient()) {
                HttpRequest request = HttpRequest.newBuilder(URI.create(small.url() + "/api/v1/sql"))
                        .headers("x-api-key", small.key(), "content-type", "application/json")
                        .timeout(Duration.ofSeconds(1))
                        .POST(HttpRequest.BodyPublishers.ofByteArray(IcebergJson.bytes(Map.of("query", endless))))
                        .build();
                assertThatThrownBy(() -> client.send(request, HttpResponse.BodyHandlers.discarding()))
                        .isInstanceOf(HttpTimeoutException.class);
            }
            await().until(() -> !worker.isAlive());

            int allButOne = StatementLimits.AT_ONCE - 1;
            var stranger = new SqlClient(Principal.create(small)::request, "$");
            try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < allButOne; i++) {
                    threads.execute(() -> limited.send("SELECT sleep_ms(600000)", Map.of()));
                }
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> workersOf(small).size() == allButOne);
                assertThat(limited.send("SELECT 1", Map.of("timeout_ms", 500)).statusCode())
                        .isEqualTo(408);
                assertThat(workersOf(small)).hasSize(allButOne);
                assertThat(stranger.rows("SELECT 2")).isEqualTo("2");
                workersOf(small).forEach(ProcessHandle::destroyForcibly);
            }
            await().ignoreExceptionsInstanceOf(AssertionError.class)
                    .until(() -> limited.rows("SELECT 2").equals("2"));
            Path folder = Path.of("/proc/" + workersOf(small).getFirst().pid() + "/cwd")
                    .toRealPath();
            small.kill();
            await().until(() -> Files.notExists(folder));
        }
    }

    private static List<ProcessHandle> workersOf(Server server) {
        return ProcessHandle.of(server.pid())
                .orElseThrow()
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("java"))
                .toList();
    }
}
