package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.monodon.storage.ObjectStore;
import io.monodon.testing.Iceberg;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Real Spark and real Trino on one server whose storage is S3, connected as the documentation says.
@Tag("partner")
class SparkAndTrinoIT {
    private static final Map<String, String> ROOT = S3.shared().root("default");

    @AutoClose
    private static Server server;

    @AutoClose
    private static Spark spark;

    @AutoClose
    private static Trino trino;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        server = Server.start(ROOT);
        Map<String, String> credentials =
                Map.of("AWS_ACCESS_KEY_ID", S3.ACCESS_KEY, "AWS_SECRET_ACCESS_KEY", S3.SECRET_KEY);
        spark = new Spark(settings("Spark"), credentials, folder);
        trino = new Trino(settings("Trino"), credentials, folder);
        trino.awaitReady();
    }

    private static String settings(String engine) throws IOException {
        return SqlEngine.documented("docs/iceberg.md", engine)
                .replace("http://127.0.0.1:8181", server.url())
                .replace("<admin key>", server.key())
                .replace("<S3 endpoint>", S3.shared().url());
    }

    @Test
    void sparkWritesAndTrinoReads() {
        spark.sql("CREATE NAMESPACE s");
        spark.sql("CREATE TABLE s.t (id BIGINT, name STRING) USING iceberg PARTITIONED BY (bucket(2, id))");
        spark.sql("INSERT INTO s.t VALUES (1, 'a'), (2, 'b')");
        String first = spark.sql("SELECT snapshot_id FROM s.t.snapshots").getFirst();
        spark.sql("""
                MERGE INTO s.t USING (SELECT * FROM VALUES (2, 'B'), (3, 'c') AS v (id, name)) u ON t.id = u.id
                WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""");
        spark.sql("ALTER TABLE s.t ADD COLUMN score INT");
        spark.sql("ALTER TABLE s.t RENAME COLUMN name TO label");
        spark.sql("ALTER TABLE s.t ADD PARTITION FIELD score");
        spark.sql("INSERT INTO s.t VALUES (4, 'd', 9)");
        bothRead("SELECT id, label, coalesce(score, 0) FROM s.t", "1,a,0", "2,B,0", "3,c,0", "4,d,9");
        bothRead("SELECT * FROM s.t FOR VERSION AS OF " + first, "1,a", "2,b");

        spark.sql("CREATE VIEW s.v AS SELECT label FROM s.t WHERE id > 2");
        assertThat(spark.sql("SELECT * FROM s.v")).containsExactlyInAnyOrder("c", "d");
        spark.sql("CREATE OR REPLACE VIEW s.v AS SELECT label FROM s.t WHERE id = 1");
        assertThat(spark.sql("SELECT * FROM s.v")).containsExactly("a");
        spark.sql("CREATE TABLE s.copy USING iceberg AS SELECT id FROM s.t WHERE id < 3");
        spark.sql("REPLACE TABLE s.copy USING iceberg AS SELECT label FROM s.t WHERE id = 4");
        spark.sql("ALTER TABLE s.copy RENAME TO s.renamed");
        bothRead("SELECT * FROM s.renamed", "d");

        ObjectStore files = filesOf("s", "t");
        spark.sql("DROP VIEW s.v");
        spark.sql("DROP TABLE s.t PURGE");
        spark.sql("DROP TABLE s.renamed");
        spark.sql("DROP NAMESPACE s");
        assertThat(files.list("")).isNotEmpty();
        server.purge("s.t");
        assertThat(files.list("")).isEmpty();
        assertThat(trino.sql("SHOW SCHEMAS")).doesNotContain("s");
    }

    @Test
    void trinoWritesAndSparkReads() {
        trino.sql("CREATE SCHEMA r");
        trino.sql("CREATE TABLE r.t (id BIGINT, name VARCHAR) WITH (partitioning = ARRAY['bucket(id, 2)'])");
        trino.sql("INSERT INTO r.t VALUES (1, 'a'), (2, 'b')");
        String first = trino.sql("SELECT snapshot_id FROM r.\"t$refs\"").getFirst();
        trino.sql("""
                MERGE INTO r.t USING (VALUES (2, 'B'), (3, 'c')) AS u (id, name) ON t.id = u.id
                WHEN MATCHED THEN UPDATE SET name = u.name WHEN NOT MATCHED THEN INSERT VALUES (u.id, u.name)""");
        trino.sql("ALTER TABLE r.t ADD COLUMN score INTEGER");
        trino.sql("ALTER TABLE r.t RENAME COLUMN name TO label");
        trino.sql("INSERT INTO r.t VALUES (4, 'd', 9)");
        bothRead("SELECT id, label, coalesce(score, 0) FROM r.t", "1,a,0", "2,B,0", "3,c,0", "4,d,9");
        bothRead("SELECT * FROM r.t FOR VERSION AS OF " + first, "1,a", "2,b");
        spark.sql("DELETE FROM r.t WHERE id = 3");

        trino.sql("CREATE VIEW r.v AS SELECT label FROM r.t WHERE id > 2");
        assertThat(trino.sql("SELECT * FROM r.v")).containsExactly("d");
        trino.sql("CREATE TABLE r.copy AS SELECT id FROM r.t WHERE id < 3");
        trino.sql("CREATE OR REPLACE TABLE r.copy AS SELECT label FROM r.t WHERE id = 4");
        trino.sql("ALTER TABLE r.copy RENAME TO r.renamed");
        bothRead("SELECT * FROM r.renamed", "d");

        ObjectStore files = filesOf("r", "t");
        trino.sql("DROP VIEW r.v");
        trino.sql("DROP TABLE r.t");
        trino.sql("DROP TABLE r.renamed");
        trino.sql("DROP SCHEMA r");
        assertThat(files.list("")).isNotEmpty();
        server.purge("r.t");
        assertThat(files.list("")).isEmpty();
        assertThat(spark.sql("SHOW NAMESPACES")).doesNotContain("r");
    }

    @Test
    void sparkReadsDeletionVectorsFromAPlanMadeByTheServer() {
        spark.sql("CREATE NAMESPACE p");
        spark.sql(
                "CREATE TABLE p.t (id BIGINT) USING iceberg TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')");
        spark.sql("INSERT INTO p.t SELECT * FROM range(100)");
        spark.sql("DELETE FROM p.t WHERE id % 10 != 0");
        var settings = new HashMap<>(Iceberg.settings(server));
        settings.putAll(Map.of("type", "rest", "scan-planning-mode", "server"));
        settings.forEach((name, value) -> spark.sql("SET `spark.sql.catalog.planned.%s`=`%s`".formatted(name, value)));
        spark.sql("SET spark.sql.catalog.planned=org.apache.iceberg.spark.SparkCatalog");
        assertThat(spark.sql("SELECT id FROM planned.p.t WHERE id > 65")).containsExactlyInAnyOrder("70", "80", "90");
    }

    @Test
    void trinoQueriesAnExportedLanceVersion() {
        Sandbox sandbox = Sandbox.create(server);
        Exported.make(sandbox);
        Exported.check(trino, sandbox.id("exported"));
    }

    @Test
    void bothReadAnExportThatFollowsItsSource() {
        Sandbox sandbox = Sandbox.create(server);
        var sql = new SqlCaller(sandbox);
        sql.run("CREATE TABLE source AS FROM (VALUES (1, 'a'), (2, 'b'), (3, 'c')) v(id, name)");
        Exported.export(sandbox, "source", Map.of("to", sandbox.id("copy"), "auto_refresh", true));
        sql.run("UPDATE source SET name = 'B' WHERE id = 2");
        sql.run("DELETE FROM source WHERE id = 3");
        sql.run("INSERT INTO source VALUES (4, 'd')");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> sql.rows("FROM copy WHERE id = 4").size() == 1);
        bothRead("SELECT id, name FROM " + sandbox.id("copy"), "1,a", "2,B", "4,d");
    }

    @Test
    void ourSqlReadsTheirViewsAsTheyDo() throws IOException {
        ViewCases.createTables(spark);
        assertAll(() -> ViewCases.check(server, spark, "spark"), () -> ViewCases.check(server, trino, "trino"));
    }

    private static void bothRead(String query, String... rows) {
        assertThat(spark.sql(query)).as("Spark").containsExactlyInAnyOrder(rows);
        assertThat(trino.sql(query)).as("Trino").containsExactlyInAnyOrder(rows);
    }

    private static ObjectStore filesOf(String namespace, String table) {
        String location = server.request()
                .get("/iceberg/v1/namespaces/" + namespace + "/tables/" + table)
                .path("metadata.location");
        assertThat(location).startsWith(ROOT.get("MONODON_STORAGE_DEFAULT_LOCATION") + "/");
        ObjectStore files = S3.shared().open(location);
        assertThat(files.list("")).isNotEmpty();
        return files;
    }
}
