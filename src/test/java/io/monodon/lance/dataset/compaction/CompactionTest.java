package io.monodon.lance.dataset.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.TableFixture;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.testing.Ids;
import io.monodon.testing.RandomData;
import io.monodon.testing.Sdk;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionTest extends TableFixture {
    private List<List<Object>> withLineage(Snapshot snapshot) {
        Query query = Query.builder()
                .columns(List.of("id", "text", "_rowid", "_row_created_at_version", "_row_last_updated_at_version"))
                .build();
        return RandomData.rows(Queries.run(snapshot, query, memory.execution()));
    }

    @Test
    void rowsKeepTheirIdsAndVersions() {
        Dataset dataset = create(0, 3000, true);
        for (int part = 1; part < 6; part++) {
            append(dataset, 2900 + 100 * part, 3000 + 100 * part);
        }
        upstream(
                "await table.delete('id % 3 = 0'); await table.update({ where: 'id % 7 = 1', values: { text: 'changed' } });");
        List<List<Object>> before = withLineage(dataset.latest()).stream()
                .sorted(Comparator.comparing(row -> (Long) row.getFirst()))
                .toList();

        Compaction.Result result = Compaction.run(dataset, FragmentWriter.FULL_ROWS, memory.execution());
        assertThat(List.of(result.fragmentsRemoved(), result.fragmentsAdded())).containsExactly(7, 1);
        assertThat(result.snapshot().fragments().getFirst().physicalRows()).isEqualTo(before.size());
        assertThat(withLineage(result.snapshot())).isEqualTo(before);
        assertThat(Ids.of(upstream("return (await table.query().withRowId().toArray()).map((row) => row._rowid);")))
                .isEqualTo(ids(result.snapshot()));
        assertThat(Ids.of(upstream("return ids(table.takeRowIds([8n, 3100n]));")))
                .containsExactlyInAnyOrder(8L, 3100L);
        assertThat(Compaction.run(dataset, FragmentWriter.FULL_ROWS, memory.execution())
                        .snapshot()
                        .version())
                .isEqualTo(result.snapshot().version());
    }

    @Test
    void bigFragmentsAreLeftAlone() {
        Dataset dataset = create(0, 80, false);
        for (int id = 80; id < 230; id += 10) {
            append(dataset, id, id + 10);
        }
        Snapshot after = Compaction.run(dataset, 100, memory.execution()).snapshot();
        assertThat(after.fragments()).extracting(TableFragment::physicalRows).containsExactly(80, 100, 50);
        assertThat(after.fragments().getFirst().id()).isZero();
        assertThat(ids(after)).isEqualTo(Ids.range(0, 230));
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void upstreamsIndexesStillAnswerInFull(boolean stableRowIds, boolean deleting) {
        Sdk.run("""
                const rows = (from) => Array.from({ length: 300 }, (_, n) => ({ id: from + n, text: `word w${n}`, vector: [from + n, n % 7, n % 3, 1] }));
                const storageOptions = { new_table_enable_stable_row_ids: `${args.stable}` };
                const table = await (await lancedb.connect(args.folder)).createTable("t", rows(0), { storageOptions });
                await table.add(rows(300));
                await table.createIndex("id");
                await table.createIndex("text", { config: lancedb.Index.fts() });
                await table.createIndex("vector", { config: lancedb.Index.ivfFlat({ numPartitions: 2 }) });
                if (args.deleting) await table.delete("id < 150 OR id >= 450");""", Map.of("folder", folder, "stable", stableRowIds, "deleting", deleting));
        assertThat(Compaction.run(open(), 1000, memory.execution()).fragmentsAdded())
                .isEqualTo(1);

        JsonNode seen = upstream("""
                return {
                  near: await ids(table.vectorSearch([0, 0, 0, 1]).limit(10)),
                  exact: await ids(table.vectorSearch([0, 0, 0, 1]).limit(10).bypassVectorIndex()),
                  words: await ids(table.search("word", "fts").limit(1000)),
                  range: await ids(table.query().where("id >= 140 AND id < 160")),
                  indexes: (await table.listIndices()).length,
                  unindexed: (await table.indexStats("id_idx")).numUnindexedRows,
                };""");
        assertThat(Ids.of(seen.get("near"))).hasSize(10).containsExactlyInAnyOrderElementsOf(Ids.of(seen.get("exact")));
        assertThat(Ids.of(seen.get("words")))
                .containsExactlyInAnyOrderElementsOf(deleting ? Ids.range(150, 450) : Ids.range(0, 600));
        assertThat(Ids.of(seen.get("range"))).containsExactlyInAnyOrderElementsOf(Ids.range(deleting ? 150 : 140, 160));
        assertThat(seen.get("indexes").asInt()).isEqualTo(3);
        assertThat(seen.get("unindexed").asInt() == 0).isEqualTo(stableRowIds && !deleting);
    }

    @ParameterizedTest
    @CsvSource({"true", "false"})
    void writesBetweenThePlanAndTheCommitAreKept(boolean stableRowIds) {
        Dataset dataset = create(0, 100, stableRowIds);
        append(dataset, 100, 101);
        append(dataset, 101, 200);
        Deletes.run(dataset, "id < 10", memory.execution());
        Compaction compaction =
                Compaction.plan(dataset, new CompactionPlan(1000, CompactionPlan.Effort.FULL), memory.execution());
        // A task needs nothing of the process that planned it.
        List<Fragment> output = compaction.tasks().getFirst().run(open(), memory.execution(), _ -> {});

        append(dataset, 200, 210);
        upstream("await table.delete('id = 100 OR id % 10 = 5');");
        List<Long> expected = ids(dataset.latest());
        Snapshot after = compaction
                .commit(List.of(output), memory.execution().cancellation())
                .snapshot();

        assertThat(after.fragments()).extracting(TableFragment::physicalRows).containsExactly(190, 10);
        assertThat(ids(after)).isEqualTo(expected).isSorted();
        assertThat(Ids.of(upstream("return ids(table.query());"))).isEqualTo(expected);
    }

    @Test
    void aLargeFragmentIsNotRewrittenForAFewRows() {
        Dataset dataset = create(0, 400_000, true);
        assertThat(dataset.latest().fragments().getFirst().byteSize()).isGreaterThan(1 << 20);
        for (int id = 400_000; id < 400_040; id++) {
            append(dataset, id, id + 1);
            List<List<TableFragment>> groups =
                    new CompactionPlan(FragmentWriter.FULL_ROWS, CompactionPlan.Effort.BUSY).groups(dataset.latest());
            assertThat(groups)
                    .allSatisfy(
                            group -> assertThat(group).hasSizeGreaterThan(6).allMatch(each -> each.liveRows() == 1));
            assertThat(groups.size()).isBetween(id < 400_008 ? 0 : 1, 1);
        }
    }

    @Test
    void smallFragmentsCountAsAPileOnlyInNumbers() {
        Dataset dataset = create(0, 1, true);
        for (int id = 1; id < 30; id++) {
            assertThat(SizeTiers.isUrgent(append(dataset, id, id + 1))).isEqualTo(id >= 23);
        }
    }
}
