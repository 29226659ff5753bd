package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.lessThan;

import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Backfills and view refreshes on executors, in the session of [SparkLanceIT].
abstract class SparkDerivedCases {
    private final Spark spark;
    private final Sandbox sandbox;
    private final Server server;

    SparkDerivedCases(Spark spark, Sandbox sandbox) {
        this.spark = spark;
        this.sandbox = sandbox;
        server = sandbox.server();
    }

    @Test
    void fillsComputedColumnsThatTheServerWasToldToLeave() {
        spark.sql(
                "CREATE TABLE t AS SELECT id, if(id = 77, 'a blue whale', string(id)) AS text FROM range(0, 90, 1, 3)");
        setAutoBackfill(false);
        sandbox.lance(
                        server.request(),
                        "t",
                        "add_columns",
                        Map.of(
                                "new_columns",
                                List.of(
                                        Map.of("name", "number", "computed", "CAST(text AS int)"),
                                        Map.of("name", "vector", "computed", "embed(text, 'minilm')"))))
                .then()
                .statusCode(200);

        assertThat(call("backfill", "t")).endsWith(",179,1,0");
        assertThat(spark.sql("SELECT count(vector), count_if(number = id) FROM t"))
                .containsExactly("90,89");
        assertThat(nearest("t", "large sea mammal")).isEqualTo(77);
        assertThat(get("tables/%s/errors", "t").<List<String>>path("items.column"))
                .containsExactly("number");
        assertThat(get("jobs?entry=%s", "t").<List<Integer>>path("items.result.rows_assigned"))
                .containsExactly(179);

        spark.sql("INSERT INTO t VALUES (90, '90', NULL, NULL)");
        setAutoBackfill(true);
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() ->
                        assertThat(spark.sql("SELECT count(vector) FROM t")).containsExactly("91"));
    }

    @Test
    void refreshesAViewOfIcebergThroughRowLevelDeletes() {
        String source = "monodon." + sandbox.id("source");
        spark.sql("CREATE TABLE " + source + " USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"
                + " AS SELECT id, if(id = 550, 'a blue whale', string(id)) AS text FROM range(0, 600, 1, 1)");
        createView(sandbox, server.request(), "SELECT id, embed(text, 'minilm') AS vector FROM %s WHERE id %% 10 = 0");

        assertThat(call("refresh_view", "v")).isEqualTo("2,60,0,0," + snapshotOf(source));
        assertThat(spark.sql("EXPLAIN SELECT * FROM v").getFirst()).contains("fragments=2");
        assertThat(nearest("v", "large sea mammal")).isEqualTo(550);

        spark.sql("DELETE FROM " + source + " WHERE id % 100 = 50");
        spark.sql("INSERT INTO " + source + " VALUES (1000, 'a grey seal')");
        assertThat(spark.sql("SELECT count(*) FROM " + source + ".delete_files"))
                .containsExactly("1");
        String snapshot = snapshotOf(source);
        assertThat(call("refresh_view", "v")).isEqualTo("3,1,6,0," + snapshot);
        assertThat(spark.sql("SELECT id FROM v"))
                .containsExactlyInAnyOrderElementsOf(spark.sql("SELECT id FROM " + source + " WHERE id % 10 = 0"));
        assertThat(nearest("v", "large sea mammal")).isEqualTo(1000);
        assertThat(get("materialized-views/%s", "v").<Map<String, Object>>path("refreshed"))
                .containsEntry("version", "3")
                .containsEntry("source_version", snapshot);

        String job = Sandbox.post(
                        server.request(), "/api/v1/materialized-views/" + sandbox.id("v") + "/refresh", Map.of())
                .path("id");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(
                                server.request().get("/api/v1/jobs/" + job).<String>path("result.mode"))
                        .isEqualTo("no_op"));
    }

    @Test
    void derivesAViewAnewWhoseRowsAreOfAnEarlierQueryAndMayNotEditIt() {
        sandbox.createLance("source");
        createView(sandbox, server.request(), "SELECT id FROM %s");
        assertThat(call("refresh_view", "v")).startsWith("2,3,");
        assertThatThrownBy(() -> spark.sql("INSERT INTO v SELECT * FROM v"))
                .hasMessageContaining("is a materialized view");

        String job = server.request()
                .contentType("application/json")
                .body(Map.of(
                        "query", "SELECT id, embed('row ' || id, 'minilm') AS vector FROM " + sandbox.id("source")))
                .put("/api/v1/materialized-views/" + sandbox.id("v"))
                .path("id");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> server.request().get("/api/v1/jobs/" + job).<String>path("state"), "done"::equals);
        sandbox.lance(server.request(), "v", "restore", Map.of("version", 2))
                .then()
                .statusCode(200);
        assertThat(call("refresh_view", "v")).startsWith("5,3,3,0,");
        assertThat(nearest("v", "row 2")).isEqualTo(2);
    }

    @Test
    void refreshesAViewOfLanceOnlyIfTheCallerAndTheOwnerMayReadIt() throws IOException {
        sandbox.createLance("source");
        Principal owner =
                Principal.create(server).with(sandbox.name(), "create").with(sandbox.id("source"), "read");
        createView(sandbox, owner.request(), "SELECT id, 6 / id AS share FROM %s");
        Principal caller = Principal.create(server).with(sandbox.id("v"), "read");
        SparkLanceIT.connect("caller", caller);
        String refresh = "CALL caller.system.refresh_view('" + sandbox.id("v") + "')";

        assertThat(spark.failure(refresh)).contains("privilege WRITE");
        caller.with(sandbox.id("v"), "write");
        assertThat(spark.failure(refresh)).contains("privilege READ");
        caller.with(sandbox.id("source"), "read");
        assertThat(spark.sql(refresh)).containsExactly("2,3,0,1,1");
        assertThat(get("tables/%s/errors", "v").<List<String>>path("items.column"))
                .containsExactly("share");

        sandbox.lance(server.request(), "source", "delete", Map.of("predicate", "id = 0"))
                .then()
                .statusCode(200);
        assertThat(spark.sql(refresh.replace(")", ", full => true)"))).containsExactly("3,2,3,0,2");
        assertThat(spark.sql("SELECT id, share FROM v")).containsExactlyInAnyOrder("1,6", "2,3");

        server.request()
                .delete(owner.grantPath(sandbox.id("source"), "read"))
                .then()
                .statusCode(lessThan(300));
        assertThat(spark.failure(refresh)).contains("privilege READ");
    }

    static void createView(Sandbox sandbox, RequestSpecification owner, String query) {
        Sandbox.post(
                        owner,
                        "/v1/materialized_view/" + sandbox.name() + "$v/create",
                        Map.of("source_query", query.formatted(sandbox.id("source"))))
                .then()
                .statusCode(201);
    }

    private void setAutoBackfill(boolean automatic) {
        server.request()
                .contentType("application/json")
                .body(Map.of("auto_backfill", automatic))
                .put("/api/v1/tables/" + sandbox.id("t") + "/backfill/settings")
                .then()
                .statusCode(200);
        assertThat(get("tables/%s/backfill/settings", "t").<Boolean>path("auto_backfill"))
                .isEqualTo(automatic);
    }

    private String call(String procedure, String table) {
        return spark.sql("CALL lance.system.%s('%s')".formatted(procedure, sandbox.id(table)))
                .getFirst();
    }

    private String snapshotOf(String table) {
        return spark.sql("SELECT snapshot_id FROM " + table + ".refs").getFirst();
    }

    private Response get(String route, String table) {
        return server.request().get("/api/v1/" + route.formatted(sandbox.id(table)));
    }

    /// The server embeds the text, so this finds the right row only if the executors have the same model.
    private int nearest(String table, String text) {
        return Sandbox.post(
                        server.request(),
                        "/api/v1/tables/" + sandbox.id(table) + "/search",
                        Map.of("vector", Map.of("text", text), "columns", List.of("id"), "limit", 1))
                .then()
                .statusCode(200)
                .extract()
                .jsonPath()
                .getInt("rows[0].id");
    }
}
