package io.monodon.sql.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.api.lance.Remote;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Statements that could lose rows or store wrong ones.
class SqlWriteSafetyIT {
    private final Sandbox sandbox = Sandbox.create(Server.shared());
    private final SqlCaller sql = new SqlCaller(sandbox);

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void replacingATableFromItselfKeepsAConcurrentInsert(String format) throws InterruptedException {
        sql.run("CREATE TABLE t WITH (format = '" + format + "') AS SELECT 1 AS id");
        var replacing = CompletableFuture.runAsync(() -> sql.run(
                "CREATE OR REPLACE TABLE t AS SELECT DISTINCT id FROM t WHERE sleep_ms(if(id = 1, 2000, 0)) IS NULL"));
        Thread.sleep(500);
        sql.run("INSERT INTO t VALUES (2)");
        replacing.join();
        assertThat(sql.rows("FROM t ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void aMaterializedViewHasTheRowsOfItsQuery() {
        sql.run("CREATE TABLE t AS FROM (VALUES (3, 'a.png'), (4, 'a_b')) v(id, s)");
        for (String query : List.of(
                "SELECT s FROM t WHERE substr(s, -3) = 'png'",
                "SELECT id FROM t WHERE s NOT LIKE 'a\\_b'",
                "SELECT id * 1.10 AS more FROM t",
                "SELECT * FROM t WHERE id > 3 AND s <> 'x'")) {
            sql.run("CREATE MATERIALIZED VIEW v AS " + query);
            assertThat(sql.rows("FROM v")).as(query).isNotEmpty().containsExactlyInAnyOrderElementsOf(sql.rows(query));
            sql.run("DROP MATERIALIZED VIEW v");
        }
    }

    @Test
    void aViewKeepsItsColumnsAndCanBeReplacedByOneWithTheSame() {
        sql.run("CREATE TABLE t AS SELECT 1 AS id, 'Ann' AS name, 'Paris' AS city");
        sql.run("CREATE VIEW v(who, place) AS SELECT * EXCLUDE (id) FROM t");
        sql.run("CREATE OR REPLACE TABLE t AS SELECT id, city, name, 5 AS extra FROM t");
        assertThat(sql.rows("FROM v")).containsExactly("Ann Paris");

        sql.run("CREATE OR REPLACE VIEW v(who, place) AS SELECT city, name FROM t");
        assertThat(sql.rows("FROM v")).containsExactly("Paris Ann");
    }

    @Test
    void refusesWhatWouldChangeOtherRowsThanItSays() {
        sql.run("CREATE TABLE t AS FROM range(3) r(id)");
        sql.refuses("UPDATE t SET id = unnest([1, 2])", 400, "only in a subquery");
        sql.refuses("UPDATE t SET id = row_number() OVER ()", 400, "only in a subquery");
        assertThat(sql.change("UPDATE t SET id = (SELECT max(n) FROM (SELECT unnest([7, 8]) AS n)) WHERE id = 1"))
                .isEqualTo(1);

        new Remote(sandbox.server(), sandbox.name())
                .run("await db.createTable('cased', [{ a: 1, A: 10 }]); return null;");
        sql.refuses("UPDATE cased SET \"A\" = \"A\" + 1", 400, "'a' and 'A' apart");
        sql.refuses("CREATE TABLE fine (t TIMESTAMP_NS) WITH (format = 'iceberg')", 400, "nanoseconds");
    }
}
