package io.monodon.derive.diff;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.derive.source.LanceVersion;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.edit.AlterColumns;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.DropColumns;
import io.monodon.lance.dataset.edit.MergeInserts;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.lance.table.Versions;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.Shorthands;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LanceDiffTest {
    private static final RowChanges.Counts NOTHING = new RowChanges.Counts(0, 0, 0);
    private static final Field INT = RandomData.field("", "int32");

    @RegisterExtension
    final Memory memory = new Memory();

    @AutoClose
    private final Engine engine = new Engine(16 << 20);

    @TempDir
    Path folder;

    private int nextId;

    private Dataset create(int rows, boolean stable) {
        Dataset table = engine.open(new LocalStore(folder));
        Ids.create(table, 0, rows, new TableOptions(TableOptions.DEFAULT.fileVersion(), stable), memory.execution());
        nextId = rows;
        return table;
    }

    private List<Map<String, Object>> read(Snapshot version, boolean withId, @Nullable String filter) {
        List<String> columns = namesOf(version, withId);
        return Replay.rows(Queries.run(
                version, Query.builder().columns(columns).filter(filter).build(), memory.execution()));
    }

    private static List<String> namesOf(Snapshot version, boolean withId) {
        return Stream.concat(
                        version.schema().fields().stream().map(LanceField::name),
                        withId ? Stream.of("_rowid") : Stream.empty())
                .toList();
    }

    private RowChanges changes(Snapshot from, Snapshot to) {
        return VersionDiff.of(new LanceVersion(from), new LanceVersion(to))
                .rows(new Selection(namesOf(to, false), null, null), memory.execution());
    }

    private void write(Dataset table, Random random) {
        Execution execution = memory.execution();
        Snapshot now = table.latest();
        String some = "id %% %d = %d".formatted(3 + random.nextInt(5), random.nextInt(3));
        String column = "c" + random.nextInt(2);
        boolean has = now.schema().find(column).isPresent();
        switch (random.nextInt(14)) {
            case 0 -> Ids.append(table, nextId, nextId += 1 + random.nextInt(9), execution);
            case 1 -> Deletes.run(table, some, execution);
            case 2 -> Updates.run(table, List.of(Map.entry("text", "'v" + random.nextInt(2) + "'")), some, execution);
            case 3 -> Updates.run(table, List.of(Map.entry("id", "id + " + random.nextInt(2))), some, execution);
            case 4 -> {
                int first = random.nextInt(nextId);
                try (BatchStream rows = Ids.rows(first, first + 6, execution.allocator())) {
                    MergeInserts.run(table, Shorthands.upsert("id"), rows, execution);
                }
            }
            case 5, 6, 7 -> Compaction.run(table, 10 + random.nextInt(60), execution);
            case 8 -> {
                List<Versions.Entry> kept = table.versions().list();
                table.restore(kept.get(random.nextInt(kept.size())).version(), execution.cancellation());
            }
            case 9, 10 -> {
                if (has) {
                    DropColumns.run(table, List.of(column), execution);
                }
                String value = random.nextBoolean()
                        ? "CAST(NULL AS int)"
                        : "CAST(id % " + (2 + random.nextInt(2)) + " AS int)";
                if (!has || random.nextBoolean()) {
                    AddColumns.computed(table, List.of(Map.entry(column, value)), execution);
                }
            }
            case 11 -> {
                String other = column.equals("c0") ? "c1" : "c0";
                Field type = RandomData.field("", random.nextBoolean() ? "int64" : "int16");
                if (has) {
                    AlterColumns.run(
                            table,
                            List.of(
                                    now.schema().find(other).isEmpty() && random.nextBoolean()
                                            ? new AlterColumns.Alteration(column, other, null, null)
                                            : new AlterColumns.Alteration(column, null, null, type)),
                            execution);
                }
            }
            case 12 ->
                Indexes.create(
                        table, new IndexRequest("ids", "id", IndexKind.BTREE, Map.of()), execution, Progress.NONE);
            default -> {
                if (random.nextInt(3) == 0) {
                    try (BatchStream rows = Ids.rows(5, 25, execution.allocator())) {
                        Overwrites.run(table, rows, execution);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void replaysBetweenAnyTwoVersionsOfASeededHistory(int seed) {
        var random = new Random(seed * 0x9E3779B97F4A7C15L);
        boolean stable = seed % 4 != 0;
        var branches = new ArrayList<>(List.of(create(40, stable)));
        var versions = new ArrayList<>(List.of(branches.getFirst().latest()));
        for (int step = 0; step < 24; step++) {
            Dataset table = branches.get(random.nextInt(branches.size()));
            if (step > 8 && random.nextInt(8) == 0) {
                table.createBranch("b" + step, table.latest());
                branches.add(table.branch("b" + step));
            }
            write(table, random);
            versions.add(table.latest());
        }
        for (int pair = 0; pair < 40; pair++) {
            int from = random.nextInt(versions.size());
            int to = pair % 2 == 0 ? random.nextInt(versions.size()) : Math.min(from + 3, versions.size() - 1);
            assertReplays(versions.get(from), versions.get(to), stable && random.nextBoolean(), random);
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 8));
    }

    private void assertReplays(Snapshot from, Snapshot to, boolean withId, Random random) {
        String filter = random.nextBoolean() ? null : "id % 2 = 0 OR text = 'v1'";
        VersionDiff diff = VersionDiff.of(new LanceVersion(from), new LanceVersion(to));
        var selection = new Selection(
                namesOf(to, withId),
                filter == null ? null : Sql.filter(filter, to.schema().toArrow()),
                null);
        RowChanges changes = diff.rows(selection, memory.execution());
        List<Map<String, Object>> feed = Replay.inPages(changes, Long.MAX_VALUE);
        List<Map<String, Object>> before =
                Replay.reshape(read(from, withId, filter), diff.columns().changes());
        assertThat(Replay.apply(before, feed))
                .as(
                        "from %s@%d to %s@%d",
                        from.files().branch(), from.version(), to.files().branch(), to.version())
                .isEqualTo(Replay.counted(read(to, withId, filter)));
        assertThat(Replay.inPages(changes, 2 + random.nextInt(9))).isEqualTo(feed);
        assertThat(changes.count()).isEqualTo(Replay.countsOf(feed));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void compactionAndIndexBuildsAreNoChanges(boolean stable) {
        Execution execution = memory.execution();
        Dataset table = create(50, stable);
        Ids.append(table, 50, 80, execution);
        Updates.run(table, List.of(Map.entry("text", "'new'")), "id % 9 = 0", execution);
        Snapshot from = Deletes.run(table, "id % 7 = 0", execution).snapshot();
        assertThat(Compaction.run(table, 1000, execution).fragmentsRemoved()).isEqualTo(3);
        Indexes.create(table, new IndexRequest("ids", "id", IndexKind.BTREE, Map.of()), execution, Progress.NONE);
        assertThat(changes(from, table.latest()).count()).isEqualTo(NOTHING);
        assertThat(changes(table.latest(), from).count()).isEqualTo(NOTHING);
    }

    @Test
    void comparesOnlyTheRowsThatHaveChangedThoughAllHaveMoved() {
        Execution execution = memory.execution();
        Dataset table = create(3000, true);
        Snapshot from = Ids.append(table, 3000, 5000, execution);
        Updates.run(table, List.of(Map.entry("text", "'new'")), "id % 1000 = 1", execution);
        Deletes.run(table, "id = 7", execution);
        AddColumns.nulls(table, new Schema(List.of(Fields.named(INT, "empty"))), execution);
        RowChanges changes =
                changes(from, Compaction.run(table, 100_000, execution).snapshot());
        assertThat(changes.matching().suspects()).isEqualTo(5);
        assertThat(changes.count()).isEqualTo(new RowChanges.Counts(0, 5, 1));
    }

    @Test
    void seesAColumnThatWasDroppedAndAddedAgainUnderItsOldId() {
        Execution execution = memory.execution();
        Dataset table = create(10, true);
        Ids.append(table, 10, 20, execution);
        Snapshot from = AddColumns.computed(table, List.of(Map.entry("c", "CAST(id AS int)")), execution);
        DropColumns.run(table, List.of("c"), execution);
        AddColumns.nulls(table, new Schema(List.of(Fields.named(INT, "c"))), execution);
        Snapshot to = Compaction.run(table, 1000, execution).snapshot();
        assertThat(to.field("c").id()).isEqualTo(from.field("c").id());
        assertThat(changes(from, to).count()).isEqualTo(new RowChanges.Counts(0, 20, 0));
    }

    @Test
    void carriesEveryType() {
        Execution execution = memory.execution();
        Schema schema = RandomData.everyType();
        var random = new Random(1);
        Dataset table = engine.open(new LocalStore(folder));
        Supplier<BatchStream> rows =
                () -> Batches.stream(schema, List.of(RandomData.batch(schema, 30, random, execution.allocator())));
        try (BatchStream first = rows.get();
                BatchStream second = rows.get()) {
            Snapshot from = Overwrites.create(table, first, TableOptions.DEFAULT, execution)
                    .snapshot();
            Appends.run(table, second, execution);
            Deletes.run(table, "_rowid % 5 = 0", execution);
            AddColumns.computed(table, List.of(Map.entry("extra", "CAST(_rowid AS bigint)")), execution);
            Snapshot to = Compaction.run(table, 1000, execution).snapshot();
            RowChanges changes = changes(from, to);
            assertThat(changes.count()).isEqualTo(new RowChanges.Counts(24, 24, 6));
            List<Map<String, Object>> before = read(from, false, null);
            before.forEach(row -> row.put("extra", null));
            assertThat(Replay.apply(before, Replay.inPages(changes, 7)))
                    .isEqualTo(Replay.counted(read(to, false, null)));
        }
    }
}
