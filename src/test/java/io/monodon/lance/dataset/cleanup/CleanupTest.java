package io.monodon.lance.dataset.cleanup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Cancellation;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.lance.dataset.TableFixture;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CleanupTest extends TableFixture {
    private static final Cleanup.Retention NOTHING = (_, _, _, _) -> true;

    private final List<Dataset> clones = new ArrayList<>();

    private Cleanup cleanup(Dataset dataset) {
        return new Cleanup(dataset, () -> clones, Cancellation.withoutDeadline());
    }

    private Cleanup.Expiry expire(Dataset dataset) {
        return cleanup(dataset).expire(NOTHING, Instant.now().minus(Duration.ofDays(7)), Set.of(), false);
    }

    private void clean(Dataset dataset) {
        Cleanup.Expiry expiry = expire(dataset);
        cleanup(dataset).sweep(expiry.freed());
        cleanup(dataset).sweep(expiry.orphans());
    }

    private void overwrite(Dataset dataset, long from, long to) {
        try (BatchStream rows = Ids.rows(from, to, memory.execution().allocator())) {
            Overwrites.run(dataset, rows, memory.execution());
        }
    }

    private static List<String> files(Dataset dataset, String folder) {
        return dataset.files().root().list(folder).stream()
                .map(ObjectInfo::path)
                .sorted()
                .toList();
    }

    @Test
    void aTagKeepsItsVersionAndNoOtherFile() {
        Dataset dataset = create(0, 10, true);
        dataset.tags().create("old", dataset.latest());
        append(dataset, 10, 20);
        upstream("await table.delete('id = 12'); await table.createIndex('id'); await table.createIndex('id');");
        Compaction.run(dataset, 1000, memory.execution());
        List<String> before = files(dataset, "");
        Cleanup.Expiry would = cleanup(dataset).expire(NOTHING, Instant.EPOCH, Set.of(), true);
        assertThat(files(dataset, "")).isEqualTo(before);

        clean(dataset);

        assertThat(files(dataset, "data")).hasSize(2);
        assertThat(files(dataset, "_deletions")).isEmpty();
        assertThat(files(dataset, "_transactions")).isEmpty();
        assertThat(folder.resolve("t.lance/_indices").toFile().list()).hasSize(1);
        assertThat(before.stream().filter(file -> !file.endsWith("hint.json")).count()
                        - files(dataset, "").size())
                .isEqualTo(would.versions() + would.size().files());
        assertThat(
                        upstream(
                                "const now = await table.countRows('id > 3'); await table.checkout('old'); return [now, await table.countRows('id > 3')];"))
                .hasToString("[15,6]");
    }

    @Test
    void aBranchThatUpstreamNamedLikeAFolderKeepsItsIndex() {
        Dataset dataset = create(0, 10, true);
        upstream("await (await (await table.branches()).create('fix/data')).createIndex('id');");
        List<String> before = files(dataset, "tree/fix/data/_indices");
        Cleanup cleanup = cleanup(dataset);

        cleanup.sweep(cleanup.expire(NOTHING, Instant.MAX, Set.of(), false).orphans());

        assertThat(files(dataset, "tree/fix/data/_indices")).isNotEmpty().isEqualTo(before);
    }

    @Test
    void filesThatARestoreNeedsAgainAreSpared() {
        Dataset dataset = create(0, 10, true);
        Snapshot first = dataset.latest();
        overwrite(dataset, 10, 20);
        Cleanup.Expiry expiry = expire(dataset);
        assertThatThrownBy(() -> dataset.tags().create("late", first)).hasMessage("Version 1 does not exist");
        assertThat(dataset.tags().list()).isEmpty();
        dataset.createBranch("late", first);

        cleanup(dataset).sweep(expiry.freed());

        assertThat(ids(open().branch("late").latest())).isEqualTo(Ids.range(0, 10));
    }

    @Test
    void onlyOldOrphansOfLancesOwnKindsGo() throws IOException {
        Dataset dataset = create(0, 10, true);
        List<String> kept = new ArrayList<>(List.of("data/notes.txt", "README", "_uploads/open/open"));
        List<String> orphans = List.of(
                "data/a.lance",
                "data/a/1.blob",
                "_indices/b/index.idx",
                "_deletions/1-1-1.bin",
                "_transactions/c.txn",
                "_versions/7.manifest-d",
                "_uploads/old/open");
        for (String path : Stream.concat(kept.stream(), orphans.stream()).toList()) {
            dataset.files().root().put(path, new byte[1]);
        }
        try (BatchStream rows = Ids.rows(10, 20, memory.execution().allocator())) {
            StagedRows part = Appends.stage(dataset, rows, memory.execution());
            kept.add("data/" + part.fragments().getFirst().getFiles(0).getPath());
            byte[] record = Transaction.newBuilder()
                    .setOverwrite(part.asOverwrite())
                    .build()
                    .toByteArray();
            for (String path : files(dataset, "")) {
                Files.setLastModifiedTime(
                        folder.resolve("t.lance/" + path),
                        FileTime.from(Instant.now().minus(Duration.ofDays(8))));
            }
            dataset.files().root().put("_uploads/open/parts/1", record);
        }
        dataset.files().root().put("data/new.lance", new byte[1]);
        kept.add("data/new.lance");

        clean(dataset);

        assertThat(files(dataset, "")).containsAll(kept).doesNotContainAnyElementsOf(orphans);
        assertThat(ids(open().latest())).isEqualTo(Ids.range(0, 10));
    }

    @Test
    void everyKeptVersionReadsAfterAnyHistory() {
        for (int seed = 0; seed < 4; seed++) {
            var random = new Random(seed);
            Dataset main = open(new LocalStore(folder.resolve(seed + ".lance")));
            Ids.create(main, 0, 10, new TableOptions(FileVersion.V2_2, seed % 2 == 0), memory.execution());
            clones.clear();
            var writable = new ArrayList<>(List.of(main));
            var tagged = new HashMap<String, List<Long>>();
            for (int step = 1; step <= 50; step++) {
                Dataset dataset = writable.get(random.nextInt(writable.size()));
                boolean own = !clones.contains(dataset);
                switch (random.nextInt(9)) {
                    case 0 -> overwrite(dataset, 100L * step, 100L * step + 5);
                    case 1 -> Deletes.run(dataset, "id % 7 = " + step % 7, memory.execution());
                    case 2 -> Compaction.run(dataset, 1000, memory.execution());
                    case 3 -> {
                        if (own) {
                            dataset.tags().create("t" + step, dataset.latest());
                            tagged.put("t" + step, ids(dataset.latest()));
                        }
                    }
                    case 4 -> {
                        if (own) {
                            main.createBranch("a/b" + step, dataset.latest());
                            writable.add(main.branch("a/b" + step));
                        }
                    }
                    case 5 -> {
                        clones.add(open(new LocalStore(folder.resolve(seed + "-" + step))));
                        clones.getLast().commits().createFrom(dataset.latest());
                        writable.add(clones.getLast());
                    }
                    case 6 -> {
                        List<List<Long>> heads = writable.stream()
                                .map(each -> ids(each.latest()))
                                .toList();
                        clean(main);
                        assertThat(writable.stream()
                                        .map(each -> ids(open(each.files().root())
                                                .branch(each.files().branch())
                                                .latest())))
                                .isEqualTo(heads);
                        Dataset cold = open(main.files().root());
                        tagged.forEach(
                                (tag, rows) -> assertThat(ids(cold.tagged(tag))).isEqualTo(rows));
                    }
                    default -> append(dataset, 100L * step, 100L * step + 10);
                }
            }
        }
    }
}
