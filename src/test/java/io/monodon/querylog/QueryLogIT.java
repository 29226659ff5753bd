package io.monodon.querylog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import io.restassured.specification.RequestSpecification;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryLogIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final Principal reader = Principal.create(server).with(sandbox.name(), "write");
    private final SqlCaller sql = new SqlCaller(sandbox, reader::request);

    private List<JsonNode> log(RequestSpecification caller, String query) {
        JsonNode page = caller.get("/api/v1/queries?" + query).as(JsonNode.class);
        OpenApi.read(Path.of("openapi/admin-usage.yaml")).checkReply("GET", "/api/v1/queries", 200, page);
        return page.path("items").valueStream().toList();
    }

    /// A long reply can reach its client before the query has been logged.
    private void assertLog(Function<JsonNode, String> brief, String... expected) {
        await().pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat(log(server.request(), "caller=" + reader.subject()))
                        .map(brief)
                        .containsExactlyInAnyOrder(expected));
    }

    private static String fields(JsonNode entry, String... fields) {
        return Stream.of(fields).map(field -> entry.path(field).asText()).collect(Collectors.joining(" "));
    }

    private void search(Map<String, ?> body) {
        Sandbox.post(reader.request(), "/api/v1/tables/" + sandbox.id("t") + "/search", body)
                .then()
                .statusCode(200);
    }

    @Test
    void addsUpTheQueriesOfEachInterfaceWithoutTheirValues() {
        sandbox.createLance("t");
        for (String text : List.of("row 1", "row 2", "secret")) {
            sandbox.lance(
                            reader.request(),
                            "t",
                            "query",
                            Map.of("k", 5, "vector", Map.of(), "filter", "text = '" + text + "'"))
                    .then()
                    .statusCode(200);
        }
        sandbox.lance(reader.request(), "t", "count_rows", Map.of("predicate", "text = secret"))
                .then()
                .statusCode(404);
        search(Map.of("filter", "id IN (0, 1)", "columns", List.of("id")));
        sql.run("FROM t WHERE text <> ? /* secret */", "secret");
        sql.run("DELETE FROM t WHERE text = 'row 0'");
        assertLog(
                entry -> fields(entry, "api", "kind", "outcome", "count", "rows", "text"),
                "lance filter ok 3 2 SELECT * WHERE text = ? LIMIT ?",
                "lance count column_not_found 1 0 ",
                "search filter ok 1 2 SELECT id WHERE id IN (?, ...) LIMIT ?",
                "sql select ok 1 3 FROM t WHERE text <> ?",
                "sql write ok 1 1 DELETE FROM t WHERE text = ?");
        Map.of("slowest", "max_ms", "costliest", "total_ms", "largest", "bytes")
                .forEach((order, field) -> assertThat(
                                log(server.request(), "within=" + sandbox.id("t") + "&order=" + order))
                        .hasSize(5)
                        .allMatch(entry -> entry.at("/tables/0").asText().equals(sandbox.id("t")))
                        .map(entry -> entry.path(field).asDouble())
                        .isSortedAccordingTo(Comparator.reverseOrder())
                        .first()
                        .matches(most -> most > 0));
        assertThat(log(server.request(), "since=" + Instant.now().plusSeconds(120)))
                .isEmpty();
    }

    @Test
    void showsAManagerOnlyTheQueriesThatStayWithinTheirTables() {
        Stream.of("t", "other").forEach(sandbox::createLance);
        sql.run("FROM t");
        sql.run("FROM t JOIN other USING (id)");
        assertLog(entry -> fields(entry, "text"), "FROM t", "FROM t JOIN other USING (id)");
        Principal manager = Principal.create(server).with(sandbox.id("t"), "manage");
        String within = "within=" + sandbox.id("t");
        assertThat(log(manager.request(), within))
                .map(entry -> fields(entry, "text"))
                .containsExactly("FROM t");
        assertThat(log(server.request(), within)).hasSize(2);
        manager.request().get("/api/v1/queries").then().statusCode(403);

        // A table that takes the name does not take its past.
        sql.refuses("DROP TABLE t", 403, "MANAGE");
        new SqlCaller(sandbox).run("DROP TABLE t");
        sandbox.createLance("t");
        assertThat(log(server.request(), within)).isEmpty();
    }

    @Test
    void offersAnIndexUntilItIsBuilt() {
        new SqlCaller(sandbox)
                .run(
                        "CREATE TABLE t AS SELECT range AS id, 'row ' || range AS text, [range, 1]::FLOAT[2] AS v FROM range(10000)");
        search(Map.of("filter", "text LIKE '%w 12%' AND id <> 4"));
        search(Map.of("filter", "id = 4 OR id + 1 = 9"));
        search(Map.of("vector", Map.of("values", List.of(1, 2))));
        sql.run("SELECT text FROM t WHERE id = 5");
        sql.run("SELECT id FROM t ORDER BY distance(v, [1, 2]) LIMIT 3");
        Function<JsonNode, String> advice = entry -> fields(entry, "api", "kind")
                + entry.path("suggested_indexes")
                        .valueStream()
                        .map(index -> " " + fields(index, "column", "index_type"))
                        .collect(Collectors.joining());
        assertLog(
                advice,
                "search filter text NGRAM",
                "search filter",
                "search vector v IVF_SQ",
                "sql select id BTREE",
                "sql select v IVF_SQ");
        sandbox.lance(server.request(), "t", "create_index", Map.of("column", "id", "index_type", "BITMAP"))
                .then()
                .statusCode(200);
        assertLog(
                advice,
                "search filter text NGRAM",
                "search filter",
                "search vector v IVF_SQ",
                "sql select",
                "sql select v IVF_SQ");
    }
}
