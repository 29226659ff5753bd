package io.monodon.partners;

import static io.monodon.testing.RandomData.field;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.monodon.api.lance.Remote;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.testing.Ids;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// The connector's jar in one Spark session, whose executors are separate processes.
@Tag("partner")
class SparkLanceIT {
    private static final Server SERVER = Server.shared();

    @AutoClose
    private static Spark spark;

    private final Sandbox sandbox = Sandbox.create(SERVER);

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        String iceberg = SqlEngine.documented("docs/security.md", "Spark")
                .replace("http://127.0.0.1:8181", SERVER.url())
                .replace("<API key>", SERVER.key());
        spark = Spark.withExecutors(iceberg + settings(SERVER, SERVER.key()), folder);
    }

    static String settings(Server server, String key) throws IOException {
        Path file = Files.writeString(Files.createTempFile("monodon", ".key"), key + "\n");
        file.toFile().deleteOnExit();
        return SqlEngine.documented("docs/spark.md", "Settings")
                .replace("http://127.0.0.1:8181", server.url())
                .replace("/etc/monodon/spark.key", file.toString());
    }

    static void connect(String catalog, Principal caller) throws IOException {
        connect(catalog, caller.server(), caller.key());
    }

    private static void connect(String catalog, Server server, String key) throws IOException {
        settings(server, key).replace(".lance", "." + catalog).lines().forEach(setting -> spark.sql("SET " + setting));
    }

    @BeforeEach
    void useANamespaceThatTheServerLeavesAlone() {
        SERVER.request()
                .contentType("application/json")
                .body("{\"enabled\": false}")
                .put("/api/v1/entries/" + sandbox.name() + "/policy")
                .then()
                .statusCode(200);
        spark.sql("USE lance." + sandbox.name());
    }

    @Nested
    class DerivedData extends SparkDerivedCases {
        DerivedData() {
            super(spark, sandbox);
        }
    }

    @Test
    void makesListsRenamesAndDrops() {
        String inner = sandbox.id("`a $+/b`");
        spark.sql("CREATE NAMESPACE lance." + inner);
        assertThat(spark.sql("SHOW NAMESPACES IN lance." + sandbox.name())).containsExactly(inner);
        spark.sql("CREATE TABLE t (id BIGINT COMMENT 'the key') TBLPROPERTIES ('team' = 'a&b')");
        sandbox.createIceberg("other");
        assertThat(spark.sql("SHOW TABLES")).containsExactly(sandbox.name() + ",t,false");
        assertThat(spark.sql("DESCRIBE t")).containsExactly("id,bigint,the key");
        assertThat(spark.sql("SHOW TBLPROPERTIES t")).containsExactly("team,a&b");
        assertThat(spark.sql("SELECT * FROM t")).isEmpty();
        assertThat(spark.failure("CREATE TABLE t (id INT)")).contains("ALREADY_EXISTS");
        assertThat(spark.failure("CREATE TABLE p (id INT) PARTITIONED BY (id)")).contains("no partitions");
        assertThat(spark.failure("SELECT * FROM other")).contains("TABLE_OR_VIEW_NOT_FOUND");

        spark.sql("ALTER TABLE t RENAME TO lance." + inner + ".`u$v`");
        assertThat(spark.failure("DROP NAMESPACE lance." + inner)).contains("SCHEMA_NOT_EMPTY");
        spark.sql("DROP TABLE lance." + inner + ".`u$v`");
        spark.sql("DROP NAMESPACE lance." + inner);
        assertThat(spark.sql("SHOW TABLES")).isEmpty();
    }

    @Test
    void takesAKeyOutOfTheSettingsThatTasksCarry() throws IOException {
        String key = Principal.create(SERVER).with(sandbox.name(), "read").key();
        sandbox.createLance("t");
        String settings = settings(SERVER, key).replaceFirst("token_file=.*", "token=" + key);
        settings.replace(".lance", ".inline").lines().forEach(setting -> spark.sql("SET " + setting));

        assertThat(spark.sql("SELECT sum(id) FROM inline." + sandbox.id("t"))).containsExactly("3");
        assertThat(spark.sql("SELECT '${spark.sql.catalog.inline.token}'").getFirst())
                .startsWith("held-by-driver");
    }

    @Test
    void aPurgeOfEitherFormatCanBeUndone() {
        sandbox.createLance("l");
        sandbox.createIceberg("i");
        Map.of("l", "lance.", "i", "monodon.").forEach((table, catalog) -> {
            spark.sql("DROP TABLE " + catalog + sandbox.id(table) + " PURGE");
            SERVER.request().post(sandbox.dropped(table) + "/restore").then().statusCode(200);
            assertThat(spark.sql("SELECT id FROM " + catalog + sandbox.id(table)))
                    .isNotEmpty();
        });
    }

    @Test
    void commitsEachWriteOnceAndTravelsInTime() {
        sandbox.createLance("t");
        spark.sql("CREATE OR REPLACE TEMPORARY VIEW newest AS SELECT count(*) FROM t");
        spark.sql("INSERT INTO t SELECT id, 'row ' || id FROM range(3, 200000, 1, 3)");
        assertThat(describe("t", "version")).isEqualTo(2);
        assertThat(spark.sql("EXPLAIN SELECT * FROM t").getFirst()).contains("fragments=4");
        assertThat(sandbox.lance(
                                SERVER.request(),
                                "t",
                                "count_rows",
                                Map.of("predicate", "text = 'row ' || CAST(id AS string)"))
                        .asString())
                .isEqualTo("200000");
        Instant afterInsert = Instant.now();
        Sandbox.post(
                        SERVER.request(),
                        "/api/v1/releases",
                        Map.of("name", sandbox.name(), "tables", List.of(Map.of("id", sandbox.id("t")))))
                .then()
                .statusCode(200);
        call("t", "delete", Map.of("predicate", "id % 2 = 1"));
        assertThat(spark.sql("SELECT * FROM newest")).containsExactly("100000");
        assertThat(spark.sql("SELECT sum(id), max(text) FROM t")).containsExactly("9999900000,row 99998");
        assertThat(spark.sql("SELECT id FROM t LIMIT 5")).hasSize(5);

        spark.sql("INSERT OVERWRITE t SELECT * FROM t WHERE id < 4");
        spark.sql("CREATE OR REPLACE TABLE t AS SELECT id + 1 AS next FROM t");
        assertThat(describe("t", "version")).isEqualTo(5);
        assertThat(spark.sql("SELECT next FROM t")).containsExactlyInAnyOrder("1", "3");
        assertThat(spark.sql("SELECT * FROM t VERSION AS OF 4")).containsExactlyInAnyOrder("0,row 0", "2,row 2");
        assertThat(spark.sql("SELECT count(*) FROM t VERSION AS OF '" + sandbox.name() + "'"))
                .containsExactly("200000");
        assertThat(spark.sql("SELECT count(*) FROM t TIMESTAMP AS OF '" + afterInsert + "'"))
                .containsExactly("200000");
        assertThat(spark.failure("SELECT * FROM t TIMESTAMP AS OF '2001-01-01'"))
                .contains("no version");
        assertThat(spark.failure("SELECT * FROM t VERSION AS OF 'nothing'")).contains("nothing");
        call("t", "tags/create", Map.of("tag", "4", "version", 1));
        assertThat(spark.failure("SELECT * FROM t VERSION AS OF 4")).contains("both a version and the tag");
    }

    @Test
    void appendsBesideAnotherWriter() {
        sandbox.createLance("t");
        var inserts = CompletableFuture.runAsync(
                () -> IntStream.range(0, 5).forEach(_ -> spark.sql("INSERT INTO t VALUES (-1, 'spark')")));
        int others = 0;
        for (; !inserts.isDone(); others++) {
            call("t", "insert", Ids.upload(7, 8));
        }
        inserts.join();
        assertThat(sandbox.lance(SERVER.request(), "t", "count_rows", Map.of("predicate", "id = -1"))
                        .asString())
                .isEqualTo("5");
        assertThat(sandbox.count(SERVER.request(), "t").asString()).isEqualTo("" + (3 + 5 + others));
    }

    @Test
    void readsAClonesRowsAndLeavesAComputedColumnToTheServer() {
        call("t", "clone", Map.of("source_location", sandbox.createLance("source")));
        call("t", "add_columns", Map.of("new_columns", List.of(Map.of("name", "twice", "computed", "id * 2"))));
        assertThat(spark.failure("INSERT INTO t VALUES (5, 'x', 1)")).contains("computed");
        spark.sql("INSERT INTO t VALUES (5, 'x', NULL)");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() ->
                        assertThat(spark.sql("SELECT twice FROM t")).containsExactlyInAnyOrder("0", "2", "4", "10"));
    }

    @Test
    void joinsWithIceberg() {
        sandbox.createLance("t");
        String owners = "monodon." + sandbox.id("owners");
        spark.sql(
                "CREATE TABLE " + owners + " USING iceberg AS SELECT id, 'owner ' || id AS owner FROM t WHERE id > 0");
        assertThat(spark.sql("SELECT text, owner FROM t JOIN " + owners + " USING (id)"))
                .containsExactlyInAnyOrder("row 1,owner 1", "row 2,owner 2");
    }

    @Test
    void keepsEachOfSparksTypes() {
        String values = Stream.of(
                        "id % 2 = 0",
                        "tinyint(id % 100)",
                        "smallint(-id)",
                        "int(id)",
                        "float(id / 7)",
                        "id / 3",
                        "CAST(id / 8 AS DECIMAL(9, 3))",
                        "CAST(-id * 1e20 AS DECIMAL(38, 2))",
                        "repeat('鯨', int(id % 9))",
                        "binary(string(id))",
                        "date_from_unix_date(int(id - 500))",
                        "timestamp_micros(id * 999999937)",
                        "CAST(timestamp_micros(-id) AS TIMESTAMP_NTZ)",
                        "array_repeat(nullif(string(id % 5), '1'), int(id % 4))",
                        "map(string(id), array(id, NULL), 'none', NULL)",
                        "named_struct('a', nullif(id % 3, 1), 'b', array(named_struct('c', string(id))))")
                .map(value -> "if(pmod(hash(id, %d), 4) = 0, NULL, %s) AS c%d"
                        .formatted(value.hashCode(), value, value.hashCode() & 0xFFFF))
                .collect(joining(", "));
        String source = "(SELECT id, " + values + " FROM range(0, 9000, 1, 2))";
        spark.sql("CREATE TABLE t AS SELECT * FROM " + source);
        assertThat(spark.sql("DESCRIBE QUERY SELECT * FROM t"))
                .isEqualTo(spark.sql("DESCRIBE QUERY SELECT * FROM " + source));
        String asText = "SELECT to_json(struct(*)) FROM %s ORDER BY id";
        assertThat(spark.sql(asText.formatted("t"))).hasSize(9000).isEqualTo(spark.sql(asText.formatted(source)));
    }

    @Test
    void convertsTheTypesThatSparkLacks() {
        var schema = new Schema(List.of(
                field("small", "uint8"),
                field("large", "uint64"),
                field("half", "halffloat"),
                field("day", "date64:ms"),
                field("second", "timestamp:s:-"),
                field("nano", "timestamp:ns:-"),
                field("span", "duration:ms"),
                field("vector", "fixed_size_list:float:2")));
        var upload = new ByteArrayOutputStream();
        Ipc.writeStream(Batches.stream(schema, List.of()), upload);
        call("t", "create", upload.toByteArray());
        String insert =
                "INSERT INTO t VALUES (%d, 18446744073709551615, 1.5, DATE '1969-12-31', TIMESTAMP_NTZ '1960-01-02 03:04:05', TIMESTAMP_NTZ '1969-12-31 23:59:59.999999', 7, array(%s))";
        spark.sql(insert.formatted(255, "1, 2"));
        assertThat(spark.failure(insert.formatted(256, "1, 2"))).contains("cannot hold the value 256");
        assertThat(spark.failure(insert.formatted(1, "1, 2, 3"))).contains("vectors of length 2");
        assertThat(spark.sql("SELECT string(struct(*)) FROM t WHERE small > -1 AND small < 300"))
                .containsExactly(
                        "{255, 18446744073709551615, 1.5, 1969-12-31, 1960-01-02 03:04:05, 1969-12-31 23:59:59.999999, 7, [1.0, 2.0]}");
        spark.sql("CREATE TABLE copy AS SELECT vector FROM t");
        assertThat(describe("copy", "schema.fields[0].type.length")).isEqualTo(2);
    }

    @Test
    void readsBlobsJsonAndDictionaries() {
        new Remote(SERVER, sandbox.name()).run("""
                const schema = new arrow.Schema([
                  new arrow.Field("id", new arrow.Int32()),
                  lancedb.blob("media"),
                  new arrow.Field("doc", new arrow.Utf8(), true, new Map([["ARROW:extension:name", "arrow.json"]])),
                  new arrow.Field("kind", new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32()), true),
                ]);
                await db.createTable("t", [
                  { id: 1, media: Buffer.alloc(10), doc: '{"b": [1], "a": "x"}', kind: "cat" },
                  { id: 2, media: null, doc: null, kind: null },
                  { id: 3, media: Buffer.alloc(100_000), doc: "7", kind: "dog" },
                ], { schema });""");
        assertThat(spark.sql("SELECT id, media.size, doc, kind FROM t"))
                .containsExactly("1,10,{\"a\":\"x\",\"b\":[1]},cat", "2", "3,100000,7,dog");
        assertThat(spark.sql("SELECT id FROM t WHERE kind = 'dog' AND media.size > 10 AND doc = '7'"))
                .containsExactly("3");
        assertThat(spark.sql("SELECT id FROM t WHERE media IS NULL AND doc IS NULL AND kind IS NULL"))
                .containsExactly("2");
        assertThat(spark.failure("INSERT INTO t SELECT * FROM t")).contains("blob column");
    }

    @Test
    void queriesAnExportedVersion() {
        Exported.make(sandbox);
        Exported.check(spark, "monodon." + sandbox.id("exported"));
    }

    @Test
    void aPushedFilterKeepsTheRowsThatSparkWould() {
        String source = """
                (SELECT * FROM VALUES
                  (1, 'it\\'s', float(0.1), double('NaN'), 1.50, DATE '1500-01-01', TIMESTAMP '2024-05-01 10:00:00.000001', struct(1 AS x)),
                  (2, '\\' OR \\'\\' = \\'', float('-0.0'), -0D, -1.25, DATE '2024-05-01', TIMESTAMP '1969-12-31 23:59:59.5', struct(NULL AS x)),
                  (3, '50%_\\\\', float('Inf'), double('Inf') - double('Inf'), 0.00, DATE '+10000-01-01', TIMESTAMP '2024-05-01 10:00:00', NULL),
                  (4, '😀', float(16777216), 1e-300, NULL, NULL, NULL, struct(2 AS x)),
                  (5, '\\uFFFD', NULL, -1e300, 9.99, DATE '1970-01-01', NULL, struct(3 AS x)),
                  (6, NULL, float('NaN'), NULL, NULL, NULL, NULL, NULL),
                  (-9223372036854775808, '', float(-1), 0D, NULL, NULL, NULL, NULL)
                AS v (id, `a`` b`, f, d, m, day, at, s))""";
        spark.sql("CREATE TABLE t AS SELECT /*+ COALESCE(1) */ * FROM " + source);
        List<String> pushed = List.of(
                "id IN (1, 4)",
                "NOT (id < 2 OR id > 4)",
                "`a`` b` = 'it\\'s'",
                "`a`` b` = '\\' OR \\'\\' = \\''",
                "`a`` b` > '\\uFFFD'",
                "NOT (`a`` b` <=> '')",
                "startswith(`a`` b`, '50%_')",
                "endswith(`a`` b`, '\\\\')",
                "NOT contains(`a`` b`, '%')",
                "f = float(0.1)",
                "f <> float(0.1)",
                "f > float(1)",
                "f IN (float(0.1), float(-1))",
                "d > 1e-301",
                "d <= -1e300",
                "d < 1D",
                "m >= 1.5",
                "m IN (-1.25, 0.00)",
                "day < DATE '1582-10-10'",
                "day > DATE '2024-04-30'",
                "at > TIMESTAMP '2024-05-01 10:00:00'",
                "at = TIMESTAMP '1969-12-31 23:59:59.5'",
                "s.x IS NULL",
                "s IS NULL",
                "s.x <> 2");
        List<String> kept = List.of(
                "f = 0",
                "d >= 0",
                "d = double('NaN')",
                "f = 0.1D",
                "id = -9223372036854775808",
                "id NOT IN (1, NULL)",
                "day = DATE '+10000-01-01'",
                "`a`` b` COLLATE UTF8_LCASE = 'IT\\'S'",
                "NOT (id > 1 AND abs(m) > 1)");
        List<String> all = Stream.concat(pushed.stream(), kept.stream()).toList();

        assertThat(spark.sql("EXPLAIN " + eachOf(pushed)).getFirst().lines().filter(line -> line.contains("BatchScan")))
                .hasSameSizeAs(pushed)
                .allMatch(line -> !line.matches(".*filter=(none|\\(\\S+( b`)? IS NOT NULL\\)) Runtime.*"));
        String unpushed = "SELECT pos, id FROM %s LATERAL VIEW posexplode(array(%s)) e WHERE col"
                .formatted(source, String.join(", ", all));
        assertThat(spark.sql(eachOf(all)))
                .hasSizeGreaterThan(all.size())
                .containsExactlyInAnyOrderElementsOf(spark.sql(unpushed));
    }

    private static String eachOf(List<String> filters) {
        return IntStream.range(0, filters.size())
                .mapToObj(i -> "SELECT %d, id FROM t WHERE %s".formatted(i, filters.get(i)))
                .collect(joining(" UNION ALL "));
    }

    @Test
    void aWriteThatFailsLeavesNothing() throws IOException {
        Path data = Path.of(sandbox.createLance("t"), "data");
        connect("reading", Principal.create(SERVER).with(sandbox.name(), "read"));
        connect("looking", Principal.create(SERVER).with(sandbox.name(), "describe"));
        assertThat(spark.sql("SELECT max(id) FROM reading." + sandbox.id("t"))).containsExactly("2");
        assertThat(spark.failure("SELECT * FROM looking." + sandbox.id("t"))).contains("privilege READ");
        assertThat(spark.failure("INSERT INTO reading." + sandbox.id("t") + " VALUES (9, 'x')"))
                .contains("privilege WRITE");
        assertThat(spark.failure("INSERT INTO t VALUES (9, string(X'FF'))")).contains("not valid UTF-8");
        try (Stream<Path> files = Files.list(data)) {
            assertThat(files).hasSize(1);
        }

        String failing = "SELECT id, if(id = 3, raise_error('no more'), 'x') AS text FROM range(0, 4, 1, 4)";
        assertThat(spark.failure("INSERT OVERWRITE t " + failing)).contains("no more");
        assertThat(spark.failure("REPLACE TABLE t AS " + failing)).contains("no more");
        assertThat(spark.failure("CREATE TABLE u AS " + failing)).contains("no more");
        assertThat(describe("t", "version")).isEqualTo(1);
        assertThat(spark.sql("SHOW TABLES")).hasSize(1);
    }

    @Test
    void compactsAndIndexesOnExecutors() {
        spark.sql(
                "CREATE TABLE t (id BIGINT, text STRING, vector ARRAY<FLOAT>) TBLPROPERTIES ('vector.arrow.fixed-size-list.size' = '2')");
        spark.sql("INSERT INTO t SELECT id, 'whales w' || id, array(id, -id) FROM range(0, 4000, 1, 4)");
        String table = "'" + sandbox.id("t") + "'";
        assertThat(spark.sql("CALL lance.system.compact(" + table + ", target_rows => 2000)"))
                .containsExactly("4,4,2");
        String index = "CALL lance.system.create_index(" + table + ", %s, segment_rows => 2000)";
        assertThat(spark.sql(index.formatted("'id', 'btree'"))).containsExactly("5,2");
        assertThat(spark.sql(index.formatted("'text', 'FTS'"))).containsExactly("6,2");
        assertThat(spark.sql(index.formatted("'vector', 'IVF_FLAT', options => map('num_partitions', '2')")))
                .containsExactly("7,2");
        assertThat(spark.failure(index.formatted("'absent', 'BTREE'"))).contains("absent");

        assertThat(sandbox.lance(SERVER.request(), "t", "index/list", Map.of())
                        .<List<Integer>>path("indexes.num_indexed_rows"))
                .containsExactly(4000, 4000, 4000);
        assertThat(ids(Map.of("filter", "id IN (7, 3007)"))).containsExactly(7L, 3007L);
        assertThat(ids(Map.of("full_text_query", Map.of("query", "w8 w3008")))).containsExactlyInAnyOrder(8L, 3008L);
        assertThat(ids(Map.of("vector", List.of(1999.6, -1999.6)))).containsExactly(2000L, 1999L);
        assertThat(spark.sql("SELECT count(*), sum(id) FROM t WHERE id >= 0")).containsExactly("4000,7998000");
    }

    @Test
    void worksOnVendedCredentialsAloneAndRenewsThem(@TempDir Path folder) throws IOException, InterruptedException {
        try (var ceph = new Ceph(folder);
                var sts = new BriefSts(ceph);
                Server server = Server.start(sts.root())) {
            Sandbox remote = Sandbox.create(server);
            connect("writer", Principal.create(server).with(remote.name(), "create"));
            connect("reader", Principal.create(server).with(remote.name(), "read"));
            spark.sql("CREATE TABLE writer." + remote.id("t") + " AS SELECT id FROM range(0, 100, 1, 2)");
            assertThat(remote.count(server.request(), "t").asString()).isEqualTo("100");
            assertThat(spark.sql("CALL writer.system.create_index('" + remote.id("t") + "', 'id', 'BTREE')"))
                    .hasSize(1);
            assertThat(spark.sql("SELECT sum(id) FROM reader." + remote.id("t")))
                    .containsExactly("4950");
            assertThat(spark.failure("INSERT INTO reader." + remote.id("t") + " VALUES (1)"))
                    .contains("403");

            // The task outlives the credentials that it was sent with.
            Map<String, String> vended =
                    remote.lance(server.request(), "t", "describe", Map.of()).path("storage_options");
            String location =
                    remote.lance(server.request(), "t", "describe", Map.of()).path("location");
            try (S3Client early = ceph.client(AwsSessionCredentials.create(
                    vended.get("aws_access_key_id"),
                    vended.get("aws_secret_access_key"),
                    vended.get("aws_session_token")))) {
                Runnable list = () -> early.listObjectsV2(
                        request -> request.bucket("lake").prefix(location.substring("s3://lake/".length()) + "/"));
                list.run();
                spark.sql(
                        "INSERT INTO writer.%s SELECT length(reflect('java.lang.Thread', 'sleep', %dL)) FROM range(0, 1, 1, 1)"
                                .formatted(
                                        remote.id("t"),
                                        BriefSts.LIFETIME.plusSeconds(1).toMillis()));
                assertThatThrownBy(list::run).isInstanceOf(S3Exception.class);
            }
            assertThat(remote.count(server.request(), "t").asString()).isEqualTo("101");

            Exported.export(remote, "t", Map.of("to", remote.id("source")));
            SparkDerivedCases.createView(remote, server.request(), "SELECT id FROM %s");
            connect("admin", server, server.key());
            assertThat(spark.sql("CALL admin.system.refresh_view('" + remote.id("v") + "')")
                            .getFirst())
                    .startsWith("2,101,0,0,");
            assertThat(spark.anExecutorHolds(server.key(), folder))
                    .as("the key")
                    .isFalse();
            assertThat(spark.anExecutorHolds(location, folder)).as("the folder").isTrue();
        }
    }

    private void call(String table, String route, Object body) {
        sandbox.lance(SERVER.request(), table, route, body).then().statusCode(200);
    }

    private int describe(String table, String path) {
        return sandbox.lance(SERVER.request(), table, "describe", Map.of()).path(path);
    }

    /// The first two rows that the server finds.
    private List<Object> ids(Map<String, Object> search) {
        var query = new HashMap<>(search);
        query.put("k", 2);
        byte[] rows = sandbox.lance(SERVER.request(), "t", "query", query)
                .then()
                .statusCode(200)
                .extract()
                .asByteArray();
        return Ids.parse(rows).stream().map(List::getFirst).toList();
    }
}
