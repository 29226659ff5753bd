package io.monodon.sql.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.derived.Derived;
import io.monodon.maintenance.IcebergRows;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.View;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlWritesIT {
    private final Sandbox sandbox = Sandbox.create(Server.shared());
    private final SqlCaller sql = new SqlCaller(sandbox);
    private final RESTCatalog catalog = Iceberg.connect(sandbox.server());

    private Table iceberg(String name) {
        return catalog.loadTable(sandbox.identifier(name));
    }

    private JsonNode get(String path) {
        return sandbox.server()
                .request()
                .get("/api/v1/" + path)
                .then()
                .statusCode(200)
                .extract()
                .as(JsonNode.class);
    }

    @Test
    @Tag("partner")
    void randomWritesLeaveWhatDuckDbHas() throws SQLException {
        sql.run("CREATE TABLE lance (id BIGINT NOT NULL, n INTEGER, s VARCHAR)");
        var schema = new Schema(
                Types.NestedField.required(1, "id", Types.LongType.get()),
                Types.NestedField.optional(2, "n", Types.IntegerType.get()),
                Types.NestedField.optional(3, "s", Types.StringType.get()));
        List<String> icebergs = List.of("ice1", "ice2", "ice3");
        for (String name : icebergs) {
            var spec = PartitionSpec.builderFor(schema);
            catalog.buildTable(sandbox.identifier(name), schema)
                    .withPartitionSpec((name.equals("ice2") ? spec.bucket("id", 2) : spec.truncate("n", 16)).build())
                    .withProperty("format-version", name.substring(3))
                    .create();
        }
        var writes = new RandomWrites(22);
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement duck = connection.createStatement()) {
            duck.execute("CREATE TABLE oracle (id BIGINT NOT NULL, n INTEGER, s VARCHAR)");
            for (int step = 0; step < 40; step++) {
                String write = writes.next();
                long changed = duck.executeLargeUpdate(write.replace("@", "oracle"));
                for (String table : List.of("lance", "ice1", "ice2", "ice3")) {
                    assertThat(sql.change(write.replace("@", table)))
                            .as("%s: %s", table, write)
                            .isEqualTo(changed);
                }
                assertThat(sql.rows("FROM lance ORDER BY id")).as(write).isEqualTo(rows(duck));
            }
            List<String> expected = rows(duck);
            assertThat(expected).hasSizeGreaterThan(50);
            for (String table : icebergs) {
                assertThat(Iceberg.read(iceberg(table)))
                        .map(row -> row.get(0) + " " + row.get(1) + " " + row.get(2))
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
            JsonNode upstream = new Remote(sandbox.server(), sandbox.name()).run("""
                    const table = await native.openTable("lance", [args.name]);
                    return (await table.query().toArray()).map((row) => `${row.id} ${row.n} ${row.s}`);
                    """);
            assertThat(upstream).map(JsonNode::asText).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    private static List<String> rows(Statement duck) throws SQLException {
        var rows = new ArrayList<String>();
        try (ResultSet found = duck.executeQuery("FROM oracle ORDER BY id")) {
            while (found.next()) {
                rows.add(found.getString(1) + " " + found.getString(2) + " " + found.getString(3));
            }
        }
        return rows;
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void makesReplacesAndDropsTables(String format) {
        String with = " WITH (format = '" + format + "')";
        sql.run("CREATE TABLE a AS FROM range(5) r(id)");
        sql.run("CREATE TABLE b WITH (format = 'iceberg') AS SELECT id, 'n' || id AS name FROM a");
        assertThat(sql.change("CREATE TABLE t" + with + " AS FROM a JOIN b USING (id) WHERE id < ?", 3))
                .isEqualTo(3);
        assertThat(get("entries/" + sandbox.id("t")).path("kind").asText()).isEqualTo(format + "_table");
        assertThat(get("entries/" + sandbox.id("t") + "/lineage").path("sources"))
                .map(link ->
                        link.path("id").asText() + " " + link.path("operation").asText())
                .containsExactly(sandbox.id("a") + " create", sandbox.id("b") + " create");
        sql.refuses("CREATE TABLE t AS SELECT 1 AS x", 409, "exists");
        assertThat(sql.change("CREATE TABLE IF NOT EXISTS t AS SELECT 1 AS x")).isZero();
        sql.refuses(
                "CREATE OR REPLACE TABLE t AS SELECT if(i < 9000, i, error('late')) AS x FROM range(9001) r(i)",
                400,
                "late");
        sql.refuses(
                "CREATE TABLE u" + with + " AS SELECT if(i < 9000, i, error('late')) AS x FROM range(9001) r(i)",
                400,
                "late");
        sql.refuses("FROM u", 404, "");
        assertThat(sql.change("CREATE OR REPLACE TABLE t (x, y) AS SELECT name, id * 2 FROM t WHERE id > 0"))
                .isEqualTo(2);
        assertThat(sql.rows("SELECT x, y FROM t ORDER BY y")).containsExactly("n1 2", "n2 4");

        sql.refuses("DROP VIEW t", 400, "not a view");
        sql.refuses("DROP MATERIALIZED VIEW t", 400, "not a materialized view");
        sql.run("DROP TABLE t");
        sql.run("DROP TABLE IF EXISTS t");
        sql.refuses("DROP TABLE t", 404, "");
        assertThat(Sandbox.post(sandbox.server().request(), sandbox.dropped("t") + "/restore", Map.of())
                        .statusCode())
                .isLessThan(300);
        assertThat(sql.rows("SELECT count(*) FROM t")).containsExactly("2");

        String schema = sandbox.id("inner");
        sql.run("CREATE SCHEMA " + schema);
        sql.run("CREATE SCHEMA IF NOT EXISTS " + schema);
        sql.run("CREATE TABLE " + schema + ".t (id INT)" + with);
        sql.refuses("DROP SCHEMA " + schema, 409, "not empty");
        sql.run("DROP SCHEMA " + schema + " CASCADE");
        sql.run("DROP SCHEMA IF EXISTS " + schema);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void refusesWithoutChangingAnything(String format) {
        sql.run("CREATE TABLE t (id INT NOT NULL, s VARCHAR) WITH (format = '" + format + "')");
        sql.run("INSERT INTO t VALUES (?, ?), (2, 'b');", 1, "a");
        sql.refuses(
                "UPDATE t SET s = o.s FROM (VALUES (2, 'x'), (2, 'y')) o(id, s) WHERE t.id = o.id",
                400,
                "more than once");
        sql.refuses(
                "MERGE INTO t USING (VALUES (1), (1)) o(id) USING (id) WHEN MATCHED THEN DELETE",
                400,
                "more than once");
        sql.refuses("MERGE INTO t USING (VALUES (1)) o(id) USING (id) WHEN MATCHED THEN ERROR 'taken'", 400, "taken");
        sql.refuses("UPDATE t SET id = NULL WHERE id = 2", 400, "not nullable");
        sql.refuses("INSERT INTO t (s) VALUES ('c')", 400, "not nullable");
        sql.refuses(
                "MERGE INTO t USING (VALUES (3)) o(id) USING (id) WHEN NOT MATCHED THEN INSERT (s) VALUES ('c')",
                400,
                "not nullable");
        sql.refuses("INSERT INTO t SELECT 1, 'a', 2", 400, "3 values");
        sql.refuses("INSERT INTO t VALUES ('one', 'a')", 400, "one");
        sql.refuses("UPDATE t SET nothing = 1", 400, "no column 'nothing'");
        sql.refuses("UPDATE t SET s = 'a', S = 'b'", 400, "twice");
        sql.refuses("UPDATE t SET id = max(id)", 400, "");
        sql.refuses("DELETE FROM t WHERE true LIMIT 1", 400, "");
        sql.refuses("DELETE FROM t WHERE", 400, "");
        sql.refuses("DELETE FROM t; DELETE FROM t", 400, "");
        sql.refuses("DELETE FROM t AT (VERSION => 1)", 400, "");
        sql.refuses("DELETE FROM t RETURNING id", 400, "RETURNING");
        sql.refuses("INSERT INTO t VALUES (1, 'a') ON CONFLICT DO NOTHING", 400, "MERGE");
        sql.refuses("CREATE TABLE u (id INT PRIMARY KEY)", 400, "PRIMARY");
        sql.refuses("CREATE TEMP TABLE u (id INT)", 400, "TEMP");

        Principal reader = Principal.create(sandbox.server()).with(sandbox.name(), "read");
        for (String write : List.of(
                "INSERT INTO t VALUES (3, 'c')",
                "DELETE FROM t",
                "DROP TABLE t",
                "CREATE TABLE u AS FROM t",
                "CREATE VIEW u AS FROM t")) {
            new SqlCaller(sandbox, reader::request).refuses(write, 403, "privilege");
        }
        Principal maker = Principal.create(sandbox.server()).with(sandbox.name(), "create");
        new SqlCaller(sandbox, maker::request).refuses("CREATE OR REPLACE TABLE t AS SELECT 1 AS x", 403, "privilege");
        assertThat(sql.rows("FROM t ORDER BY id")).containsExactly("1 a", "2 b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void losesNoConcurrentChange(String format) throws Exception {
        sql.run("CREATE TABLE t WITH (format = '" + format + "') AS SELECT 0 AS id, 0 AS n");
        List<Callable<Long>> writes = Stream.of(
                        "UPDATE t SET n = n + 1 WHERE id = 0",
                        "INSERT INTO t VALUES (2, 1)",
                        "MERGE INTO t USING (SELECT 1 AS id) o USING (id) WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (1, 1)")
                .flatMap(write -> Collections.<Callable<Long>>nCopies(4, () -> sql.change(write)).stream())
                .toList();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Long> write : threads.invokeAll(writes)) {
                assertThat(write.get()).isOne();
            }
        }
        assertThat(sql.rows("SELECT id, count(*), sum(n)::INT FROM t GROUP BY id ORDER BY id"))
                .containsExactly("0 1 4", "1 1 4", "2 4 4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void takesValuesOfEveryType(String format) {
        String columns =
                "b BOOLEAN, u UBIGINT, d DECIMAL(9, 2), day DATE, \"at\" TIMESTAMPTZ, t TIME, bytes BLOB, j JSON, v FLOAT[2], l VARCHAR[], s STRUCT(a INT, \"b c\" VARCHAR), m MAP(VARCHAR, INT)";
        String values =
                "(true, 18446744073709551615, 1.005, '2020-02-29', '2020-01-01 01:00:00+01', '10:00:01', 'ab', '{\"a\":1}', [1, 2], ['x', NULL], {a: 1, \"b c\": 'y'}, MAP {'k': 1})";
        String names = "(b, u, d, day, \"at\", t, bytes, j, v, l, s, m)";
        sql.run("CREATE TABLE x (" + columns + ") WITH (format = '" + format + "')");
        sql.run("INSERT INTO x VALUES " + values);
        sql.run("INSERT INTO x DEFAULT VALUES");
        sql.run("UPDATE x SET " + names + " = " + values + " WHERE b IS NULL");
        sql.run("INSERT INTO x FROM x");
        assertThat(sql.rows("SELECT COLUMNS(*)::VARCHAR FROM x"))
                .hasSize(4)
                .containsOnly(
                        "true 18446744073709551615 1.01 2020-02-29 2020-01-01 00:00:00+00 10:00:01 ab {\"a\":1} [1.0, 2.0] [x, NULL] {'a': 1, 'b c': y} {k=1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void changesRowsOfManyBatches(String format) {
        sql.run("CREATE TABLE t WITH (format = '" + format + "') AS SELECT i AS id, 0 AS n FROM range(20000) r(i)");
        sql.run("INSERT INTO t SELECT id + 20000, n FROM t");
        assertThat(sql.change("""
                        MERGE INTO t USING (FROM range(10000, 50000) r(id) ORDER BY hash(id)) o USING (id)
                        WHEN MATCHED AND id % 2 = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET n = id
                        WHEN NOT MATCHED THEN INSERT VALUES (id, -1)""")).isEqualTo(40_000);
        assertThat(
                        sql.rows(
                                "SELECT if(n = id AND n > 0, 1, n) AS fate, count(DISTINCT id), count(*), min(id), max(id) FROM t GROUP BY 1 ORDER BY 1"))
                .containsExactly("-1 10000 10000 40000 49999", "0 10000 10000 0 9999", "1 15000 15000 10001 39999");
    }

    /// The model holds each statement up while a client of the table's own format deletes a row that it has read.
    @Test
    void runsAgainAfterAnotherWriter() {
        var shared = Sandbox.create(Derived.SERVER);
        var caller = new SqlCaller(shared);
        Consumer<Runnable> meanwhile = change -> {
            var done = new AtomicBoolean();
            Derived.MODEL.gate = _ -> {
                if (!done.getAndSet(true)) {
                    change.run();
                }
                return 200;
            };
        };
        String update = "UPDATE %s SET id = id + 10 WHERE embed('row ' || id, 'standin') IS NOT NULL";
        try {
            caller.run("CREATE TABLE l AS FROM range(3) r(id)");
            meanwhile.accept(() -> new Remote(Derived.SERVER, shared.name())
                    .run("await (await native.openTable('l', [args.name])).delete('id = 0');"));
            assertThat(caller.change(update.formatted("l"))).isEqualTo(2);
            assertThat(caller.rows("FROM l ORDER BY id")).containsExactly("11", "12");

            var rows = new IcebergRows(
                    Iceberg.connect(Derived.SERVER).createTable(shared.identifier("i"), IcebergRows.SCHEMA));
            Uncheck.run(() -> rows.append(0, 3));
            meanwhile.accept(
                    () -> Uncheck.run(() -> rows.deleteFirstRow(rows.files().getFirst())));
            assertThat(caller.change(update.formatted("i"))).isEqualTo(2);
            assertThat(caller.rows("SELECT id FROM i ORDER BY id")).containsExactly("11", "12");
        } finally {
            Derived.MODEL.gate = _ -> 200;
            Derived.MODEL.drain();
        }
    }

    @Test
    void keepsBlobStructsAndJson() {
        sql.run("CREATE TABLE notes (id INT, note JSON)");
        sql.run("INSERT INTO notes VALUES (1, '{\"a\": 1}')");
        new Remote(sandbox.server(), sandbox.name()).run("""
                const members = [new arrow.Field("data", new arrow.LargeBinary(), true), new arrow.Field("uri", new arrow.Utf8(), true)];
                const blob = new arrow.Field("image", new arrow.Struct(members), true, new Map([["ARROW:extension:name", "lance.blob.v2"]]));
                await db.createEmptyTable("t", new arrow.Schema([new arrow.Field("id", new arrow.Int32()), blob]));
                """);
        sql.run("INSERT INTO t VALUES (1, NULL), (2, 'two'::BLOB)");
        sql.run("UPDATE t SET image = 'one'::BLOB WHERE id = 1");
        sql.run("UPDATE t SET id = 3 WHERE id = 2");
        sql.run("CREATE TABLE copy AS SELECT t.*, n.note FROM t LEFT JOIN notes n ON t.id = n.id");
        JsonNode columns = get("tables/" + sandbox.id("copy")).path("columns");
        assertThat(columns.at("/1/blob").asBoolean()).isTrue();
        assertThat(columns.at("/2/type").asText()).isEqualTo("json");
        assertThat(sql.rows("SELECT decode(image.data), note ->> 'a' FROM copy ORDER BY id"))
                .containsExactly("one 1", "two null");
    }

    @Test
    void keepsLanceRowIdsBlobsAndModels() {
        new Remote(sandbox.server(), sandbox.name()).run("""
                const blob = new arrow.Field("image", new arrow.LargeBinary(), true, new Map([["lance-encoding:blob", "true"]]));
                const schema = new arrow.Schema([new arrow.Field("id", new arrow.Int32()), new arrow.Field("text", new arrow.Utf8(), true), blob]);
                const table = await db.createEmptyTable("t", schema);
                await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'minilm')" }] });
                """);
        sql.run("INSERT INTO t VALUES (1, 'a cat', 'one'), (2, 'a dog', 'two')");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sql.rows("SELECT count(vector) FROM t").equals(List.of("2")));
        List<String> before = sql.rows("SELECT _rowid, decode(image), vector FROM t ORDER BY id");
        sql.run("UPDATE t SET id = id + 10");
        assertThat(sql.rows("SELECT _rowid, decode(image), vector FROM t ORDER BY id"))
                .isEqualTo(before);
        sql.refuses("UPDATE t SET vector = NULL", 400, "is computed");
        sql.refuses("INSERT INTO t BY NAME FROM t", 400, "is computed");

        sql.run("""
                CREATE TABLE copy AS WITH c AS (SELECT * RENAME (image AS picture) FROM t)
                SELECT c.* EXCLUDE (text), vector AS same, embed(text, 'minilm') AS fresh,
                    list_reverse(vector)::FLOAT[384] AS text, to_json(id) AS j FROM c""");
        var metadata = new HashMap<String, String>();
        get("tables/" + sandbox.id("copy"))
                .path("columns")
                .forEach(column -> metadata.put(column.path("name").asText(), column.toString()));
        assertThat(metadata.get("picture")).contains("lance-encoding:blob");
        assertThat(metadata.get("j")).contains("json");
        assertThat(metadata.get("text")).doesNotContain("minilm");
        assertThat(List.of("vector", "same", "fresh"))
                .allSatisfy(name ->
                        assertThat(metadata.get(name)).contains("minilm").doesNotContain("computed_column"));
        assertThat(sql.rows("SELECT decode(picture) FROM copy ORDER BY id")).containsExactly("one", "two");
    }

    @Test
    void keepsIcebergRowLineageAndAppliesDeletesAndDefaults() throws IOException {
        Table table = catalog.buildTable(sandbox.identifier("t"), IcebergRows.SCHEMA)
                .withProperty("format-version", "3")
                .create();
        var rows = new IcebergRows(table);
        rows.append(0, 5);
        rows.deleteFirstRow(rows.files().getFirst());
        rows.deleteById(4);
        table.updateSchema()
                .addColumn("key", Types.UUIDType.get())
                .addColumn("code", Types.FixedType.ofLength(2))
                .addColumn("nanos", Types.TimestampNanoType.withoutZone())
                .addColumn("level", Types.StringType.get(), Literal.of("it's low"))
                .commit();
        String key = "f79c3e09-677c-4bbd-a479-3f349cb785e7";
        assertThat(sql.change(
                        "UPDATE t SET key = ?, code = 'ab', nanos = '2020-01-01 00:00:00.000000001', level = 'high' WHERE id % 2 = 0",
                        key))
                .isOne();
        sql.run("INSERT INTO t (id) VALUES (9)");
        table.refresh();
        var found = new ArrayList<String>();
        try (var records = IcebergGenerics.read(table)
                .project(MetadataColumns.schemaWithRowLineage(table.schema()))
                .build()) {
            for (Record row : records) {
                found.add(Stream.of("id", "_row_id", "_last_updated_sequence_number", "level", "key", "nanos")
                        .map(row::getField)
                        .toList()
                        .toString());
            }
        }
        assertThat(found)
                .containsExactlyInAnyOrder(
                        "[1, 1, 1, it's low, null, null]",
                        "[2, 2, 4, high, " + key + ", 2020-01-01T00:00:00.000000001]",
                        "[3, 3, 1, it's low, null, null]",
                        "[9, 8, 5, it's low, null, null]");
    }

    @Test
    void makesViewsThatOtherEnginesCanLoad() {
        sql.run("CREATE TABLE t AS FROM range(3) r(id)");
        sql.run("CREATE VIEW v AS SELECT id FROM t");
        sql.refuses("CREATE VIEW v AS SELECT 1", 409, "exists");
        sql.refuses("CREATE VIEW w AS FROM nothing", 404, "");
        sql.refuses("INSERT INTO v VALUES (1)", 400, "view");
        sql.run("CREATE OR REPLACE VIEW v (total) AS SELECT max(id) FROM t");
        View view = catalog.loadView(sandbox.identifier("v"));
        assertThat(view.history()).hasSize(2);
        assertThat(view.schema().findType("total")).isEqualTo(Types.LongType.get());
        assertThat(view.sqlFor("duckdb").sql()).contains("max(id)");
        assertThat(view.currentVersion().defaultNamespace().levels()).containsExactly(sandbox.name());
        sql.run("DROP VIEW v");
        assertThat(catalog.viewExists(sandbox.identifier("v"))).isFalse();
    }
}
