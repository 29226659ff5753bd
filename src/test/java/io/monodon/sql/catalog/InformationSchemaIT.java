package io.monodon.sql.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class InformationSchemaIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final SqlCaller admin = new SqlCaller(sandbox);

    private SqlCaller with(String id, String privilege) {
        return new SqlCaller(sandbox, Principal.create(server).with(id, privilege)::request);
    }

    @Test
    void listsEachKind() {
        sandbox.createLance("lance");
        sandbox.createIceberg("ice");
        admin.run("CREATE VIEW plain AS SELECT id FROM ice");
        admin.run("CREATE MATERIALIZED VIEW kept AS SELECT id FROM lance");
        admin.run("CREATE SCHEMA " + sandbox.id("\"a.b\""));
        sandbox.lance(server.request(), "declared", "declare", Map.of()).then().statusCode(200);
        SqlCaller sql = with(sandbox.name(), "describe");

        assertThat(sql.rows("SELECT schema_name FROM INFORMATION_SCHEMA.SCHEMATA"))
                .containsExactly("$", sandbox.name(), sandbox.id("`a.b`"));
        assertThat(sql.rows("SELECT table_name, table_type, table_format FROM information_schema.tables"))
                .containsExactly(
                        "declared BASE TABLE lance",
                        "ice BASE TABLE iceberg",
                        "kept MATERIALIZED VIEW lance",
                        "lance BASE TABLE lance",
                        "plain VIEW iceberg");
        assertThat(sql.rows("SELECT table_name, view_definition FROM information_schema.views"))
                .containsExactly("plain SELECT id FROM ice");
        assertThat(
                        sql.rows(
                                "SELECT table_name, ordinal_position, data_type FROM information_schema.columns WHERE column_name = 'id' AND table_name <> 'kept' AND table_name NOT LIKE 'l%'"))
                .containsExactly("ice 1 BIGINT", "plain 1 BIGINT");
        assertThat(sql.rows("SELECT count(*) FROM information_schema.tables")).containsExactly("5");
        assertThat(sql.rows("SHOW TABLES")).containsExactly("declared", "ice", "kept", "lance", "plain");
        assertThat(sql.rows("SHOW TABLES FROM " + sandbox.name() + " LIKE '%e' LIMIT 1 FROM 'ice'"))
                .containsExactly("lance");
        assertThat(sql.rows("SHOW VIEWS")).containsExactly("plain");
        assertThat(sql.rows("SHOW MATERIALIZED VIEWS")).containsExactly("kept");
        assertThat(sql.rows("SHOW DATABASES")).containsExactly(sandbox.name());
        assertThat(sql.rows("SHOW SCHEMAS IN " + sandbox.name())).containsExactly("a.b");
        assertThat(sql.rows("DESCRIBE ice")).containsExactly("id BIGINT NO null null null");
        assertThat(sql.rows("DESCRIBE MATERIALIZED VIEW kept")).containsExactly("kept SELECT * FROM undisclosed");
        assertThat(admin.rows("DESCRIBE MATERIALIZED VIEW kept").getFirst()).contains("FROM lance");
        sql.refuses("DESCRIBE SELECT * FROM ice", 403, "READ");
        sql.refuses("DESCRIBE absent", 404, "does not exist");
        sql.refuses("SHOW TABLES FROM " + sandbox.id("absent"), 404, "does not exist");
        sql.refuses("SHOW TABLES FROM absent", 403, "DESCRIBE");
        sql.refuses("SHOW ALL TABLES", 400, "SHOW lists");
    }

    @Test
    void aFilterFindsWhatTheWholeListingHasAndNothingHidden() {
        List.of("a", "ab", "b", "hidden").forEach(sandbox::createLance);
        Principal caller = Principal.create(server);
        List.of("a", "ab", "b").forEach(table -> caller.with(sandbox.id(table), "describe"));
        var sql = new SqlCaller(sandbox, caller::request);
        List<String> terms = List.of(
                "table_name = 'a'",
                "table_name = 'hidden'",
                "table_name IN ('b', 'hidden', 'ab', '')",
                "table_name LIKE 'a%'",
                "table_name > 'a'",
                "table_schema = '" + sandbox.name() + "'",
                "table_schema IN ('$', '`', 'absent')",
                "table_schema LIKE 'n%'",
                "table_catalog IS NULL");
        var random = new Random(22);
        for (int i = 0; i < 25; i++) {
            String filter = terms.get(i % terms.size())
                    + (random.nextInt(3) == 0 ? " OR " : " AND ")
                    + terms.get(random.nextInt(terms.size()));
            assertThat(sql.rows("SELECT table_name FROM information_schema.tables WHERE " + filter))
                    .as(filter)
                    .isEqualTo(sql.rows("SELECT table_name FROM (VALUES ('a'), ('ab'), ('b')) t(table_name), (SELECT '"
                            + sandbox.name() + "' AS table_schema, NULL AS table_catalog) WHERE " + filter
                            + " ORDER BY 1"));
        }
        assertThat(sql.rows("SHOW TABLES")).containsExactly("a", "ab", "b");
        sql.refuses("DESCRIBE hidden", 403, "DESCRIBE");
        sql.refuses("DESCRIBE absent", 403, "DESCRIBE");
    }

    @Test
    void namesTypesAsQueriesSeeThem() {
        admin.run("""
                CREATE TABLE t AS SELECT true AS a, 1::UTINYINT AS b, 1 AS c, 1.5 AS d, 1::FLOAT AS e, 'x' AS f, 'x'::BLOB AS g,
                  current_date AS h, TIME '01:00' AS i, now() AS j, TIMESTAMP_NS '2020-01-01' AS k, TIMESTAMP_S '2020-01-01' AS l,
                  INTERVAL 1 DAY AS m, [1, 2]::FLOAT[2] AS n, ['x'] AS o, {'A b': 1} AS p""");
        Function<String, List<String>> types = query -> admin.run(query)
                .path("rows")
                .valueStream()
                .map(row -> row.path("column_type").asText())
                .toList();
        assertThat(types.apply("DESCRIBE t")).hasSize(16).isEqualTo(types.apply("DESCRIBE FROM t"));
    }
}
