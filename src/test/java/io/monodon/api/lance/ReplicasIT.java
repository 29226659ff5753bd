package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.storage.ObjectStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Postgres;
import io.monodon.testing.Principal;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.monodon.testing.SlowUpload;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Two servers that share only a database and a bucket, under a small memory budget.
class ReplicasIT {
    private static Server first;
    private static Server second;

    @BeforeAll
    static void start() throws Exception {
        var settings = new HashMap<>(S3.shared().root("default"));
        settings.putAll(Postgres.settings(Postgres.create()));
        settings.putAll(Map.of("MONODON_ADMIN_KEY", "one-key-for-both-replicas", "MONODON_MEMORY", "256M"));
        first = Server.start(settings);
        second = Server.start(settings);
    }

    @AfterAll
    static void stop() {
        first.close();
        second.close();
    }

    @Test
    void aRevocationHoldsOnTheOtherAtOnce() {
        Sandbox here = Sandbox.create(first);
        here.createLance("t");
        Principal reader = Principal.create(first).with(here.name(), "read");
        IntSupplier there = () -> here.count(second.anonymous().header("x-api-key", reader.key()), "t")
                .statusCode();
        assertThat(there.getAsInt()).isEqualTo(200);
        first.request().delete(reader.grantPath(here.name(), "read")).then().statusCode(204);
        assertThat(there.getAsInt()).isEqualTo(403);
        reader.revokeKey();
        assertThat(there.getAsInt()).isEqualTo(401);
    }

    @Test
    void anUploadInPartsMayLandAnywhere() {
        Sandbox sandbox = Sandbox.create(first);
        sandbox.createLance("t");
        String upload = "?upload_id="
                + first.request()
                        .post(sandbox.lancePath("t", "multipart_write/create"))
                        .path("upload_id");
        sandbox.lance(second.request(), "t", "insert" + upload, Ids.upload(3, 5))
                .then()
                .statusCode(200);
        sandbox.lance(first.request(), "t", "insert" + upload, Ids.upload(5, 9))
                .then()
                .statusCode(200);
        assertThat(sandbox.count(second.request(), "t").asString()).isEqualTo("3");
        for (Server server : List.of(second, first)) {
            server.request()
                    .post(sandbox.lancePath("t", "multipart_write/complete" + upload))
                    .then()
                    .statusCode(200);
            assertThat(sandbox.count(first.request(), "t").asString()).isEqualTo("9");
        }
    }

    /// Whichever replica takes the job, it waits for the request on the other.
    @Test
    void cleanupWaitsForRequestsOnBoth() throws Exception {
        Sandbox sandbox = Sandbox.create(first);
        ObjectStore table = S3.shared().open(sandbox.createLance("t"));
        sandbox.createLance("other");
        for (Server busy : List.of(first, second)) {
            String job;
            try (var request = new SlowUpload(busy, sandbox.lancePath("other", "insert"), Ids.upload(0, 9))) {
                Server idle = busy == first ? second : first;
                sandbox.lance(idle.request(), "t", "insert?mode=overwrite", Ids.upload(0, 1))
                        .then()
                        .statusCode(200);
                job = Sandbox.post(
                                idle.request(),
                                "/api/v1/entries/" + sandbox.id("t") + "/maintain",
                                Map.of("policy", Map.of("keep_for", "PT0S")))
                        .path("id");
                await().until(() -> table.list("_versions").stream()
                                .filter(file -> file.path().endsWith(".manifest"))
                                .count()
                        == 1);
                await().during(Duration.ofSeconds(3))
                        .until(() -> table.list("data").size() == 2);
                assertThat(request.finish()).startsWith("HTTP/1.1 200");
            }
            await().until(() ->
                    "done".equals(busy.request().get("/api/v1/jobs/" + job).path("state")));
            assertThat(table.list("data")).hasSize(1);
        }
    }

    @Test
    void eachReadsTheOthersWritesAndAKeyStaysUnique() {
        JsonNode ids = new Remote(first)
                .run("""
                    const other = await lancedb.connect(`db://${args.name}`, { hostOverride: args.second, apiKey: args.key });
                    const tables = [await db.createTable("t", numbered(0, 1)), await other.openTable("t")];
                    for (const id of range(1, 7)) {
                      await tables[id % 2].add(numbered(id, id + 1));
                      assert.equal(await tables[1 - (id % 2)].countRows(), id + 1);
                    }
                    for (const id of range(7, 10)) {
                      await Promise.all([...tables, ...tables].map((table) =>
                        table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(numbered(id, id + 1))));
                    }
                    const direct = await lancedb.connectNamespace("rest", { uri: args.second, headers: { "x-api-key": args.key } });
                    assert.equal((await (await post("table/t/describe")).json()).storage_options.aws_endpoint, args.s3.aws_endpoint);
                    await (await direct.openTable("t", [args.name], { storageOptions: args.s3 })).add(numbered(10, 11));

                    // Neither replica takes a new table for the one that it has just read at the same location.
                    const location = `${await locationOf("t")}-reused`;
                    for (const id of range(0, 3)) {
                      const declared = await post("table/again/declare", { location });
                      assert.equal(declared.status, 200, await declared.text());
                      const upload = arrow.tableToIPC(arrow.tableFromJSON(numbered(id, id + 1)), "stream");
                      assert.equal((await (await post("table/again/insert", upload)).json()).version, 1);
                      assert.deepEqual(await ids((await other.openTable("again")).query()), [id]);
                      await db.dropTable("again");
                      const dropped = (method, path) => fetch(`${args.url}/api/v1/dropped${path}`, { method, headers: { "x-api-key": args.key } });
                      const { items } = await (await dropped("GET", `?within=${args.name}`)).json();
                      assert.equal((await dropped("DELETE", `/${items[0].uuid}`)).status, 204);
                    }

                    const huge = arrow.tableToIPC(arrow.tableFromArrays({ id: new Float64Array(27_000_000) }), "stream");
                    assert.match(await (await post("table/t/insert", huge)).text(), /more than its part of the server's 192 MiB.*"code":13/);
                    return ids(tables[0].query());""", Map.of("second", second.url(), "s3", S3.shared().lanceOptions()));
        assertThat(Ids.of(ids)).containsExactlyInAnyOrderElementsOf(Ids.range(0, 11));
    }
}
