package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Cancellation;
import io.monodon.lance.dataset.cleanup.VersionRemoval;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Races;
import io.monodon.testing.Sdk;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Versions, tags, branches and clones, written by each side and read by the other.
class HistoryTest extends TableFixture {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void upstreamReadsOurVersionsTagsAndRestores(boolean stableRowIds) {
        Dataset dataset = create(0, 3, stableRowIds);
        dataset.tags().create("größe-1.0", append(dataset, 3, 5));
        try (BatchStream rows = Ids.rows(10, 12, memory.allocator())) {
            Overwrites.run(dataset, rows, memory.execution());
        }
        dataset.restore(1, Cancellation.withoutDeadline());
        Snapshot last = append(dataset, 20, 21);

        JsonNode seen = upstream("""
                const seen = { latest: await ids(table.query()), rowIds: (await table.query().withRowId().toArray()).map((row) => row._rowid) };
                await table.checkout("größe-1.0");
                seen.tagged = await ids(table.query());
                await table.checkout(3);
                return { ...seen, overwritten: await ids(table.query()), versions: (await table.listVersions()).length };""");
        assertThat(Ids.of(seen.get("latest"))).containsExactly(0L, 1L, 2L, 20L).isEqualTo(ids(last));
        assertThat(Ids.of(seen.get("rowIds")))
                .isEqualTo(Ids.read(last, "_rowid", memory.execution()))
                .endsWith(stableRowIds ? 7L : 3L << 32);
        assertThat(Ids.of(seen.get("tagged"))).isEqualTo(Ids.range(0, 5));
        assertThat(Ids.of(seen.get("overwritten"))).isEqualTo(Ids.range(10, 12));
        assertThat(seen.get("versions").asInt()).isEqualTo(5);
    }

    @Test
    void bothSidesWriteEachOthersBranches() {
        Dataset main = create(0, 2, true);
        main.createBranch("ours/a", main.latest());
        append(main.branch("ours/a"), 2, 3);
        main.createBranch("ours", main.branch("ours/a").latest());

        JsonNode seen = upstream("""
                const branches = await table.branches();
                const nested = await branches.checkout("ours");
                await nested.add([{ id: 3n, text: "x" }]);
                await (await branches.create("theirs")).add([{ id: 9n, text: "x" }]);
                await assert.rejects(branches.delete("ours/a"), /referenced/);
                return ids(nested.query());""");
        assertThat(Ids.of(seen))
                .isEqualTo(Ids.range(0, 4))
                .isEqualTo(ids(main.branch("ours").latest()));
        assertThat(ids(append(main.branch("theirs"), 10, 11))).containsExactly(0L, 1L, 9L, 10L);
        assertThat(ids(main.latest())).isEqualTo(Ids.range(0, 2));

        assertThatThrownBy(() -> main.branches().delete("ours/a")).hasMessageContaining("needed by branch 'ours'");
        main.branches().delete("ours");
        assertThat(ids(main.branch("ours/a").latest())).isEqualTo(Ids.range(0, 3));
        assertThatThrownBy(() -> main.branch("ours").latest()).hasMessage("Branch 'ours' does not exist");
        main.createBranch("ours", main.latest());
        assertThat(ids(append(main.branch("ours"), 7, 8))).containsExactly(0L, 1L, 7L);
    }

    @Test
    void rowsStagedForADeletedBranchDoNotJoinItsNamesake() {
        Dataset main = create(0, 1, true);
        main.createBranch("dev", main.latest());
        try (BatchStream rows = Ids.rows(1, 2, memory.allocator())) {
            StagedRows staged = Appends.stage(main.branch("dev"), rows, memory.execution());
            main.branches().delete("dev");
            main.createBranch("dev", main.latest());
            assertThatThrownBy(() -> Appends.commit(main.branch("dev"), staged))
                    .hasMessageContaining("was deleted during the upload");
        }
        assertThat(ids(main.branch("dev").latest())).containsExactly(0L);
    }

    /// The namesake reaches a lower version than the one that was read, the same or a later one.

    @Test
    void aVersionThatLandsOnANamesakeIsWithdrawn() {
        Dataset other = create(0, 1, true);
        other.createBranch("dev", other.latest());
        VersionLog late = (files, version, path, manifest) -> {
            other.branches().delete("dev");
            other.createBranch("dev", other.latest());
            return VersionLog.DIRECT.publish(files, version, path, manifest);
        };
        try (var engine = new Engine(1 << 20)) {
            Dataset dev = engine.open(other.files().root(), other.files().basePaths(), late)
                    .branch("dev");
            assertThatThrownBy(() -> append(dev, 1, 2)).hasMessageContaining("was deleted meanwhile");
        }
        assertThat(ids(open().branch("dev").latest())).containsExactly(0L);
    }

    @Test
    void aCloneSharesItsSourcesFilesAndDeletions() {
        Dataset source = open(new LocalStore(folder.resolve("source.lance")));
        Ids.create(source, 0, 6, TableOptions.DEFAULT, memory.execution());
        Sdk.run(
                "await (await (await lancedb.connect(args.folder)).openTable('source')).delete('id = 1')",
                Map.of("folder", folder));
        Dataset clone = open();
        clone.commits().createFrom(source.latest());
        append(clone, 6, 7);

        assertThat(Ids.of(upstream("await table.delete('id = 2'); return ids(table.query());")))
                .containsExactly(0L, 3L, 4L, 5L, 6L)
                .isEqualTo(ids(clone.latest()));
        assertThat(ids(source.latest())).containsExactly(0L, 2L, 3L, 4L, 5L);
        try (var confined = new Engine(1 << 20)) {
            assertThatThrownBy(() -> ids(confined.open(clone.files().root()).latest()))
                    .hasMessageContaining("outside its folder");
        }
    }

    @Test
    void aTaggedHeadDoesNotHideVersionsBeyondACleanup() {
        Dataset dataset = create(0, 1, true);
        dataset.tags().create("kept", dataset.latest());
        upstream("""
                for (let id = 1n; id < 4n; id++) await table.add([{ id, text: "x" }]);
                await table.optimize({ cleanupOlderThan: new Date(), deleteUnverified: true }).catch(() => {});""");
        VersionRemoval.run(open(), _ -> true);
        assertThat(dataset.versions().list()).hasSize(2);
        assertThat(ids(append(dataset, 4, 5))).isEqualTo(Ids.range(0, 5));
        assertThat(Ids.of(upstream("return ids(table.query());"))).isEqualTo(Ids.range(0, 5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.0", "2.1"})
    void anOlderTableIsAppendedToInItsOwnVersionAndNaming(String version) {
        Sdk.run("""
                const storageOptions = { new_table_data_storage_version: args.version, new_table_enable_v2_manifest_paths: "false" };
                const table = await (await lancedb.connect(args.folder)).createTable("t", [{ id: 0n, text: "x" }], { storageOptions });
                for (let id = 1n; id < 70n; id++) await table.add([{ id, text: "x" }]);""", Map.of("folder", folder, "version", version));
        Snapshot after = append(open(), 70, 80);
        assertThat(after.manifest().naming()).isEqualTo(ManifestNaming.V1);
        assertThat(after.fragments())
                .extracting(fragment -> fragment.stored().getFiles(0).getMinorVersion())
                .containsOnly(FileVersion.parse(version).minor());
        assertThat(Ids.of(upstream("return ids(table.query());"))).isEqualTo(Ids.range(0, 80));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a/../b", "a//b", "a b", "x.lock", "a/data", "./a"})
    void aBranchNameThatCouldLeaveItsFolderIsRefused(String name) {
        Dataset main = create(0, 1, true);
        assertThat(Races.outcome(() -> main.createBranch(name, main.latest()))).isEqualTo("INVALID_INPUT");
        assertThat(main.branches().list()).isEmpty();
    }
}
