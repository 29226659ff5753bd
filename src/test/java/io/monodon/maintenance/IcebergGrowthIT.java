package io.monodon.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What small commits cost an Iceberg table that has no policy.
@Tag("partner")
class IcebergGrowthIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);

    @AutoClose
    private final RESTCatalog catalog = Iceberg.connect(server);

    private Table create(String name, Map<String, String> properties) {
        return catalog.buildTable(sandbox.identifier(name), IcebergRows.SCHEMA)
                .withProperties(properties)
                .create();
    }

    private static TableMetadata metadata(Table table) {
        return ((HasTableOperations) table).operations().current();
    }

    private static LocalStore folder(Table table) {
        return new LocalStore(Path.of(URI.create(table.location())));
    }

    /// Without the checksum files of the client's Hadoop.
    private static List<ObjectInfo> stored(Table table, String ending) {
        return folder(table).list("").stream()
                .filter(file -> file.path().endsWith(ending) && !file.path().endsWith(".crc"))
                .toList();
    }

    private static void append(Table table, int commits) throws IOException {
        for (long id = 0; id < commits; id++) {
            new IcebergRows(table).append(id, id + 1);
        }
    }

    /// Setting a policy brings the next cleanup forward.
    private void setPolicy(String table, Map<String, ?> policy) {
        server.request()
                .contentType("application/json")
                .body(policy)
                .put("/api/v1/entries/" + sandbox.id(table) + "/policy")
                .then()
                .statusCode(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2", "3"})
    void aSmallCommitAddsLittleAndItsReplyHoldsTheMerge(String format) throws IOException {
        Table table = create("t", Map.of("format-version", format));
        var rows = new IcebergRows(table);
        int commits = format.equals("2") ? 100 : 40;
        for (long id = 0; id < commits; id++) {
            Snapshot next = table.newFastAppend()
                    .appendFile(rows.write(id, id + 1).getFirst())
                    .apply();
            long replied = commit("t", List.of(next)).jsonPath().getLong("metadata.current-snapshot-id");
            table.refresh();
            assertThat(table.currentSnapshot().snapshotId()).isEqualTo(replied);
        }
        assertThat(Iceberg.read(table))
                .map(List::getFirst)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, commits).boxed().toList());
        assertThat(table.snapshots())
                .filteredOn(snapshot -> snapshot.operation().equals("append"))
                .hasSize(commits);
        assertThat(rows.files()).hasSizeLessThan(36);
        assertThat(server.request()
                        .get("/api/v1/tables/" + sandbox.id("t"))
                        .jsonPath()
                        .getLong("bytes_written.by_upkeep"))
                .isPositive();
        assertThat(table.currentSnapshot().allManifests(table.io())).hasSizeLessThan(36);
        assertThat(stored(table, ".metadata.json")).hasSize(6);
        assertThat(metadata(table).previousFiles())
                .allMatch(previous -> Files.exists(Path.of(URI.create(previous.file()))));
        List<ObjectInfo> files = stored(table, "");
        assertThat(files.size()).isLessThan(4 * commits);
        assertThat(files.stream().mapToLong(ObjectInfo::size).sum() / commits).isLessThan(32 << 10);
    }

    private Response commit(String table, List<Snapshot> snapshots) {
        var updates = new ArrayList<MetadataUpdate>();
        snapshots.forEach(snapshot -> updates.add(new MetadataUpdate.AddSnapshot(snapshot)));
        updates.add(Iceberg.setMain(snapshots.getLast()));
        var reply = Sandbox.post(
                server.request(), sandbox.icebergPath("tables/" + table), new UpdateTableRequest(List.of(), updates));
        reply.then().statusCode(200);
        return reply;
    }

    @Test
    void aRegisteredTableAndOneThatSaysNoKeepEverything() throws IOException {
        Table made = create("made", Map.of());
        catalog.dropTable(sandbox.identifier("made"), false);
        Table registered =
                catalog.registerTable(sandbox.identifier("t"), metadata(made).metadataFileLocation());
        Table unwilling = create("u", Map.of("write.metadata.delete-after-commit.enabled", "false"));
        setPolicy("u", Map.of("enabled", false));
        for (Table table : List.of(registered, unwilling)) {
            append(table, 34);
            assertThat(table.snapshots()).hasSize(34);
            assertThat(stored(table, ".metadata.json")).hasSize(35);
            assertThat(table.properties()).doesNotContainKey("write.metadata.previous-versions-max");
        }
    }

    @Test
    void aBranchThatIsPublishedByFastForwardStaysAheadOfMain() throws IOException {
        Table table = create("t", Map.of());
        append(table, 20);
        table.manageSnapshots().createBranch("audit").commit();
        for (long id = 20; id < 36; id++) {
            table.newFastAppend()
                    .appendFile(new IcebergRows(table).write(id, id + 1).getFirst())
                    .toBranch("audit")
                    .commit();
            table.manageSnapshots().fastForwardBranch("main", "audit").commit();
        }
        assertThat(Iceberg.read(table)).hasSize(36);
    }

    @Test
    void readsOutlastTheMetadataFilesThatTheyBeganWith() {
        Table table = create("t", Map.of("write.metadata.previous-versions-max", "1"));
        var writer = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 150; i++) {
                table.updateProperties().set("n", "" + i).commit();
            }
        });
        LongStream.range(0, 4).parallel().forEach(_ -> {
            while (!writer.isDone()) {
                server.request()
                        .get(sandbox.icebergPath("tables/t?snapshots=refs"))
                        .then()
                        .statusCode(200);
                server.request().get("/api/v1/tables/" + sandbox.id("t")).then().statusCode(200);
            }
        });
        writer.join();
        assertThat(stored(table, ".metadata.json")).hasSize(2);
    }

    /// Snapshots with the table's current rows, one a second, the last of them two hours ago.
    private void addHistory(String name, Table table, int count) {
        Snapshot head = table.currentSnapshot();
        long start =
                Instant.now().minus(Duration.ofHours(2)).minusSeconds(count).toEpochMilli();
        commit(
                name,
                LongStream.rangeClosed(1, count)
                        .mapToObj(n -> SnapshotParser.fromJson("""
                        {"snapshot-id": %d, "parent-snapshot-id": %d, "sequence-number": %d, "timestamp-ms": %d,
                         "summary": {"operation": "append"}, "manifest-list": "%s"}""".formatted(
                                        n,
                                        n == 1 ? head.snapshotId() : n - 1,
                                        n + 1,
                                        n == count ? System.currentTimeMillis() : start + 1000 * n,
                                        head.manifestListLocation())))
                        .toList());
    }

    @Test
    void aLongHistoryIsCutShortButKeepsItsTags() throws IOException {
        Table table = create("t", Map.of());
        append(table, 1);
        addHistory("t", table, 10_200);
        table.refresh();
        table.manageSnapshots().createTag("kept", 7).commit();
        setPolicy("t", Map.of());
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    table.refresh();
                    assertThat(metadata(table).snapshots().size()).isBetween(10_000, 10_003);
                });
        assertThat(table.snapshot(7)).isNotNull();
        assertThat(table.snapshot(8)).isNull();
        assertThat(Iceberg.read(table)).hasSize(1);
    }

    @Test
    void aFolderThatAClientChoseLosesOnlyItsOldMetadataFiles() throws IOException {
        Table own = create("own", Map.of());
        Table chosen = catalog.buildTable(sandbox.identifier("chosen"), IcebergRows.SCHEMA)
                .withLocation("file://" + sandbox.freeFolder("chosen"))
                .create();
        for (Table table : List.of(own, chosen)) {
            append(table, 1);
            folder(table).put("data/stray.parquet", new byte[1]);
            folder(table)
                    .put(
                            "metadata/old.metadata.json",
                            Files.readAllBytes(
                                    Path.of(URI.create(metadata(table).metadataFileLocation()))));
            for (ObjectInfo file : stored(table, "")) {
                Files.setLastModifiedTime(Path.of(folder(table).location(), file.path()), FileTime.from(Instant.EPOCH));
            }
        }
        List.of("own", "chosen").forEach(name -> setPolicy(name, Map.of()));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> stored(own, "old.metadata.json").isEmpty()
                        && stored(own, "stray.parquet").isEmpty()
                        && stored(chosen, "old.metadata.json").isEmpty());
        assertThat(stored(chosen, "stray.parquet")).hasSize(1);
        assertThat(List.of(own, chosen)).allMatch(table -> Iceberg.read(table).size() == 1);
    }
}
