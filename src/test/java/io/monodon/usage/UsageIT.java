package io.monodon.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Ids;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import io.monodon.testing.SqlCaller;
import io.restassured.response.Response;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Usage against what is on the disk, and quotas against each way to add bytes or tables.
class UsageIT {
    private static final OpenApi API = OpenApi.read(Path.of("openapi/admin-usage.yaml"));
    private static final String NO_ROOM = "(max_bytes)";

    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final SqlCaller sql = new SqlCaller(sandbox);

    private JsonNode usage(String id, boolean fresh) {
        String path = "/api/v1/entries/" + id + "/usage";
        JsonNode usage = server.request().get(path + "?fresh=" + fresh).as(JsonNode.class);
        API.checkReply("GET", path, 200, usage);
        return usage;
    }

    private Response put(String path, String body) {
        return server.request().body(body).put("/api/v1/entries/" + path);
    }

    private void setQuota(String namespace, String quota) {
        put(namespace + "/quota", quota).then().statusCode(204);
    }

    /// So that no file comes or goes while a test counts.
    private void stopUpkeep() {
        put(sandbox.name() + "/policy", "{\"enabled\": false}").then().statusCode(200);
    }

    private Response lance(String table, String route, Object body) {
        return sandbox.lance(server.request(), table, route, body);
    }

    private void lanceOk(String table, String route, Object body) {
        Response reply = lance(table, route, body);
        assertThat(reply.statusCode()).as(reply.asString()).isLessThan(300);
    }

    private static void assertRefused(Response reply, String limit) {
        assertThat(reply.statusCode() + " " + reply.asString())
                .startsWith("400 ")
                .contains(limit);
    }

    private static long onDisk(String location) {
        return FileUtils.sizeOfDirectory(new File(location.replaceFirst("^file:", "")));
    }

    private static List<String> holders(JsonNode usage) {
        assertThat(usage.path("held_by")
                                .valueStream()
                                .mapToLong(JsonNode::asLong)
                                .sum()
                        + usage.path("live_bytes").asLong())
                .isEqualTo(usage.path("stored_bytes").asLong());
        return usage.path("held_by")
                .propertyStream()
                .filter(part -> part.getValue().asLong() > 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    @Test
    void saysWhatKeepsEachByteOfALanceTable() throws IOException {
        stopUpkeep();
        String folder = sandbox.createLance("t");
        JsonNode first = usage(sandbox.id("t"), false);
        assertThat(holders(first)).isEmpty();
        assertThat(first.path("live_bytes").asLong()).isEqualTo(onDisk(folder));

        lanceOk("t", "tags/create", Map.of("tag", "first", "version", 1));
        lanceOk("t", "insert?mode=overwrite", Ids.upload(0, 100));
        lanceOk("t", "branches/create", Map.of("name", "dev"));
        lanceOk("t", "insert?mode=overwrite", Ids.upload(0, 200));
        lanceOk("copy", "clone", Map.of("source_location", folder));
        lanceOk("t", "insert?mode=overwrite", Ids.upload(0, 300));
        lanceOk("t", "insert?mode=overwrite", Ids.upload(0, 400));
        lanceOk("t", "delete", Map.of("predicate", "id < 50"));
        assertThat(usage(sandbox.id("t"), false).path("stored_bytes").asLong()).isGreaterThanOrEqualTo(onDisk(folder));

        long other = usage(sandbox.id("t"), true).at("/held_by/other").asLong();
        Files.write(Path.of(folder.replaceFirst("^file:", ""), "data/orphan.lance"), new byte[12_345]);
        JsonNode table = usage(sandbox.id("t"), true);
        assertThat(holders(table)).containsExactly("tags", "branches", "clones", "history", "other");
        assertThat(table.at("/held_by/tags")).isEqualTo(first.path("live_bytes"));
        assertThat(table.at("/held_by/other").asLong()).isEqualTo(other + 12_345);
        assertThat(table.path("stored_bytes").asLong()).isEqualTo(onDisk(folder));
        assertThat(table.path("rows").asLong()).isEqualTo(350);

        long all = usage(sandbox.name(), true).path("stored_bytes").asLong();
        lanceOk("t", "drop", Map.of());
        JsonNode namespace = usage(sandbox.name(), false);
        assertThat(namespace.path("stored_bytes").asLong()).isEqualTo(all);
        assertThat(namespace.at("/held_by/dropped_tables").asLong()).isEqualTo(onDisk(folder));
        assertThat(List.of(
                        namespace.path("tables").asLong(),
                        namespace.path("rows").asLong()))
                .containsExactly(1L, 200L);
        assertThat(namespace.path("largest").findValuesAsText("id"))
                .containsExactly(sandbox.id("t"), sandbox.id("copy"));
    }

    @Test
    void saysWhatKeepsEachByteOfAnIcebergTable() {
        stopUpkeep();
        Table table = sandbox.createIceberg("i");
        table.manageSnapshots()
                .createTag("first", table.currentSnapshot().snapshotId())
                .createBranch("dev")
                .commit();
        table.newAppend()
                .appendFile(Iceberg.write(table, List.of(List.of(8L))))
                .toBranch("dev")
                .commit();
        Iceberg.append(table, List.of(List.of(1L), List.of(2L), List.of(3L)));
        sql.change("DELETE FROM i WHERE id IN (2, 7)");
        JsonNode usage = usage(sandbox.id("i"), true);
        assertThat(holders(usage)).containsExactly("tags", "branches", "history");
        assertThat(usage.path("stored_bytes").asLong()).isEqualTo(onDisk(table.location()));
        assertThat(usage.path("rows").asLong()).isEqualTo(2);
    }

    @Test
    void aFullNamespaceTakesNothingMoreAndLetsEverythingGo() {
        stopUpkeep();
        Sandbox outside = Sandbox.create(server);
        String elsewhere = outside.createLance("far");
        String folder = sandbox.createLance("t");
        Table iceberg = sandbox.createIceberg("i");
        Iceberg.append(iceberg, List.of(List.of(1L), List.of(2L), List.of(3L)));
        lanceOk("t", "insert", Ids.upload(3, 10));
        String upload = lance("t", "multipart_write/create", Map.of()).path("upload_id");
        setQuota(sandbox.name(), "{\"max_bytes\": 100}");

        long before = onDisk(folder);
        for (String route : List.of(
                "insert",
                "insert?mode=overwrite",
                "create?mode=overwrite",
                "merge_insert?on=id&when_not_matched_insert_all=true",
                "insert?upload_id=" + upload)) {
            assertRefused(lance("t", route, Ids.upload(10, 20)), NO_ROOM);
        }
        assertRefused(lance("t", "update", Map.of("updates", List.of(List.of("id", "id + 1")))), NO_ROOM);
        assertRefused(
                lance("t", "add_columns", Map.of("new_columns", List.of(Map.of("name", "n", "expression", "id + 1")))),
                NO_ROOM);
        assertRefused(lance("new", "create", Ids.upload(0, 1)), NO_ROOM);
        assertRefused(lance("new", "clone", Map.of("source_location", elsewhere)), NO_ROOM);
        assertRefused(
                Sandbox.post(
                        server.request(),
                        "/api/v1/tables/" + sandbox.id("t") + "/import?name=a.arrow&mode=append",
                        Ids.upload(0, 1)),
                NO_ROOM);
        assertRefused(
                outside.lance(
                        server.request(),
                        "far",
                        "rename",
                        Map.of("new_table_name", "near", "new_namespace_id", List.of(sandbox.name()))),
                NO_ROOM);
        outside.lance(server.request(), "far", "deregister", Map.of()).then().statusCode(200);
        assertRefused(server.request().post(outside.dropped("far") + "/restore?as=" + sandbox.id("near")), NO_ROOM);
        assertRefused(lance("new", "register", Map.of("location", elsewhere)), NO_ROOM);
        for (String statement : List.of(
                "INSERT INTO t FROM t", "INSERT INTO i FROM i", "UPDATE i SET id = 0", "CREATE TABLE c AS FROM t")) {
            sql.refuses(statement, 400, NO_ROOM);
        }
        assertThatThrownBy(() -> Iceberg.append(iceberg, List.of(List.of(9L)))).hasMessageContaining(NO_ROOM);
        assertThat(onDisk(folder)).isEqualTo(before);
        assertThat(usage(sandbox.id("t"), false).path("stored_bytes").asLong()).isEqualTo(before);

        lanceOk("t", "delete", Map.of("predicate", "id = 0"));
        assertThat(sql.change("DELETE FROM t WHERE id IN (SELECT id FROM i)")).isEqualTo(4);
        assertThat(sql.change("DELETE FROM i WHERE id = 2")).isEqualTo(1);
        lanceOk("t", "drop_columns", Map.of("columns", List.of("text")));
        lanceOk("t", "rename", Map.of("new_table_name", "u"));
        lanceOk("u", "drop", Map.of());
        server.request().post(sandbox.dropped("u") + "/restore").then().statusCode(200);
        sql.run("DROP SCHEMA " + sandbox.name() + " CASCADE");
    }

    @Test
    void aQuotaTakesWhatFitsAndMoreOnceFilesAreGone() {
        stopUpkeep();
        sql.run("CREATE SCHEMA " + sandbox.id("below"));
        sandbox.createLance("t");
        lanceOk("below.big", "create", Ids.upload(0, 20_000));
        long used = usage(sandbox.name(), true).path("stored_bytes").asLong();
        setQuota(sandbox.name(), "{\"max_bytes\": %d}".formatted(used + 5000));
        for (int refused = 0; refused < 3; refused++) {
            assertRefused(lance("t", "insert", Ids.upload(0, 10_000)), NO_ROOM);
        }
        sql.refuses("CREATE TABLE large AS SELECT hash(range) AS h FROM range(10000000)", 400, NO_ROOM);
        lanceOk("t", "insert", Ids.upload(3, 4));
        lanceOk("below.big", "drop", Map.of());
        assertRefused(lance("t", "insert", Ids.upload(0, 10_000)), NO_ROOM);
        server.purge(sandbox.id("below.big"));
        lanceOk("t", "insert", Ids.upload(0, 10_000));
        assertThat(usage(sandbox.id("t"), false).at("/quotas/0/on").asText()).isEqualTo(sandbox.name());
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void aStatementEndsAtTheQuotaAndNotAtItsLastRow(String format) {
        stopUpkeep();
        String create = "CREATE OR REPLACE TABLE %s WITH (format = '" + format + "') AS ";
        sql.run(create.formatted("t") + "SELECT unnest(['one', 'too']) AS h");
        long stored = usage(sandbox.id("t"), true).path("stored_bytes").asLong();
        setQuota(sandbox.name(), "{\"max_bytes\": 1}");
        String rows = "SELECT CASE WHEN range < 200000 THEN repeat('x', 2000) ELSE error('The last row') END AS h"
                + " FROM range(200001)";
        for (String start : List.of(create.formatted("other"), create.formatted("t"), "INSERT INTO t ")) {
            sql.refuses(start + rows, 400, NO_ROOM);
        }
        sql.refuses("INSERT INTO t VALUES ('two')", 400, NO_ROOM);
        sql.refuses(
                "MERGE INTO t USING (VALUES ('one'), ('too'), ('new')) s(h) ON t.h = s.h WHEN MATCHED THEN DELETE"
                        + " WHEN NOT MATCHED THEN INSERT VALUES (s.h)",
                400,
                NO_ROOM);
        assertThat(usage(sandbox.id("t"), true).path("stored_bytes").asLong()).isEqualTo(stored);
        assertThat(sql.rows("FROM t")).containsExactly("one", "too");
    }

    @Test
    void aNativeClientCanDeleteButNotAdd() {
        Sdk.run("""
                const native = await lancedb.connectNamespace("rest", { uri: args.url, headers: { "x-api-key": args.key } });
                const table = await native.createTable("t", [{ id: 1 }, { id: 2 }], [args.name]);
                const quota = `${args.url}/api/v1/entries/${args.name}/quota`;
                await fetch(quota, { method: "PUT", headers: { "x-api-key": args.key }, body: '{"max_bytes": 1}' });
                // It reports every refusal as an unknown outcome.
                await assert.rejects(table.add([{ id: 3 }]), /Commit result/);
                await assert.rejects(table.createIndex("id"), /Commit result/);
                await table.delete("id = 1");
                assert.equal(await table.countRows(), 1);""", Map.of("url", server.url(), "key", server.key(), "name", sandbox.name()));
    }

    @Test
    void creationsThatRaceStopAtTheQuotaOfTables() {
        Sandbox outside = Sandbox.create(server);
        outside.createLance("far");
        sql.run("CREATE SCHEMA " + sandbox.id("below"));
        sandbox.createLance("t");
        setQuota(sandbox.name(), "{\"max_tables\": 4}");
        List<Integer> statuses = IntStream.range(0, 12)
                .boxed()
                .gather(Gatherers.mapConcurrent(
                        12,
                        i -> lance((i % 2 == 0 ? "below.t" : "t") + i, "declare", Map.of())
                                .statusCode()))
                .toList();
        assertThat(statuses)
                .containsOnly(200, 400)
                .filteredOn(status -> status == 200)
                .hasSize(3);

        String full = "quota of " + sandbox.name() + " allows 4 tables";
        assertRefused(lance("new", "create", Ids.upload(0, 1)), full);
        assertThatThrownBy(() -> sandbox.createIceberg("i")).hasMessageContaining(full);
        assertRefused(
                outside.lance(
                        server.request(),
                        "far",
                        "rename",
                        Map.of("new_table_name", "near", "new_namespace_id", List.of(sandbox.name()))),
                full);
        lanceOk("t", "rename", Map.of("new_table_name", "t", "new_namespace_id", List.of(sandbox.name(), "below")));
        lanceOk("below.t", "drop", Map.of());
        sandbox.createLance("new");
        assertRefused(server.request().post(sandbox.dropped("below.t") + "/restore"), full);
        setQuota(sandbox.name(), "{}");
        server.request().post(sandbox.dropped("below.t") + "/restore").then().statusCode(200);
    }

    @Test
    void onlyAnAdministratorSetsAQuota() throws IOException, InterruptedException {
        sandbox.createLance("t");
        Principal owner = Principal.create(server).with(sandbox.name(), "own");
        owner.request()
                .body("{}")
                .put("/api/v1/entries/" + sandbox.name() + "/quota")
                .then()
                .statusCode(403);
        assertRefused(put(sandbox.name() + "/quota", "{\"max_bytes\": -1}"), "negative");
        assertRefused(put(sandbox.id("t") + "/quota", "{}"), "namespace");
        setQuota(sandbox.name(), "{\"max_tables\": 7}");
        assertThat(server.run(Map.of("MONODON_URL", server.url()), "quota", sandbox.name(), "--bytes", "2G")
                        .output())
                .containsPattern(sandbox.name() + " +2147483648 +7");
    }
}
