package io.monodon.derive.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batches;
import io.monodon.base.Progress;
import io.monodon.derive.diff.Replay;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.edit.AlterColumns;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.DropColumns;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Memory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LanceMergeTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @AutoClose
    private final Engine engine = new Engine(16 << 20);

    @TempDir
    Path folder;

    private Dataset main;
    private Dataset branch;

    private void create(boolean stable) {
        main = engine.open(new LocalStore(folder));
        Ids.create(main, 0, 30, new TableOptions(TableOptions.DEFAULT.fileVersion(), stable), memory.execution());
        Ids.append(main, 30, 60, memory.execution());
        fork();
    }

    private void fork() {
        main.createBranch("dev", main.latest());
        branch = main.branch("dev");
    }

    private MergeReport merge() {
        return merge(new MergeOptions(null, false, null));
    }

    private MergeReport merge(MergeOptions.Side winner) {
        return merge(new MergeOptions(winner, false, null));
    }

    private MergeReport merge(MergeOptions options) {
        return new LanceMerge(main, branch.latest(), options, Progress.NONE, memory.execution()).run();
    }

    private Map<Long, Map<String, Object>> read(Snapshot version) {
        return Replay.rows(Queries.run(version, Query.builder().build(), memory.execution())).stream()
                .collect(Collectors.toMap(row -> (Long) row.get("id"), row -> row));
    }

    private void set(Dataset table, String text, String filter) {
        Updates.run(table, List.of(Map.entry("text", "'" + text + "'")), filter, memory.execution());
    }

    private void add(Dataset table, String column, String value) {
        AddColumns.computed(table, List.of(Map.entry(column, value)), memory.execution());
    }

    private List<String> files() {
        return main.files().root().list("").stream()
                .map(ObjectInfo::path)
                .sorted()
                .toList();
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 8));
    }

    private void edit(Dataset table, String side, int firstId, Random random) {
        for (int step = 0; step < 6; step++) {
            String some = "id %% %d = %d".formatted(7 + random.nextInt(9), random.nextInt(7));
            switch (random.nextInt(6)) {
                case 0 -> Ids.append(table, firstId + 10L * step, firstId + 10L * step + 4, memory.execution());
                case 1 -> Deletes.run(table, some, memory.execution());
                case 2, 3 -> set(table, side + step, some);
                case 4 -> Compaction.run(table, 20 + random.nextInt(100), memory.execution());
                default -> {
                    if (table.latest().schema().find(side).isEmpty()) {
                        add(table, side, "id * 2");
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void givesWhatAMergeByKeyWould(int seed) {
        var random = new Random(seed * 0x9E3779B97F4A7C15L);
        create(true);
        Map<Long, Map<String, Object>> base = read(main.latest());
        edit(main, "ours", 100, random);
        edit(branch, "theirs", 200, random);
        Map<Long, Map<String, Object>> ours = read(main.latest());
        Map<Long, Map<String, Object>> theirs = read(branch.latest());
        MergeOptions.Side winner = random.nextBoolean() ? MergeOptions.Side.MAIN : MergeOptions.Side.BRANCH;

        var expected = new HashMap<Long, List<Object>>();
        long conflicts = 0;
        for (long id = 0; id < 300; id++) {
            Object was = value(base, id, "text");
            Object mine = value(ours, id, "text");
            Object other = value(theirs, id, "text");
            boolean conflict =
                    !Objects.equals(mine, was) && !Objects.equals(other, was) && (mine != null || other != null);
            conflicts += conflict ? 1 : 0;
            Object text = Objects.equals(other, was) || (conflict && winner == MergeOptions.Side.MAIN) ? mine : other;
            if (text != null) {
                expected.put(id, Arrays.asList(text, value(ours, id, "ours"), value(theirs, id, "theirs")));
            }
        }

        long before = main.latest().version();
        assertThat(merge(new MergeOptions(null, true, null)).conflictCount()).isEqualTo(conflicts);
        MergeReport report = merge(winner);
        assertThat(main.latest().version()).isEqualTo(before + (report.status() == MergeReport.Status.MERGED ? 1 : 0));
        assertThat(merge(winner).status()).isEqualTo(MergeReport.Status.UP_TO_DATE);
        main.branches().delete("dev");
        var found = new HashMap<Long, List<Object>>();
        read(main.latest())
                .forEach(
                        (id, row) -> found.put(id, Arrays.asList(row.get("text"), row.get("ours"), row.get("theirs"))));
        assertThat(found).isEqualTo(expected);
        assertThat(Ids.read(main.latest(), "_rowid", memory.execution())).doesNotHaveDuplicates();
    }

    private static @Nullable Object value(Map<Long, Map<String, Object>> table, long id, String column) {
        return table.getOrDefault(id, Map.of()).get(column);
    }

    @Test
    void listsConflictsAndLeavesNoFileWhenItDoesNotCommit() {
        create(true);
        set(main, "mine", "id IN (1, 2)");
        Deletes.run(main, "id IN (3, 4)", memory.execution());
        set(branch, "other", "id IN (1, 3, 5)");
        Deletes.run(branch, "id IN (2, 4)", memory.execution());
        add(branch, "twice", "id * 2");
        List<String> files = files();

        MergeReport report = merge();
        assertThat(report.status()).isEqualTo(MergeReport.Status.CONFLICTS);
        assertThat(report.conflicts())
                .map(conflict -> conflict.row().path("id") + " " + conflict.main() + " " + conflict.branch())
                .containsExactlyInAnyOrder("1 UPDATE UPDATE", "2 UPDATE DELETE", "3 DELETE UPDATE");

        var failed = List.of(new MergeReport.FailedCheck(1, "gave rows"));
        Function<SourceVersion, List<MergeReport.FailedCheck>> checks = merged -> {
            assertThat(read(((LanceVersion) merged).snapshot()).get(5L).get("twice"))
                    .isEqualTo(10L);
            return failed;
        };
        assertThat(merge(new MergeOptions(MergeOptions.Side.BRANCH, false, checks))
                        .status())
                .isEqualTo(MergeReport.Status.CHECKS_FAILED);
        assertThat(merge(new MergeOptions(MergeOptions.Side.BRANCH, true, _ -> List.of()))
                        .status())
                .isEqualTo(MergeReport.Status.READY);
        assertThat(files()).isEqualTo(files);
    }

    @Test
    void checksAgainWhenAnotherProcessCommitsMeanwhile() {
        create(true);
        Ids.append(branch, 100, 101, memory.execution());
        var seen = new ArrayList<Long>();
        try (var other = new Engine(1 << 20)) {
            merge(new MergeOptions(null, false, merged -> {
                seen.add(((LanceVersion) merged).snapshot().rowCount());
                if (seen.size() == 1) {
                    Deletes.run(other.open(new LocalStore(folder)), "id = 0", memory.execution());
                }
                return List.of();
            }));
        }
        assertThat(seen).containsExactly(61L, 60L);
    }

    @Test
    void takesABranchOnceUnlessMainIsRestoredOrTheBranchIsMadeAgain() {
        create(true);
        Ids.append(branch, 100, 101, memory.execution());
        assertThat(merge().version()).isEqualTo("3");
        Compaction.run(branch, 1000, memory.execution());
        assertThat(merge().status()).isEqualTo(MergeReport.Status.UP_TO_DATE);
        Ids.append(branch, 101, 102, memory.execution());
        assertThat(merge().refusals()).containsExactly(MergeReport.Refusal.mergedBefore());
        main.restore(2, memory.execution().cancellation());
        assertThat(merge().counts().inserted()).isEqualTo(2);
        main.branches().delete("dev");
        fork();
        Ids.append(branch, 102, 103, memory.execution());
        merge();
        assertThat(read(main.latest())).hasSize(63);
    }

    @Test
    void followsMainsRenamesAndRefusesTheBranchs() {
        create(true);
        set(branch, "other", "id = 1");
        AlterColumns.run(main, List.of(new AlterColumns.Alteration("text", "body", null, null)), memory.execution());
        merge();
        assertThat(read(main.latest()).get(1L).get("body")).hasToString("other");

        main.branches().delete("dev");
        fork();
        DropColumns.run(branch, List.of("body"), memory.execution());
        add(branch, "twice", "id * 2");
        add(main, "twice", "id + id");
        assertThat(merge().refusals())
                .map(MergeReport.Refusal::reason)
                .containsExactlyInAnyOrder(
                        MergeReport.Refusal.Reason.COLUMN_DROPPED, MergeReport.Refusal.Reason.COLUMN_CHANGED);
    }

    @Test
    void findsRowsByValueWithoutStableIdsAndLetsNoSideWinThere() {
        create(false);
        set(branch, "other", "id = 41");
        Deletes.run(main, "id < 10", memory.execution());
        Compaction.run(main, 1000, memory.execution());
        long compacted = main.latest().version();
        assertThat(merge().status()).isEqualTo(MergeReport.Status.MERGED);
        assertThat(read(main.latest())).hasSize(50);
        assertThat(read(main.latest()).get(41L).get("text")).hasToString("other");

        main.restore(compacted, memory.execution().cancellation());
        set(main, "mine", "id = 41");
        assertThat(merge(MergeOptions.Side.BRANCH).refusals())
                .map(MergeReport.Refusal::reason)
                .containsExactly(MergeReport.Refusal.Reason.NO_ROW_IDS);
    }

    private void createWithKey() {
        var key = new Field(
                "id",
                new FieldType(
                        false,
                        new ArrowType.Int(64, true),
                        null,
                        Map.of("lance-schema:unenforced-primary-key", "true")),
                List.of());
        main = engine.open(new LocalStore(folder));
        Overwrites.create(
                main,
                Batches.stream(new Schema(List.of(key, Ids.SCHEMA.getFields().getLast())), List.of()),
                TableOptions.DEFAULT,
                memory.execution());
    }

    /// Each side deletes, inserts and renumbers rows, and keeps its own keys unique.
    @ParameterizedTest
    @MethodSource("seeds")
    void leavesOneRowForEachKeyWhicheverSideWins(int seed) {
        var random = new Random(seed * 0x9E3779B97F4A7C15L);
        createWithKey();
        Ids.append(main, 0, 5, memory.execution());
        fork();
        for (Dataset side : List.of(main, branch)) {
            for (int step = 0; step < 8; step++) {
                long key = random.nextInt(7);
                if (read(side.latest()).containsKey(key) && random.nextBoolean()) {
                    set(side, side == main ? "mine" : "other", "id = " + key);
                    continue;
                }
                Deletes.run(side, "id = " + key, memory.execution());
                if (random.nextBoolean()) {
                    Ids.append(side, key, key + 1, memory.execution());
                } else {
                    Updates.run(
                            side, List.of(Map.entry("id", "" + key)), "id = " + random.nextInt(7), memory.execution());
                }
            }
        }
        long before = main.latest().version();
        for (MergeOptions.Side winner : MergeOptions.Side.values()) {
            assertThat(merge(winner).obstacle()).isEmpty();
            assertThat(Ids.read(main.latest(), "id", memory.execution())).doesNotHaveDuplicates();
            main.restore(before, memory.execution().cancellation());
        }
    }

    @Test
    void takesTwoOverwritesForAConflict() {
        create(true);
        for (Dataset side : List.of(main, branch)) {
            Deletes.run(side, "true", memory.execution());
            Ids.append(side, 0, side == main ? 2 : 3, memory.execution());
        }
        assertThat(merge().conflictCount()).isEqualTo(60);
        assertThat(merge(MergeOptions.Side.MAIN).status()).isEqualTo(MergeReport.Status.UP_TO_DATE);
        merge(MergeOptions.Side.BRANCH);
        assertThat(Ids.read(main.latest(), "id", memory.execution())).containsExactly(0L, 1L, 2L);
    }

    @Test
    void refusesEvenADryRunOfRowsThatLackARequiredColumn() {
        create(true);
        add(main, "seven", "7");
        Ids.append(branch, 100, 101, memory.execution());
        assertThat(merge(new MergeOptions(null, true, null)).obstacle().orElseThrow())
                .contains("no value for main's column 'seven'");
    }

    @Test
    void takesTwoInsertsOfOnePrimaryKeyForOneRow() {
        createWithKey();
        fork();
        Ids.append(main, 0, 2, memory.execution());
        Ids.append(branch, 1, 3, memory.execution());
        set(branch, "other", "true");
        assertThat(merge().conflicts())
                .singleElement()
                .satisfies(conflict ->
                        assertThat(conflict.row().path("id").asInt()).isEqualTo(1));
        merge(MergeOptions.Side.BRANCH);
        assertThat(read(main.latest()).values())
                .map(row -> row.get("text").toString())
                .containsExactly("row 0", "other", "other");
    }
}
