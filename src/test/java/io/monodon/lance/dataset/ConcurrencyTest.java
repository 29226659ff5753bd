package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Cancellation;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Delete;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.query.Queries;
import io.monodon.lance.table.DeletionFiles;
import io.monodon.lance.table.MetadataEdits;
import io.monodon.lance.table.Snapshot;
import io.monodon.testing.Ids;
import io.monodon.testing.Races;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/// Writers that race, in one process and across processes.
class ConcurrencyTest extends TableFixture {
    @Test
    void waitingAppendsShareCommits() {
        Dataset dataset = create(0, 1, true);
        var staged = new ArrayList<StagedRows>();
        for (int id = 1; id <= 8; id++) {
            try (BatchStream rows = Ids.rows(id, id + 1, memory.allocator())) {
                staged.add(Appends.stage(dataset, rows, memory.execution()));
            }
        }
        WriteQueue queue = dataset.queue();
        List<CompletableFuture<Snapshot>> appends;
        queue.turn().lock();
        try {
            appends = staged.stream()
                    .map(rows -> CompletableFuture.supplyAsync(
                            () -> Appends.commit(dataset, rows), Thread.ofVirtual()::start))
                    .toList();
            while (queue.appends().size() < staged.size()) {
                Thread.onSpinWait();
            }
        } finally {
            queue.turn().unlock();
        }
        assertThat(appends).extracting(append -> append.join().version()).containsOnly(2L);
        assertThat(ids(dataset.latest())).containsExactlyInAnyOrderElementsOf(Ids.range(0, 9));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void upstreamAndWeRaceOnOneTableAndLoseNothing(boolean stableRowIds) {
        Dataset dataset = create(0, 100, stableRowIds);
        var theirs = CompletableFuture.runAsync(() -> upstream("""
                for (let n = 0n; n < 20n; n++) {
                  await table.add([{ id: 1000n + n, text: "theirs" }]);
                  await table.delete(`id = ${n}`);
                  await table.update({ where: `id = ${40n + n}`, values: { text: "theirs" } });
                }"""));
        for (int n = 0; n < 20; n++) {
            append(dataset, 2000 + n, 2001 + n);
            Deletes.run(dataset, "id = " + (20 + n), memory.execution());
            if (n % 5 == 4) {
                Compaction.run(dataset, 1000, memory.execution());
            }
        }
        theirs.join();

        List<Long> expected = Stream.of(Ids.range(40, 100), Ids.range(1000, 1020), Ids.range(2000, 2020))
                .flatMap(List::stream)
                .toList();
        assertThat(ids(dataset.latest()))
                .containsExactlyInAnyOrderElementsOf(expected)
                .isEqualTo(Ids.of(upstream("return ids(table.query());")));
        assertThat(Queries.count(dataset.latest(), "text = 'theirs'", memory.execution()))
                .isEqualTo(40);
        assertThat(Ids.read(dataset.latest(), "_rowid", memory.execution())).doesNotHaveDuplicates();
    }

    @Test
    void aStalledUploadHoldsUpNoOtherAppend() {
        Dataset dataset = create(0, 1, true);
        var reading = new CompletableFuture<Boolean>();
        var resume = new CompletableFuture<Boolean>();
        try (BatchStream rows = Ids.rows(1, 2, memory.allocator())) {
            BatchStream stalled = Batches.stream(
                    rows.schema(),
                    () -> {
                        reading.complete(true);
                        return resume.join() ? rows.next() : null;
                    },
                    () -> {});
            Started<Written> slow = Workers.start(() -> Appends.run(dataset, stalled, memory.execution()));
            reading.join();
            assertThat(ids(append(dataset, 2, 3))).containsExactly(0L, 2L);
            resume.complete(true);
            assertThat(ids(slow.join().snapshot())).containsExactly(0L, 2L, 1L);
            assertThat(dataset.queue().appends()).isEmpty();
        }
    }

    @Test
    void aWriterWaitsNoLongerThanItsTimeout() {
        Dataset dataset = create(0, 1, true);
        dataset.change(Cancellation.withoutDeadline(), _ -> {
            assertThat(Races.run(1, _ -> dataset.restore(1, Cancellation.after(Duration.ofMillis(20)))))
                    .containsExactly("TIMED_OUT");
            return Optional.empty();
        });
    }

    private static Transaction deleting(Snapshot read, int... offsets) {
        Fragment changed =
                DeletionFiles.write(read, read.fragments().getFirst().stored(), RoaringBitmap.bitmapOf(offsets));
        return Transaction.newBuilder()
                .setDelete(Delete.newBuilder().addChanged(changed))
                .build();
    }

    @Test
    void deletionsOfOtherRowsAreMergedAndOfTheSameRowRedone() {
        Dataset dataset = create(0, 4, true);
        Snapshot read = dataset.latest();
        upstream("await table.delete('id = 0');");
        assertThat(dataset.commits().commit(read, deleting(read, 0, 1), false)).isEmpty();
        assertThat(ids(dataset.commits().commit(read, deleting(read, 1), false).orElseThrow()))
                .containsExactly(2L, 3L);
        assertThat(dataset.commits()
                        .commit(read, deleting(read, 2, 3), false)
                        .orElseThrow()
                        .fragments())
                .isEmpty();
    }

    static Stream<Arguments> pairs() {
        String append = "await table.add([{ id: 9n, text: 'x' }]);";
        String overwrite = "await table.add([{ id: 9n, text: 'x' }], { mode: 'overwrite' });";
        String addColumn = "await table.addColumns([{ name: 'n', valueSql: 'id + 1' }]);";
        String dropColumn = "await table.dropColumns(['text']);";
        String delete = "await table.delete('id = 3');";
        String index = "await table.createIndex('id');";
        String fieldMetadata = "await table.updateFieldMetadata([{ path: 'id', metadata: { a: 'b' } }]);";
        return Stream.of(
                Arguments.of("append", delete, "done"),
                Arguments.of("append", index, "done"),
                Arguments.of("append", overwrite, "CONFLICT"),
                Arguments.of("append", "await table.checkout(1); await table.restore();", "CONFLICT"),
                Arguments.of("append", "await table.alterColumns([{ path: 'id', dataType: 'int32' }]);", "redo"),
                Arguments.of("delete", append, "done"),
                Arguments.of("delete", addColumn, "redo"),
                Arguments.of("delete", append + "await table.optimize();", "redo"),
                Arguments.of("update", append, "done"),
                Arguments.of("update", dropColumn, "redo"),
                Arguments.of("upsert", append, "redo"),
                Arguments.of("upsert", index, "done"),
                Arguments.of("rewrite", append, "done"),
                Arguments.of("rewrite", delete, "redo"),
                Arguments.of("rewrite", index, "redo"),
                Arguments.of("merge", append, "redo"),
                Arguments.of("merge", dropColumn, "CONFLICT"),
                Arguments.of("project", append, "done"),
                Arguments.of("project", fieldMetadata, "redo"),
                Arguments.of("overwrite", append, "done"),
                Arguments.of("overwrite", overwrite, "redo"),
                Arguments.of("create index", index, "redo"),
                Arguments.of("create index", delete, "done"),
                Arguments.of("replace data", append, "done"),
                Arguments.of("replace data", "await table.delete('true');", "CONFLICT"),
                Arguments.of("replace data", "await table.update({ where: 'id = 1', values: { text: 'y' } });", "redo"),
                Arguments.of("config", overwrite, "done"),
                Arguments.of("field metadata", fieldMetadata, "CONFLICT"),
                Arguments.of("reserve", append, "done"),
                Arguments.of("bases", append, "done"),
                Arguments.of("restore", overwrite, "done"));
    }

    @ParameterizedTest(name = "{0} after {1}: {2}")
    @MethodSource("pairs")
    void ourTransactionAfterUpstreams(String ours, String theirs, String expected) {
        Dataset dataset = create(0, 4, true);
        Snapshot read = dataset.latest();
        Transaction transaction = transaction(ours, dataset, read);
        upstream(theirs);
        var redo = new AtomicBoolean();
        String outcome = Races.outcome(() -> redo.set(dataset.commits()
                .commit(read, transaction, ours.equals("upsert"))
                .isEmpty()));
        assertThat(redo.get() ? "redo" : outcome).isEqualTo(expected);
        assertThat(Ids.of(upstream("return ids(table.query());"))).isEqualTo(ids(dataset.latest()));
    }

    private Transaction transaction(String kind, Dataset dataset, Snapshot read) {
        StagedRows rows;
        try (BatchStream upload = Ids.rows(10, 14, memory.allocator())) {
            rows = Appends.stage(dataset, upload, memory.execution());
        }
        Fragment first = read.fragments().getFirst().stored();
        Transaction.Builder made = Transaction.newBuilder();
        switch (kind) {
            case "append" -> made.getAppendBuilder().addAllFragments(rows.fragments());
            case "delete" -> made.mergeFrom(deleting(read, 0));
            case "update", "upsert" ->
                made.getUpdateBuilder()
                        .addAllChanged(deleting(read, 0).getDelete().getChangedList())
                        .addAllAdded(rows.fragments());
            case "rewrite" ->
                made.getRewriteBuilder()
                        .addGroupsBuilder()
                        .addOldFragments(first)
                        .addAllNewFragments(rows.fragments());
            case "merge" ->
                made.getMergeBuilder()
                        .addFragments(first)
                        .addAllFields(read.schema().storedFields());
            case "project" ->
                made.getProjectBuilder().addFields(read.schema().storedFields().getFirst());
            case "overwrite" -> made.setOverwrite(rows.asOverwrite());
            case "create index" ->
                made.getCreateIndexBuilder().addRemovedBuilder().setName("id_idx");
            case "replace data" ->
                made.getReplaceDataBuilder()
                        .addReplacementsBuilder()
                        .setFile(rows.fragments().getFirst().getFiles(0));
            case "config" -> made.getUpdateConfigBuilder().setConfig(MetadataEdits.of(Map.of("a", "b"), false));
            case "field metadata" ->
                made.getUpdateConfigBuilder().putFieldMetadata(0, MetadataEdits.of(Map.of("c", "d"), false));
            case "reserve" -> made.getReserveFragmentsBuilder().setCount(3);
            case "bases" ->
                made.getAddBasesBuilder()
                        .addBasesBuilder()
                        .setPath(folder.resolve("extra").toString());
            default -> made.getRestoreBuilder().setVersion(1);
        }
        return made.build();
    }
}
