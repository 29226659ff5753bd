package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.storage.ObjectStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Postgres;
import io.monodon.testing.Principal;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SlowUpload;
import io.monodon.testing.SqlCaller;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/// Two servers that share only a database and a bucket, under a small memory budget.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplicasIT {
    private static Server first;
    private static Server second;
    private static PGSimpleDataSource database;

    @BeforeAll
    static void start() throws Exception {
        var settings = new HashMap<>(S3.shared().root("default"));
        database = Postgres.create();
        settings.putAll(Postgres.settings(database));
        settings.putAll(Map.of("MONODON_ADMIN_KEY", "one-key-for-both-replicas", "MONODON_MEMORY", "256M"));
        first = Server.start(settings);
        second = Server.start(settings);
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
    }

    @Test
    void aRevocationHoldsOnTheOtherAtOnce() {
        Sandbox here = Sandbox.create(first);
        here.createLance("t");
        Principal reader = Principal.create(first).with(here.name(), "read");
        IntSupplier there = () -> here.count(second.anonymous().header("x-api-key", reader.key()), "t")
                .statusCode();
        assertThat(there.getAsInt()).isEqualTo(200);
        first.request().delete(reader.grantPath(here.name(), "read")).then().statusCode(204);
        assertThat(there.getAsInt()).isEqualTo(403);
        reader.revokeKey();
        assertThat(there.getAsInt()).isEqualTo(401);
    }

    /// Both statements have made their change when they meet a lock on the table's row, and the delete is ahead.
    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void replacingATableFromItselfKeepsADeleteOnTheOther(String format) throws SQLException {
        Sandbox sandbox = Sandbox.create(first);
        var sql = new SqlCaller(sandbox);
        sql.run("CREATE TABLE replaced_%s WITH (format = '%1$s') AS FROM range(3) r(id)".formatted(format));
        var waiting =
                Sql.of("SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'");
        try (var threads = Executors.newVirtualThreadPerTaskExecutor();
                Connection connection = database.getConnection();
                Statement lock = connection.createStatement()) {
            connection.setAutoCommit(false);
            lock.execute("SELECT FROM entry WHERE name = 'replaced_" + format + "' FOR NO KEY UPDATE");
            var delete = threads.submit(() ->
                    new SqlCaller(sandbox, second::request).change("DELETE FROM replaced_" + format + " WHERE id = 1"));
            await().atMost(Duration.ofMinutes(1))
                    .until(() ->
                            new Database(database).query(waiting, _ -> true).size() == 1);
            var replace = threads.submit(
                    () -> sql.change("CREATE OR REPLACE TABLE replaced_%s AS SELECT id + 10 AS id FROM replaced_%1$s"
                            .formatted(format)));
            await().atMost(Duration.ofMinutes(1))
                    .until(() ->
                            new Database(database).query(waiting, _ -> true).size() == 2);
            connection.rollback();
            assertThat(delete).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(1L);
            assertThat(replace).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(2L);
        }
        assertThat(sql.rows("FROM replaced_" + format + " ORDER BY id")).containsExactly("10", "12");
    }

    /// A database that refuses the steps stands for a crash after the rows are written.
    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void noCopyIsWithoutLineage(String format) throws SQLException {
        Sandbox sandbox = Sandbox.create(first);
        var sql = new SqlCaller(sandbox);
        sandbox.createLance("source");
        String create = "CREATE OR REPLACE TABLE %s WITH (format = '" + format + "') AS %s";
        sql.run(create.formatted("old", "SELECT 1 AS id"));
        try (Connection connection = database.getConnection();
                Statement catalog = connection.createStatement()) {
            catalog.execute("ALTER TABLE lineage ADD CONSTRAINT broken CHECK (false) NOT VALID");
            try {
                sql.refuses(create.formatted("fresh", "FROM source"), 503, "");
                sql.refuses(create.formatted("old", "FROM source"), 503, "");
            } finally {
                catalog.execute("ALTER TABLE lineage DROP CONSTRAINT broken");
            }
        }
        sql.refuses("FROM fresh", 404, "");
        assertThat(sql.rows("SELECT count(*) FROM old")).containsExactly("3");
        assertThat(second.request()
                        .get("/api/v1/entries/" + sandbox.id("source") + "/lineage")
                        .<List<String>>path("derived.id"))
                .containsExactly(sandbox.id("old"));
    }

    /// DuckDB does not count such a string, and a worker's own limit would allow it.
    @Test
    void aSqlWorkerSharesTheServersMemory() {
        var sql = new SqlCaller(Sandbox.create(first));
        sql.refuses(
                "SELECT len(s), sleep_ms(60000 + len(s) % 2) FROM (SELECT repeat('x', 200000000) AS s)",
                400, "the server's 192 MiB of working memory");
        assertThat(sql.rows("SELECT 1")).containsExactly("1");
    }

    @Test
    void anUploadInPartsMayLandAnywhere() {
        Sandbox sandbox = Sandbox.create(first);
        sandbox.createLance("t");
        String upload = "?upload_id="
                + first.request()
                        .post(sandbox.lancePath("t", "multipart_write/create"))
                        .path("upload_id");
        sandbox.lance(second.request(), "t", "insert" + upload, Ids.upload(3, 5))
                .then()
                .statusCode(200);
        sandbox.lance(first.request(), "t", "insert" + upload, Ids.upload(5, 9))
                .then()
                .statusCode(200);
        assertThat(sandbox.count(second.request(), "t").asString()).isEqualTo("3");
        for (Server server : List.of(second, first)) {
            server.request()
                    .post(sandbox.lancePath("t", "multipart_write/complete" + upload))
                    .then()
                    .statusCode(200);
            assertThat(sandbox.count(first.request(), "t").asString()).isEqualTo("9");
        }
    }

    /// Whichever replica takes the job, it waits for the request on the other.
    @Test
    void cleanupWaitsForRequestsOnBoth() throws Exception {
        Sandbox sandbox = Sandbox.create(first);
        ObjectStore table = S3.shared().open(sandbox.createLance("t"));
        sandbox.createLance("other");
        for (Server busy : List.of(first, second)) {
            String job;
            try (var request = new SlowUpload(busy, sandbox.lancePath("other", "insert"), Ids.upload(0, 9))) {
                Server idle = busy == first ? second : first;
                sandbox.lance(idle.request(), "t", "insert?mode=overwrite", Ids.upload(0, 1))
                        .then()
                        .statusCode(200);
                job = Sandbox.post(
                                idle.request(),
                                "/api/v1/entries/" + sandbox.id("t") + "/maintain",
                                Map.of("policy", Map.of("keep_for", "PT0S")))
                        .path("id");
                await().until(() -> table.list("_versions").stream()
                                .filter(file -> file.path().endsWith(".manifest"))
                                .count()
                        == 1);
                await().during(Duration.ofSeconds(3))
                        .until(() -> table.list("data").size() == 2);
                assertThat(request.finish()).startsWith("HTTP/1.1 200");
            }
            await().until(() ->
                    "done".equals(busy.request().get("/api/v1/jobs/" + job).path("state")));
            assertThat(table.list("data")).hasSize(1);
        }
    }

    /// It comes before any SQL worker has a part of the memory.
    @Test
    @Order(1)
    void eachReadsTheOthersWritesAndAKeyStaysUnique() {
        JsonNode ids = new Remote(first)
                .run("""
                    const other = await lancedb.connect(`db://${args.name}`, { hostOverride: args.second, apiKey: args.key });
                    const tables = [await db.createTable("t", numbered(0, 1)), await other.openTable("t")];
                    for (const id of range(1, 7)) {
                      await tables[id % 2].add(numbered(id, id + 1));
                      assert.equal(await tables[1 - (id % 2)].countRows(), id + 1);
                    }
                    for (const id of range(7, 10)) {
                      await Promise.all([...tables, ...tables].map((table) =>
                        table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(numbered(id, id + 1))));
                    }
                    const direct = await lancedb.connectNamespace("rest", { uri: args.second, headers: { "x-api-key": args.key } });
                    assert.equal((await (await post("table/t/describe")).json()).storage_options.aws_endpoint, args.s3.aws_endpoint);
                    await (await direct.openTable("t", [args.name], { storageOptions: args.s3 })).add(numbered(10, 11));

                    // Neither replica takes a new table for the one that it has just read at the same location.
                    const location = `${await locationOf("t")}-reused`;
                    for (const id of range(0, 3)) {
                      const declared = await post("table/again/declare", { location });
                      assert.equal(declared.status, 200, await declared.text());
                      const upload = arrow.tableToIPC(arrow.tableFromJSON(numbered(id, id + 1)), "stream");
                      assert.equal((await (await post("table/again/insert", upload)).json()).version, 1);
                      assert.deepEqual(await ids((await other.openTable("again")).query()), [id]);
                      await db.dropTable("again");
                      const dropped = (method, path) => fetch(`${args.url}/api/v1/dropped${path}`, { method, headers: { "x-api-key": args.key } });
                      const { items } = await (await dropped("GET", `?within=${args.name}`)).json();
                      assert.equal((await dropped("DELETE", `/${items[0].uuid}`)).status, 204);
                    }

                    const huge = arrow.tableToIPC(arrow.tableFromArrays({ id: new Float64Array(27_000_000) }), "stream");
                    assert.match(await (await post("table/t/insert", huge)).text(), /more than its part of the server's 192 MiB.*"code":13/);
                    return ids(tables[0].query());""", Map.of("second", second.url(), "s3", S3.shared().lanceOptions()));
        assertThat(Ids.of(ids)).containsExactlyInAnyOrderElementsOf(Ids.range(0, 11));
    }
}
