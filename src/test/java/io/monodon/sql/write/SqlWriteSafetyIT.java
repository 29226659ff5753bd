package io.monodon.sql.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void aOneSidedClauseOfAMergeSeesOnlyItsSide(String format) {
        sql.run("CREATE TABLE t WITH (format = '" + format
                + "') AS FROM (VALUES (1, 10, 'a'), (2, 20, 'b')) v(id, n, mine)");
        sql.run("CREATE TABLE s AS FROM (VALUES (2, 5, 'x'), (3, 6, '7')) v(id, n, theirs)");
        for (String source : List.of("s", "s CROSS JOIN (SELECT 1 AS one) o")) {
            String merge = "MERGE INTO t USING " + source + " ON t.id = s.id WHEN ";
            sql.refuses(merge + "NOT MATCHED THEN INSERT (mine) VALUES (mine)", 400, "mine");
            sql.refuses(merge + "NOT MATCHED AND t.n IS NULL THEN INSERT (id) VALUES (1)", 400, "not found");
            sql.refuses(merge + "NOT MATCHED BY SOURCE THEN UPDATE SET mine = theirs", 400, "theirs");
            sql.refuses(merge + "MATCHED THEN UPDATE SET n = n + 1", 400, "Ambiguous");
        }
        // The cast would fail for the row that is matched.
        assertThat(sql.change("""
                MERGE INTO t USING s ON t.id = s.id
                WHEN NOT MATCHED AND n > 0 THEN INSERT VALUES (id, n + theirs::INT + s._rowid, to_json(s) ->> 'theirs')
                WHEN NOT MATCHED BY SOURCE AND n > 0 THEN UPDATE SET n = (SELECT n + id), mine = to_json(t) ->> 'mine'
                WHEN MATCHED THEN UPDATE SET n = t.n + s.n""")).isEqualTo(3);
        assertThat(sql.rows("FROM t ORDER BY id")).containsExactly("1 11 a", "2 25 b", "3 14 7");
        sql.run(
                "MERGE INTO t USING s JOIN range(9) r(i) ON i = n ON t.id = i WHEN NOT MATCHED THEN INSERT VALUES (i, s.n, theirs)");
        assertThat(sql.rows("FROM t WHERE id > 3 ORDER BY id")).containsExactly("5 5 x", "6 6 7");
    }

    @Test
    void aColumnMayHaveItsTablesFullName() {
        Sandbox other = Sandbox.create(sandbox.server());
        Object[] names = {sandbox.id("t"), other.id("t"), other.id("s")};
        Stream.of(
                        "CREATE TABLE %1$s AS SELECT i AS id, 0 AS n FROM range(4) r(i)",
                        "CREATE TABLE %2$s AS SELECT i AS id, i * 10 AS n FROM range(2, 5) r(i)",
                        "CREATE TABLE %3$s AS SELECT i AS id FROM range(1, 6) r(i)",
                        "UPDATE %1$s SET n = t.n + 1 WHERE %1$s.id = 1",
                        "UPDATE %1$s SET n = (SELECT %2$s.n FROM %2$s WHERE %2$s.id = %1$s.id) WHERE %1$s.id = 2",
                        "DELETE FROM %1$s USING %2$s WHERE %1$s.id = %2$s.id AND %2$s.n = 30",
                        "MERGE INTO %1$s USING %2$s ON %1$s.id = %2$s.id WHEN NOT MATCHED AND %2$s.id = 4 THEN INSERT VALUES (%2$s.id, n)"
                                + " WHEN NOT MATCHED BY SOURCE THEN UPDATE SET n = %1$s.n + 100",
                        "MERGE INTO %1$s USING %3$s ON %1$s.id = %3$s.id WHEN NOT MATCHED AND %3$s.id = 5 THEN INSERT VALUES (s.id, 0)"
                                + " WHEN NOT MATCHED BY SOURCE AND %1$s.n > 0 THEN DELETE")
                .forEach(statement -> sql.run(statement.formatted(names)));
        assertThat(sql.rows("FROM t ORDER BY id")).containsExactly("1 101", "2 20", "4 40", "5 0");
    }

    @Test
    void auditsEachTableOfAWrite() {
        sql.run("CREATE TABLE s AS SELECT 1 AS id");
        sql.run("CREATE TABLE t WITH (format = 'iceberg') AS FROM s");
        Principal writer =
                Principal.create(sandbox.server()).with(sandbox.id("s"), "read").with(sandbox.id("t"), "write");
        var caller = new SqlCaller(sandbox, writer::request);
        caller.run("INSERT INTO t SELECT id FROM s WHERE ? <> ''", "a secret");
        caller.refuses("DELETE FROM s", 403, "WRITE");
        caller.refuses("DROP TABLE t", 403, "MANAGE");
        JsonNode events = sandbox.server()
                .request()
                .get("/api/v1/audit?caller=" + writer.subject())
                .as(JsonNode.class);
        assertThat(events.toString()).doesNotContain("a secret");
        assertThat(events.path("items"))
                .map(event -> Stream.of("action", "object", "allowed", "detail", "status")
                        .map(field -> event.path(field).asText().replace(sandbox.name() + ".", ""))
                        .collect(Collectors.joining(" ")))
                .containsExactlyInAnyOrder(
                        "read s true POST /api/v1/sql 200",
                        "write t true POST /api/v1/sql 200",
                        "write s false POST /api/v1/sql 403",
                        "drop t false POST /api/v1/sql 403");
    }

    @Test
    void leavesNothingUseless() {
        sql.run("CREATE TABLE t AS SELECT 'x' AS s");
        sql.refuses("CREATE MATERIALIZED VIEW v AS SELECT s::INT AS n FROM t", 400, "'x'");
        sql.refuses("FROM v", 404, "");
        assertThat(sandbox.server()
                        .request()
                        .get("/api/v1/dropped?within=" + sandbox.name())
                        .<List<?>>path("items"))
                .isEmpty();

        sql.run("CREATE VIEW v AS FROM t");
        sql.run("CREATE VIEW w AS FROM v");
        sql.refuses("CREATE OR REPLACE VIEW v AS FROM w", 400, "from itself");
        assertThat(sql.rows("FROM w")).containsExactly("x");

        for (String value : List.of("NULL", "[]", "{a: NULL}")) {
            sql.refuses("CREATE TABLE u AS SELECT " + value + " AS vague", 400, "'vague' has a NULL or an empty list");
        }
        sql.refuses("CREATE MATERIALIZED VIEW u AS SELECT NULL AS vague FROM t", 400, "cast it");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void storesATimeAtTheEndOfItsRangeOrRefusesIt(String format) {
        String create = "CREATE OR REPLACE TABLE t WITH (format = '" + format + "') AS SELECT %s AS edge";
        sql.refuses(create.formatted("TIME '24:00:00'"), 400, "24:00:00");
        sql.refuses(create.formatted("[TIME '24:00:00']"), 400, "24:00:00");
        for (String value : List.of(
                "TIME '23:59:59.999999'", "DATE 'infinity'", "TIMESTAMP 'infinity'", "TIMESTAMPTZ '-infinity'")) {
            sql.run(create.formatted(value));
            assertThat(sql.rows("SELECT edge = " + value + " FROM t")).as(value).containsExactly("true");
        }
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
