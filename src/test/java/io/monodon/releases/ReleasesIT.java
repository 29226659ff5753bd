package io.monodon.releases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Ids;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.junit.jupiter.api.Test;

class ReleasesIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final String name = "r-" + sandbox.name();

    private Response release(RequestSpecification caller, String release, String... tables) {
        return Sandbox.post(
                caller,
                "/api/v1/releases",
                Map.of(
                        "name",
                        release,
                        "tables",
                        Stream.of(tables)
                                .map(table -> Map.of("id", sandbox.id(table)))
                                .toList()));
    }

    private String upload(String table, long from, long to) {
        String id = server.request()
                .post(sandbox.lancePath(table, "multipart_write/create"))
                .path("upload_id");
        sandbox.lance(server.request(), table, "insert?upload_part_id=1&upload_id=" + id, Ids.upload(from, to))
                .then()
                .statusCode(200);
        return id;
    }

    /// Writes a row's file and snapshot, and returns the commit that would add them.
    private static UpdateTableRequest appendOf(Table table, long id) {
        table.refresh();
        Snapshot snapshot = table.newAppend()
                .appendFile(Iceberg.write(table, List.of(List.of(id))))
                .apply();
        return new UpdateTableRequest(
                List.of(new UpdateRequirement.AssertRefSnapshotID(
                        "main", table.currentSnapshot().snapshotId())),
                List.of(new MetadataUpdate.AddSnapshot(snapshot), Iceberg.setMain(snapshot)));
    }

    private Response commit(String upload, UpdateTableRequest update) {
        return Sandbox.post(
                server.request(),
                "/api/v1/commit",
                Map.of(
                        "changes",
                        List.of(
                                Map.of("id", sandbox.id("l"), "upload_id", upload),
                                Map.of("id", sandbox.id("i"), "iceberg", update))));
    }

    private long rowsAt(String tag) {
        return Ids.parse(Sandbox.post(
                                server.request(), "/api/v1/tables/" + sandbox.id("l") + "/epoch", Map.of("tag", tag))
                        .asByteArray())
                .size();
    }

    private void cleanUp(String table) {
        String job = Sandbox.post(
                        server.request(),
                        "/api/v1/entries/" + sandbox.id(table) + "/maintain",
                        Map.of("policy", Map.of("keep_for", "PT0S")))
                .path("id");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> "done"
                        .equals(server.request().get("/api/v1/jobs/" + job).path("state")));
    }

    @Test
    void keepsBothFormatsReadableAsTagsThroughCleanup() throws IOException {
        Path folder = Path.of(sandbox.createLance("l"));
        Table table = sandbox.createIceberg("i");
        Response made = release(server.request(), name, "l", "i");
        OpenApi.read(Path.of("openapi/admin-releases.yaml"))
                .checkReply("post", "/api/v1/releases", 200, new ObjectMapper().readTree(made.asString()));
        sandbox.lance(server.request(), "l", "insert?mode=overwrite", Ids.upload(9, 10))
                .then()
                .statusCode(200);
        table.refresh();
        table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();

        assertThat(sandbox.lance(server.request(), "l", "tags/delete", Map.of("tag", name))
                        .asString())
                .contains("belongs to a release");
        assertThatThrownBy(() -> table.manageSnapshots().removeTag(name).commit())
                .hasMessageContaining("belongs to a release");
        // As a native client would.
        Files.delete(folder.resolve("_refs/tags/" + name + ".json"));
        Stream.of("l", "i").forEach(this::cleanUp);

        table.refresh();
        assertThat(IcebergGenerics.read(table)
                        .useSnapshot(table.snapshot(name).snapshotId())
                        .build())
                .hasSize(1);
        assertThat(Sdk.run("""
                const db = await lancedb.connect(`db://${args.name}`, { hostOverride: args.url, apiKey: args.key });
                const table = await db.openTable("l");
                await table.checkout(args.tag);
                return table.countRows();""", Map.of("name", sandbox.name(), "url", server.url(), "key", server.key(), "tag", name))
                        .asInt())
                .isEqualTo(3);

        server.request().delete("/api/v1/releases/" + name).then().statusCode(204);
        table.refresh();
        assertThat(table.refs()).containsOnlyKeys("main");
        assertThat(sandbox.lance(server.request(), "l", "tags/list", Map.of()).asString())
                .doesNotContain(name);
    }

    @Test
    void neverCutsThroughAJointCommit() {
        sandbox.createLance("l");
        Table table = sandbox.createIceberg("i");
        Table writing = Iceberg.connect(server).loadTable(sandbox.identifier("i"));
        var writer = CompletableFuture.runAsync(() -> {
            for (long id = 10; id < 22; id++) {
                String upload = upload("l", id, id + 1);
                commit(upload, appendOf(writing, id)).then().statusCode(200);
            }
        });
        for (int round = 0; !writer.isDone() || round < 2; round++) {
            release(server.request(), name + round, "l", "i").then().statusCode(200);
            table.refresh();
            assertThat(rowsAt(name + round) - 2)
                    .hasToString(table.snapshot(name + round).summary().get("total-records"));
        }
        writer.join();
        assertThat(sandbox.count(server.request(), "l").asString()).isEqualTo("15");
    }

    @Test
    void appliesNothingOfACommitThatFailsAndKeepsItsUpload() {
        sandbox.createLance("l");
        Table table = sandbox.createIceberg("i");
        String upload = upload("l", 3, 5);
        UpdateTableRequest stale = appendOf(table, 1);
        Iceberg.append(table, List.of(List.of(2L)));
        commit(upload, stale).then().statusCode(409);
        assertThat(sandbox.count(server.request(), "l").asString()).isEqualTo("3");

        assertThat(commit(upload, appendOf(table, 1)).<Map<String, Integer>>path("versions"))
                .isEqualTo(Map.of(sandbox.id("l"), 2));
        commit(upload, appendOf(table, 3)).then().statusCode(400);
        table.refresh();
        assertThat(Iceberg.read(table)).hasSize(3);
        assertThat(sandbox.count(server.request(), "l").asString()).isEqualTo("5");
    }

    @Test
    void leavesNothingOfAReleaseThatFails() {
        sandbox.createLance("l");
        sandbox.createIceberg("i");
        Object absent = List.of(Map.of("id", sandbox.id("l")), Map.of("id", sandbox.id("i"), "version", "5"));
        assertThat(Sandbox.post(server.request(), "/api/v1/releases", Map.of("name", name, "tables", absent))
                        .then()
                        .statusCode(400)
                        .extract()
                        .asString())
                .contains("5");
        server.request().get("/api/v1/releases/" + name).then().statusCode(404);
        release(server.request(), name, "l", "i").then().statusCode(200);
        release(server.request(), name, "l", "i").then().statusCode(409);
    }

    @Test
    void showsACallerOnlyTheTablesThatTheyMayDescribe() {
        Stream.of("a", "b").forEach(sandbox::createLance);
        release(server.request(), name, "a", "b").then().statusCode(200);
        Principal caller = Principal.create(server);
        assertThat(caller.request().get("/api/v1/releases").<List<?>>path("items"))
                .isEmpty();
        caller.with(sandbox.id("a"), "write");
        assertThat(caller.request().get("/api/v1/releases").<List<String>>path("items.tables.id.flatten()"))
                .containsExactly(sandbox.id("a"));
        caller.request().delete("/api/v1/releases/" + name).then().statusCode(403);
    }

    @Test
    void standsWhenItsRequestIsSentAgainMeanwhile() {
        Stream.of("a", "b", "c").forEach(sandbox::createLance);
        sandbox.createIceberg("i");
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int round = 0; round < 8; round++) {
                String release = name + round;
                Supplier<Integer> ask = () ->
                        release(server.request(), release, "a", "i", "b", "c").statusCode();
                var first = CompletableFuture.supplyAsync(ask, threads);
                boolean atOnce = round % 2 == 0;
                await().pollInterval(Duration.ofMillis(1))
                        .until(() -> atOnce
                                || first.isDone()
                                || server.request()
                                                .get("/api/v1/releases/" + release)
                                                .statusCode()
                                        == 200);
                assertThat(List.of(ask.get(), first.join())).containsAnyOf(200).isSubsetOf(200, 409);
                assertThat(server.request().get("/api/v1/releases/" + release).<Boolean>path("complete"))
                        .isTrue();
                assertThat(sandbox.lance(server.request(), "c", "tags/list", Map.of())
                                .asString())
                        .contains(release);
            }
        }
    }
}
