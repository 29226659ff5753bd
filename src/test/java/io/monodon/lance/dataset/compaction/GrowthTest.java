package io.monodon.lance.dataset.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Fragments;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.TableFixture;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.edit.AlterColumns;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.DropColumns;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Delete;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.Ids;
import io.monodon.testing.RandomData;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What unasked compaction keeps small, and what it must not lose by that.
class GrowthTest extends TableFixture {
    private static final String CREATED = "_row_created_at_version";
    private static final String UPDATED = "_row_last_updated_at_version";

    /// Compacts as the server does unasked, until nothing is left to do. Returns the rows that it wrote.
    private long keepUp(Dataset dataset) {
        long rows = 0;
        for (int round = 0; ; round++) {
            Compaction compaction = Compaction.plan(
                    dataset,
                    new CompactionPlan(FragmentWriter.FULL_ROWS, CompactionPlan.Effort.BUSY),
                    memory.execution());
            if (compaction.tasks().isEmpty()) {
                return rows;
            }
            assertThat(round).as("rounds of compaction without a write").isLessThan(3);
            rows += Fragments.liveRows(compaction.inputs());
            compaction.run(memory.execution(), Progress.NONE);
        }
    }

    private List<List<Object>> lineage(Snapshot snapshot) {
        Query query = Query.builder()
                .columns(List.of("id", "text", "_rowid", CREATED, UPDATED))
                .build();
        return RandomData.rows(Queries.run(snapshot, query, memory.execution())).stream()
                .sorted(Comparator.comparing(row -> (Long) row.getFirst()))
                .toList();
    }

    private void update(Dataset dataset, String filter) {
        Updates.run(dataset, List.of(Map.entry("text", "'changed'")), filter, memory.execution());
    }

    /// A filter that keeps about so many rows in a thousand, without a pattern.
    private static String scattered(int perMille) {
        return "((id * 7919 % 1000003) * (id * 104729 % 999983) % 1000033) % 1000 < " + perMille;
    }

    private LongSummaryStatistics files() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.map(Path::toFile)
                    .filter(File::isFile)
                    .mapToLong(File::length)
                    .summaryStatistics();
        }
    }

    @Test
    void smallAppendsKeepTheManifestSmallAndTheirExactVersions() {
        Dataset dataset = create(0, 1, true);
        var versions = new ArrayList<>(List.of(1L));
        long rewritten = 0;
        for (int id = 1; id < 600; id++) {
            versions.add(append(dataset, id, id + 1).version());
            rewritten += keepUp(dataset);
            assertThat(dataset.latest().manifest().byteSize()).isLessThan(8 << 10);
        }

        Snapshot table = open().latest();
        assertThat(ids(table)).isEqualTo(Ids.range(0, 600));
        assertThat(Ids.read(table, CREATED, memory.execution())).isEqualTo(versions);
        assertThat(Ids.read(table, UPDATED, memory.execution())).isEqualTo(versions);
        assertThat(rewritten / 600).as("rewrites of a row").isLessThan(8);

        // Upstream sees no row as older than it is, and its commits keep the way to the exact versions.
        List<Long> seen = Ids.of(upstream("""
                await table.add([{ id: 600n, text: "new" }]);
                await table.delete("id = 600 OR id = 599");
                return (await table.query().select(["id", "%s"]).toArray()).map((row) => row.%<s);""".formatted(CREATED)));
        assertThat(seen).hasSize(599).isNotEqualTo(versions.subList(0, 599));
        assertThat(IntStream.range(0, 599)).allMatch(row -> seen.get(row) >= versions.get(row));
        assertThat(Ids.read(open().latest(), CREATED, memory.execution())).isEqualTo(versions.subList(0, 599));
    }

    @Test
    void exactVersionsOutliveTheColumnsBesideThem() {
        Dataset dataset = create(0, 1, true);
        LongStream.range(1, 200).forEach(id -> append(dataset, id, id + 1));
        keepUp(dataset);
        AddColumns.computed(dataset, List.of(Map.entry("n", "id")), memory.execution());
        DropColumns.run(dataset, List.of("id", "text"), memory.execution());

        assertThat(Ids.read(open().latest(), CREATED, memory.execution())).isEqualTo(Ids.range(1, 201));
        assertThat(Ids.of(upstream("""
                await table.add([{ n: 200n }]);
                await table.optimize();
                return (await table.query().toArray()).map((row) => row.n);"""))).containsExactlyInAnyOrderElementsOf(Ids.range(0, 201));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void mixedSmallWritesStayWithinTheirShareOfTheDisk(int seed) throws IOException {
        var random = new Random(seed);
        int next = 100_000;
        Dataset dataset = create(0, next, true);
        var model = new TreeMap<Long, List<Object>>();
        lineage(dataset.latest()).forEach(row -> model.put((Long) row.getFirst(), row));
        LongSummaryStatistics before = files();
        int writes = 300;
        for (int write = 0; write < writes; write++) {
            long version = dataset.latest().version() + 1;
            List<Long> some = random.longs(seed == 1 ? 1 : 40, 0, next).boxed().toList();
            String filter = some.stream().map(String::valueOf).collect(Collectors.joining(",", "_rowid IN (", ")"));
            switch (random.nextInt(4)) {
                case 0 -> {
                    long id = next++;
                    append(dataset, id, next);
                    model.put(id, List.of(id, "row " + id, id, version, version));
                }
                case 1 -> {
                    Deletes.run(dataset, filter, memory.execution());
                    some.forEach(model::remove);
                }
                default -> {
                    update(dataset, filter);
                    some.forEach(id ->
                            model.computeIfPresent(id, (_, row) -> List.of(id, "changed", id, row.get(3), version)));
                }
            }
            keepUp(dataset);
            assertThat(dataset.latest().manifest().byteSize()).isLessThan(16 << 10);
        }

        assertThat((files().getSum() - before.getSum()) / writes).isLessThan(32 << 10);
        assertThat((files().getCount() - before.getCount()) / writes).isLessThan(8);
        assertThat(lineage(open().latest())).isEqualTo(List.copyOf(model.values()));
        assertUpstreamAgrees(dataset.latest());
    }

    @Tag("partner")
    @ParameterizedTest
    @CsvSource({
        "10,true",
        "30,true",
        "180,true",
        "500,true",
        "970,true",
        "30,false",
        "180,false",
        "500,false",
        "900,false",
        "975,false",
        "990,false"
    })
    void aScatteredChangeOfAMillionRowsLeavesASmallManifest(int perMille, boolean updates) {
        Dataset dataset = create(0, 1_000_000, true);
        long changed = Queries.count(dataset.latest(), scattered(perMille), memory.execution());
        assertThat(changed).isBetween(900L * perMille, 1000L * perMille + 2000);
        if (updates) {
            update(dataset, scattered(perMille));
        } else {
            Deletes.run(dataset, scattered(perMille), memory.execution());
        }
        keepUp(dataset);

        Snapshot table = append(dataset, 1_000_000, 1_000_001);
        assertThat(table.manifest().byteSize()).isLessThan(64 << 10);
        assertThat(table.rowCount()).isEqualTo(1_000_001 - (updates ? 0 : changed));
        assertThat(Queries.count(
                        table,
                        "_rowid = id AND text = 'row ' || CAST(id AS string) AND " + UPDATED + " = 1",
                        memory.execution()))
                .isEqualTo(1_000_000 - changed);
        assertThat(Queries.count(table, UPDATED + " = 2 AND " + scattered(perMille), memory.execution()))
                .isEqualTo(updates ? changed : 0);
        assertUpstreamAgrees(table);

        Snapshot asked = Compaction.run(dataset, FragmentWriter.FULL_ROWS, memory.execution())
                .snapshot();
        assertThat(asked.manifest().byteSize()).isLessThan(64 << 10);
        assertThat(asked.rowCount()).isEqualTo(table.rowCount());
    }

    /// Each row's id is its `_rowid`.
    private void assertUpstreamAgrees(Snapshot table) {
        List<Long> ids = ids(table);
        List<Long> some = IntStream.range(0, 50)
                .mapToObj(i -> ids.get((int) ((long) i * ids.size() / 50)))
                .toList();
        JsonNode seen = upstream("""
                const all = await table.query().select(["id"]).withRowId().toArrow();
                const [id, rowId] = ["id", "_rowid"].map((name) => all.getChild(name).toArray());
                return {
                  rows: id.length,
                  sum: id.reduce((sum, each) => sum + each, 0n),
                  same: id.every((each, row) => each == rowId[row]),
                  taken: await ids(table.takeRowIds(%s.map(BigInt))),
                };""".formatted(some));
        assertThat(seen.get("rows").asInt()).isEqualTo(ids.size());
        assertThat(seen.get("sum").asLong())
                .isEqualTo(ids.stream().mapToLong(id -> id).sum());
        assertThat(seen.get("same").asBoolean()).isTrue();
        assertThat(Ids.of(seen.get("taken"))).containsExactlyInAnyOrderElementsOf(some);
    }

    @ParameterizedTest
    @EnumSource(FileVersion.class)
    void blankRowsOfEveryTypeShowToNobody(FileVersion version) {
        var schema = new Schema(RandomData.everyType().getFields().stream()
                .filter(field -> version == FileVersion.V2_2
                        || !List.of("map", "pairs", "pair").contains(field.getName()))
                .map(field -> field.getName().equals("c9") ? Fields.withNullability(field, false) : field)
                .toList());
        Dataset dataset = open();
        try (BatchStream rows =
                Batches.stream(schema, List.of(RandomData.batch(schema, 60_000, new Random(1), memory.allocator())))) {
            Overwrites.create(dataset, rows, new TableOptions(version, true), memory.execution());
        }
        Deletes.run(dataset, "_rowid % 3 = 1", memory.execution());
        Query some = Query.builder().filter("_rowid % 1000 < 20").build();
        List<List<Object>> before = RandomData.rows(Queries.run(dataset.latest(), some, memory.execution()));

        Compaction compaction = Compaction.plan(
                dataset, new CompactionPlan(FragmentWriter.FULL_ROWS, CompactionPlan.Effort.QUIET), memory.execution());
        List<Fragment> output = compaction.tasks().getFirst().run(open(), memory.execution(), _ -> {});
        Deletes.run(dataset, "_rowid = 500", memory.execution());
        Snapshot after = compaction
                .commit(List.of(output), memory.execution().cancellation())
                .snapshot();

        assertThat(after.blankRows(after.fragments().getFirst())).isEqualTo(20_000);
        assertThat(after.rowCount()).isEqualTo(39_999);
        assertThat(RandomData.rows(Queries.run(after, some, memory.execution())))
                .isEqualTo(before);
        assertThat(keepUp(dataset)).isZero();
        assertThat(upstream("""
                const read = (await table.query().select(["c9", "c10", "c11", "c20"]).toArrow()).numRows;
                await table.update({ where: "c9 = 'whale'", values: { c10: "changed" } });
                await table.optimize();
                return [read, await table.countRows()];""")).hasToString("[39999,39999]");
    }

    @Test
    void blankRowsLetAColumnBecomeNotNullable() {
        Dataset dataset = create(0, 60_000, true);
        Deletes.run(dataset, "id % 3 = 1", memory.execution());
        Snapshot table = Compaction.plan(
                        dataset,
                        new CompactionPlan(FragmentWriter.FULL_ROWS, CompactionPlan.Effort.QUIET),
                        memory.execution())
                .run(memory.execution(), Progress.NONE)
                .snapshot();
        assertThat(table.blankRows(table.fragments().getFirst())).isEqualTo(20_000);

        AlterColumns.run(dataset, List.of(new AlterColumns.Alteration("text", null, false, null)), memory.execution());

        assertThat(upstream("""
                await table.addColumns([{ name: "loud", valueSql: "upper(text)" }]);
                return await table.countRows("loud LIKE 'ROW %'");""").asInt()).isEqualTo(40_000);
    }

    @Test
    void scatteredIdsThatTwoRowsShareAreNotRewrittenForEver() {
        Dataset dataset = create(0, 400_000, true);
        update(dataset, scattered(500));
        // As a faulty writer might, bring back the rows that the update replaced.
        Snapshot read = dataset.latest();
        Delete.Builder revive = Delete.newBuilder()
                .addChanged(read.fragments().getFirst().stored().toBuilder().clearDeletions());
        Snapshot shared = dataset.commits()
                .commit(read, Transaction.newBuilder().setDelete(revive).build(), false)
                .orElseThrow();
        Deletes.run(dataset, "id < 10", memory.execution());
        long rows = dataset.latest().rowCount();
        assertThat(shared.rowCount()).isGreaterThan(550_000);

        keepUp(dataset);

        assertThat(dataset.latest().rowCount()).isEqualTo(rows);
    }

    @Test
    void aFragmentWithManyDeletedRowsIsSplitOnceDeletesGoOn() {
        Dataset dataset = create(0, 400_000, true);
        Deletes.run(dataset, scattered(150), memory.execution());
        assertThat(keepUp(dataset)).isZero();
        for (int id = 0; id < 40; id++) {
            Deletes.run(dataset, "_rowid = " + id, memory.execution());
            keepUp(dataset);
        }

        Snapshot table = dataset.latest();
        assertThat(table.fragments())
                .hasSize(4)
                .allMatch(fragment -> table.deletions(fragment).serializedSizeInBytes() < 17 << 10);
        assertThat(table.manifest().byteSize()).isLessThan(4 << 10);
        assertUpstreamAgrees(table);
    }
}
