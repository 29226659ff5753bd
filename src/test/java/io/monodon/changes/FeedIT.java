package io.monodon.changes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.derive.diff.Replay;
import io.monodon.maintenance.IcebergRows;
import io.monodon.model.Body;
import io.monodon.sql.SqlClient;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Ids;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedIT {
    private static final TypeReference<List<Map<String, Object>>> ROWS = new TypeReference<>() {};

    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final Changed table = new Changed(sandbox, "t");

    private Table createIceberg(int format) {
        return Iceberg.connect(server)
                .buildTable(
                        sandbox.identifier("t"),
                        new org.apache.iceberg.Schema(
                                Types.NestedField.required(1, "id", Types.LongType.get()),
                                Types.NestedField.optional(2, "text", Types.StringType.get())))
                .withProperty("format-version", "" + format)
                .create();
    }

    /// Makes a table with the ids 0 to 2.
    private void create(String format) {
        if (format.equals("lance")) {
            sandbox.createLance("t");
        } else {
            Iceberg.append(createIceberg(3), List.of(List.of(0L, "row 0"), List.of(1L, "row 1"), List.of(2L, "row 2")));
        }
    }

    private Response move(RequestSpecification caller, String consumer, Map<String, ?> body) {
        return caller.contentType("application/json").body(body).put(table.route("consumers/" + consumer));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void givesEachKindOfChangeAsPagesArrowAndSql(String format) {
        create(format);
        String first = table.head();
        table.sql("DELETE FROM t WHERE id = 0");
        table.sql("UPDATE t SET text = 'new' WHERE id = 1");
        table.sql("INSERT INTO t VALUES (3, 'row 3')");
        table.compact();
        String all = "0,row 0,delete;1,row 1,update_before;1,new,update_after;3,row 3,insert";
        assertThat(table.feed(Map.of("from", first))).isEqualTo(all);
        assertThat(table.sql("FROM changes(t, ?)", first)).isEqualTo(all);
        assertThat(table.sql("SELECT count(*) FROM changes('t', ?, 'main') c WHERE c.text = 'new'", first))
                .isEqualTo("1");
        String id = format.equals("lance") ? "_rowid" : "_row_id";
        assertThat(table.sql("SELECT _change_type, " + id + " FROM changes(t, " + first + ") WHERE id = 1"))
                .isEqualTo("update_before,1;update_after,1");
        assertThat(table.feed(Map.of("from", first, "columns", List.of(id, "id"))))
                .matches("0,0,delete;\\d+,3,insert");
        assertThat(table.feed(Map.of("from", first, "filter", "text = 'new'"))).isEqualTo("1,new,insert");
        assertThat(table.feed(Map.of("from", first, "filter", "text = 'row 1'")))
                .isEqualTo("1,row 1,delete");
        assertThat(table.feed(Map.of("from", 0, "to", first, "columns", List.of("id"))))
                .isEqualTo("0,insert;1,insert;2,insert");

        Response arrow =
                Sandbox.post(server.request().accept(Ipc.STREAM_TYPE), table.route("changes"), Map.of("from", first));
        assertThat(arrow.header("x-monodon-to")).isEqualTo(table.head());
        assertThat(Ids.parse(arrow.asByteArray()))
                .map(row -> row.getLast().toString())
                .containsExactly("delete", "update_before", "update_after", "insert");

        JsonNode diff = table.post("diff", Map.of("from", first));
        assertThat(diff.path("counts")).hasToString("{\"inserted\":1,\"updated\":1,\"deleted\":1}");
        assertThat(diff.path("samples")).hasSize(4);

        // A page never parts an update, and a later commit does not move the pages.
        JsonNode page = table.post("changes", Map.of("from", first, "limit", 2));
        assertThat(page.path("rows")).hasSize(1);
        table.sql("DELETE FROM t");
        String next = page.path("next").asText();
        assertThat(table.feed(Map.of("from", first, "after", next))).isEqualTo(all.substring(all.indexOf(';') + 1));
        assertThat(table.send("changes", Map.of("after", next, "filter", "id = 1"))
                        .asString())
                .contains("first page");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void aConsumerHoldsItsPositionForABoundedTimeAndNotAgainstErase(String format) {
        create(format);
        String first = table.head();
        Principal reader = Principal.create(server).with(sandbox.name(), "read");
        move(reader.request(), "sink", Map.of("position", "main")).then().statusCode(200);
        table.sql("INSERT INTO t VALUES (3, 'row 3')");
        String second = table.head();
        table.sql("INSERT INTO t VALUES (4, 'row 4')");
        table.expire();
        assertThat(table.feed(Map.of("consumer", "sink"))).contains("3,row 3,insert", "4,row 4,insert");

        Principal other = Principal.create(server).with(sandbox.name(), "write");
        move(other.request(), "sink", Map.of("position", "main")).then().statusCode(403);
        other.request().delete(table.route("consumers/sink")).then().statusCode(403);
        move(reader.request(), "sink", Map.of("position", second, "hold_for", "P31D"))
                .then()
                .statusCode(400);

        move(reader.request(), "sink", Map.of("position", second)).then().statusCode(200);
        table.expire();
        assertThat(table.feed(Map.of("consumer", "sink"))).isEqualTo("4,row 4,insert");
        Response expired = table.send("changes", Map.of("from", first));
        assertThat(expired.statusCode()).isEqualTo(404);
        assertThat(expired.asString()).contains("has expired");

        move(reader.request(), "sink", Map.of("position", second, "hold_for", "PT0S"))
                .then()
                .statusCode(200);
        table.expire();
        table.send("changes", Map.of("consumer", "sink")).then().statusCode(404);

        move(reader.request(), "sink", Map.of("position", "main", "hold_for", "P7D"))
                .then()
                .statusCode(200);
        table.run("erase", Map.of("filter", "id = 1"));
        assertThat(table.send("changes", Map.of("consumer", "sink")).asString()).contains("has expired");
        reader.request().delete(table.route("consumers/sink")).then().statusCode(204);
        assertThat(server.request().get(table.route("consumers")).<List<?>>path("items"))
                .isEmpty();
    }

    @Test
    void namesVersionsByTagBranchAndReleaseAndRefusesWhatIsUnclear() {
        create("lance");
        Sandbox.post(
                        server.request(),
                        "/api/v1/releases",
                        Map.of("name", sandbox.name(), "tables", List.of(Map.of("id", sandbox.id("t")))))
                .then()
                .statusCode(200);
        new Remote(server, sandbox.name()).run("""
                const table = await db.openTable("t");
                const dev = await (await table.branches()).create("dev");
                await dev.delete("id = 1");
                await dev.alterColumns([{ path: "text", rename: "body" }]);
                await (await table.branches()).create("both");
                await (await table.tags()).create("both", 1);
                """);
        for (Object from :
                List.of(1, "main", sandbox.name(), Map.of("release", sandbox.name()), Map.of("tag", "both"))) {
            assertThat(table.feed(Map.of("from", from, "to", "dev"))).isEqualTo("1,row 1,delete");
        }
        JsonNode onBranch = table.post("diff", Map.of("from", "dev@2"));
        assertThat(onBranch.path("to").asText()).isEqualTo("dev@3");
        assertThat(onBranch.at("/schema_changes/0/change").asText()).isEqualTo("renamed");
        Map.of(
                        Map.of("from", "both"), "both a tag and a branch",
                        Map.of("from", "none"), "no tag or branch",
                        Map.of("from", 1.5), "must be a version",
                        Map.of("from", 1, "consumer", "c"), "either",
                        Map.of("from", 1, "after", "x"), "the page before",
                        Map.of("from", 1, "limit", 100_001), "from 2 to",
                        Map.of("from", 1, "columns", List.of("nothing")), "no column 'nothing'")
                .forEach((body, message) -> assertThat(
                                table.send("changes", body).<String>path("error"))
                        .contains(message));
        SqlClient sql = SqlClient.admin(sandbox);
        assertThat(sql.error(400, "FROM changes(t)")).contains("one or two versions");
        sql.error(400, "CREATE MATERIALIZED VIEW v AS SELECT id, count(*) AS n FROM changes(t, 1) GROUP BY id");
        new SqlClient(Principal.create(server).with(sandbox.name(), "describe")::request, sandbox.name())
                .error(403, "FROM changes(t, 1)");
    }

    private List<Map<String, Object>> rowsOf(JsonNode reply) {
        return Body.JSON.convertValue(reply.path("rows"), ROWS);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void replaysASeededIcebergHistory(int format) throws IOException {
        Table iceberg = createIceberg(format);
        var random = new Random(Long.getLong("seed", 1) + format);
        var kinds = new ArrayList<>(List.of(0, 1, 2, 3, 4, 5, 6, 3, 2, 0));
        Collections.shuffle(kinds, random);
        kinds.addAll(0, List.of(0, 0));
        var states = new LinkedHashMap<String, List<Map<String, Object>>>();
        for (int step = 0; step < kinds.size(); step++) {
            String some = "id % 4 = " + random.nextInt(4);
            iceberg.refresh();
            switch (kinds.get(step)) {
                case 0 ->
                    table.sql("INSERT INTO t (id, text) SELECT range, 'row' FROM range(%d, %d)"
                            .formatted(step * 5, step * 5 + 12));
                case 1 -> table.sql("DELETE FROM t WHERE " + some);
                case 2 -> table.sql("UPDATE t SET text = 'v%d' WHERE %s".formatted(step, some));
                case 3 -> table.compact();
                case 4 -> new IcebergRows(iceberg).deleteById(random.nextInt(12));
                case 5 ->
                    iceberg.manageSnapshots()
                            .setCurrentSnapshot(iceberg.currentSnapshot().parentId())
                            .commit();
                default -> {
                    iceberg.updateSchema()
                            .addColumn("extra", Types.IntegerType.get())
                            .commit();
                    table.sql("UPDATE t SET extra = id WHERE " + some);
                }
            }
            String head = table.head();
            states.put(
                    head,
                    rowsOf(SqlClient.admin(sandbox)
                            .send("FROM t AT (VERSION => " + head + ")")
                            .as(JsonNode.class)));
        }
        List<String> versions = List.copyOf(states.keySet());
        for (int pair = 0; pair < 15; pair++) {
            String from = versions.get(random.nextInt(versions.size()));
            String to = versions.get(random.nextInt(versions.size()));
            JsonNode feed = table.post("changes", Map.of("from", from, "to", to));
            var before = new ArrayList<Map<String, Object>>();
            for (Map<String, Object> row : states.get(from)) {
                var shaped = new HashMap<String, Object>();
                states.get(to).getFirst().keySet().forEach(name -> shaped.put(name, row.get(name)));
                before.add(shaped);
            }
            assertThat(Replay.apply(before, rowsOf(feed))).isEqualTo(Replay.counted(states.get(to)));
        }
    }

    @Test
    void readsNoFileThatIcebergHasOnlyCompacted() throws IOException {
        Table iceberg = createIceberg(2);
        table.sql("INSERT INTO t SELECT range, 'row' FROM range(0, 15000)");
        table.sql("INSERT INTO t SELECT range, 'row' FROM range(15000, 30000)");
        String from = table.head();
        table.sql("INSERT INTO t VALUES (-1, 'before')");
        table.compact();
        iceberg.refresh();
        List<FileScanTask> compacted = new IcebergRows(iceberg).files();
        assertThat(compacted).hasSize(1);
        table.sql("INSERT INTO t VALUES (-2, 'after')");
        iceberg.io().deleteFile(compacted.getFirst().file().location());
        assertThat(table.feed(Map.of("from", from)).split(";"))
                .containsExactlyInAnyOrder("-1,before,insert", "-2,after,insert");
    }
}
