package io.monodon.lance.dataset.indexing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.testing.Ids;
import java.util.ArrayList;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexLifeCycleTest extends IndexFixture {
    private static Progress duringBuild(Runnable action) {
        var done = new AtomicBoolean();
        return new Progress() {
            @Override
            public void report(double share) {
                if (!done.getAndSet(true)) {
                    action.run();
                }
            }
        };
    }

    @Test
    void anEmptyTableTakesAnIndexThatLaterCatchesUp() {
        Dataset dataset = create(0, 0, true);
        assertThat(IndexStatistics.of(index(dataset, "id", IndexKind.BTREE), "id_idx")
                        .unindexedRows())
                .isZero();
        index(dataset, "text", IndexKind.BITMAP);
        assertThat(upstream("return table.countRows('id = 3');").asInt()).isZero();

        Snapshot behind = append(dataset, 0, 10);
        assertThat(IndexCatchUp.isDue(behind, false)).isFalse();
        assertThat(IndexCatchUp.isDue(behind, true)).isTrue();
        assertThat(checked(behind, "id = 3")).containsExactly(3L);
        Snapshot after = catchUp(dataset);
        assertThat(IndexCatchUp.isDue(after, true)).isFalse();
        assertThat(plan(after, "id = 3 OR text = 'row 4'"))
                .contains("id_idx (BTREE), text_idx (BITMAP)")
                .doesNotContain("Scan");
        assertThat(catchUp(dataset).version()).isEqualTo(after.version());

        assertThat(Indexes.names(Indexes.drop(dataset, "id_idx", Cancellation.withoutDeadline())))
                .containsExactly("text_idx");
        assertThatThrownBy(() -> Indexes.drop(dataset, "id_idx", Cancellation.withoutDeadline()))
                .hasMessageContaining("does not exist");
        assertThat(plan(dataset.at(after.version()), "id = 3")).contains("id_idx");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void segmentsStayFewAndUpstreamReadsThem(boolean stableRowIds) {
        Dataset dataset = create(0, 5_000, stableRowIds);
        index(dataset, "id", IndexKind.BTREE);
        var counts = new ArrayList<Integer>();
        for (int from = 5_000; from < 65_000; from += 3_000) {
            append(dataset, from, from + 3_000);
            counts.add(IndexStatistics.of(catchUp(dataset), "id_idx").segments());
        }
        assertThat(Collections.max(counts)).isBetween(2, 5);
        append(dataset, 65_000, 65_010);
        assertThat(IndexStatistics.of(catchUp(dataset), "id_idx").segments()).isGreaterThan(1);
        assertThat(checked(dataset.latest(), "id IN (1, 40000, 65005)")).hasSize(3);
        assertThat(Ids.of(upstream("""
                const query = table.query().where("id IN (1, 40000, 65005)");
                assert.match(await query.explainPlan(true), /ScalarIndexQuery/);
                await table.optimize();
                return ids(query);"""))).containsExactlyInAnyOrder(1L, 40_000L, 65_005L);
        assertThat(checked(dataset.latest(Long.MAX_VALUE), "id IN (1, 40000, 65005)"))
                .hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void writesDuringABuildAreNotMissed(boolean stableRowIds) {
        Dataset dataset = create(0, 100, stableRowIds);
        index(dataset, "text", IndexKind.BTREE);
        Snapshot built = index(dataset, "text", IndexKind.BITMAP, duringBuild(() -> {
            assertThat(plan(dataset.latest(), "text = 'row 1'")).contains("(BTREE)");
            update(dataset, "id = 1", "text", "'row 2'");
            append(dataset, 100, 110);
        }));
        assertThat(plan(built, "text = 'row 1'")).contains("(BITMAP)", "Scan");
        assertThat(checked(built, "text IN ('row 1', 'row 105')")).containsExactly(105L);
        assertThat(checked(built, "text = 'row 2'")).containsExactly(2L, 1L);

        Deletes.run(dataset, "id = 7", memory.execution());
        Snapshot restored = index(
                dataset,
                "text",
                IndexKind.BTREE,
                duringBuild(() -> dataset.restore(1, Cancellation.withoutDeadline())));
        assertThat(checked(restored, "text = 'row 7'")).containsExactly(7L);

        Snapshot overwritten = index(dataset, "text", IndexKind.BTREE, duringBuild(() -> {
            try (BatchStream rows = Ids.rows(500, 600, memory.allocator())) {
                Overwrites.run(dataset, rows, memory.execution());
            }
        }));
        assertThat(checked(overwritten, "text IN ('row 7', 'row 501')")).containsExactly(501L);
    }

    @Test
    void aBuildThatDoesNotCommitLeavesNoFiles() {
        Dataset dataset = create(0, 100, true);
        assertThatThrownBy(() -> index(dataset, "id", IndexKind.BTREE, new Progress() {
                    @Override
                    public void beforeCommit() {
                        throw ErrorCode.CANCELLED.error("Stopped");
                    }
                }))
                .hasMessage("Stopped");
        assertThat(dataset.files().store().list(TableFiles.INDEXES)).isEmpty();

        index(dataset, "id", IndexKind.BTREE);
        append(dataset, 100, 110);
        Snapshot after = IndexCatchUp.run(
                dataset,
                true,
                memory.execution(),
                duringBuild(() -> Indexes.drop(dataset, "id_idx", Cancellation.withoutDeadline())));
        assertThat(Indexes.names(after)).isEmpty();
        assertThat(dataset.files().store().list(TableFiles.INDEXES)).hasSize(2);
    }

    @Test
    void aBranchExtendsTheIndexThatItInherits() {
        Dataset main = create(0, 10_000, true);
        main.createBranch("side", index(main, "id", IndexKind.BTREE));
        Dataset side = main.branch("side");
        append(side, 10_000, 10_010);
        Snapshot after = catchUp(side);
        assertThat(IndexStatistics.of(after, "id_idx").segments()).isEqualTo(2);
        assertThat(checked(after, "id IN (5, 10005)")).containsExactly(5L, 10_005L);
        assertThat(checked(main.latest(), "id IN (5, 10005)")).containsExactly(5L);
    }

    @Test
    void aFewMovedRowsWaitUntilTheyAreAskedFor() {
        Dataset dataset = create(0, 10_000, true);
        index(dataset, "text", IndexKind.BTREE);
        update(dataset, "id = 1", "text", "'moved'");
        assertThat(IndexCatchUp.isDue(dataset.latest(), false)).isFalse();
        assertThat(IndexCatchUp.isDue(append(dataset, 10_000, 11_023), false)).isFalse();
        append(dataset, 11_023, 11_024);
        Snapshot lazy = IndexCatchUp.run(dataset, false, memory.execution(), Progress.NONE);
        assertThat(IndexStatistics.of(lazy, "text_idx").unindexedRows()).isOne();
        assertThat(checked(lazy, "text IN ('moved', 'row 10001')")).containsExactly(1L, 10_001L);
        String stale = "return ids(table.query().where(`text IN ('row 1', 'row 2')`));";
        assertThat(Ids.of(upstream(stale))).containsExactly(2L);
        assertThat(IndexStatistics.of(catchUp(dataset), "text_idx").unindexedRows())
                .isZero();
        assertThat(Ids.of(upstream(stale))).containsExactly(2L);

        update(dataset, "id % 10 = 0", "text", "'many'");
        assertThat(IndexCatchUp.isDue(dataset.latest(), false)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void compactedRowsAreIndexedAgain(boolean stableRowIds) {
        Dataset dataset = create(0, 10_000, stableRowIds);
        append(dataset, 10_000, 20_000);
        index(dataset, "id", IndexKind.BTREE);
        Deletes.run(dataset, "id % 2 = 0 AND id < 10000", memory.execution());
        assertThat(Compaction.run(dataset, 10_000, memory.execution()).fragmentsAdded())
                .isOne();
        Snapshot after = IndexCatchUp.run(dataset, false, memory.execution(), Progress.NONE);
        assertThat(IndexStatistics.of(after, "id_idx").unindexedRows()).isZero();
        assertThat(checked(after, "id IN (2, 3, 10002)")).containsExactly(10_002L, 3L);
        assertThat(Ids.of(upstream("return ids(table.query().where('id IN (2, 3, 10002)'));")))
                .containsExactlyInAnyOrder(3L, 10_002L);
    }

    @Test
    void aWideFilterScans() {
        Dataset dataset = create(0, 100_000, true);
        index(dataset, "text", IndexKind.BTREE);
        Snapshot snapshot = index(dataset, "id", IndexKind.BTREE);
        assertThat(checked(snapshot, "id < 12400 AND text = 'row 12345'")).containsExactly(12_345L);
        assertThat(checked(snapshot, "id < 12400 AND text BETWEEN 'row 1' AND 'row 2'"))
                .hasSize(3_512);
        assertThat(plan(snapshot, "id > 5")).doesNotContain("IndexLookup");
        assertThat(plan(snapshot, "id > 50000 AND id < 50003"))
                .contains("found=2")
                .doesNotContain("Filter");
    }
}
