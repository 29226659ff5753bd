package io.monodon.lance.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.compaction.CompactionPlan;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.DataFileWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.Ids;
import io.monodon.testing.RandomData;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Upstream cannot read a fragment whose dictionary column has more values than its keys can tell apart.
class DictionaryColumnsTest extends TableFixture {
    private static final Field LABEL = RandomData.field("label", "dict:string:int8:false");
    private static final Schema SCHEMA = new Schema(List.of(RandomData.field("id", "int64"), LABEL));

    /// A batch of 100 rows for each start, whose labels are their ids modulo `labels`.
    private BatchStream rows(int labels, int... starts) {
        return Batches.stream(
                SCHEMA,
                Arrays.stream(starts)
                        .mapToObj(start -> new Batch(
                                List.of(
                                        Vectors.integers(
                                                SCHEMA.getFields().getFirst(),
                                                100,
                                                row -> start + row,
                                                memory.allocator()),
                                        Vectors.build(
                                                LABEL,
                                                memory.allocator(),
                                                vector -> Vectors.fillBytes(
                                                        vector,
                                                        IntStream.range(start, start + 100)
                                                                .mapToObj(id -> id == 899
                                                                        ? null
                                                                        : ("v" + id % labels).getBytes(UTF_8))
                                                                .toList()))),
                                100))
                        .toList());
    }

    private Dataset appended(FileVersion version, int labels, int count) {
        Dataset dataset = open();
        try (BatchStream rows = rows(labels, 0)) {
            Overwrites.create(dataset, rows, new TableOptions(version, true), memory.execution());
        }
        for (int i = 1; i < count; i++) {
            try (BatchStream rows = rows(labels, 100 * i)) {
                Appends.run(dataset, rows, memory.execution());
            }
        }
        return dataset;
    }

    private void assertUpstreamReads(int rows, int labels) {
        assertThat(upstream("""
                const all = await table.query().toArray();
                return [all.length, all.every((row) => row.label == (row.id == 899n ? null : `v${row.id %% %dn}`))];""".formatted(labels))).hasToString("[" + rows + ",true]");
    }

    @ParameterizedTest
    @CsvSource({"V2_2,1000,9", "V2_2,127,1", "V2_0,1000,9", "V2_0,127,1"})
    void fragmentsAreMergedOnlyWhileTheirValuesFit(FileVersion version, int labels, int fragments) {
        Dataset dataset = appended(version, labels, 9);

        Snapshot after = Compaction.run(dataset, 10_000, memory.execution()).snapshot();

        assertThat(after.fragments()).hasSize(fragments);
        assertThat(new CompactionPlan(10_000, CompactionPlan.Effort.BUSY).groups(after))
                .isEmpty();
        assertUpstreamReads(900, labels);
    }

    @Test
    void anUploadOrUpdateWithManyValuesIsSplit() {
        Dataset dataset = appended(FileVersion.V2_2, 1000, 1);
        try (BatchStream rows = rows(1000, 100, 200, 300)) {
            Appends.run(dataset, rows, memory.execution());
        }
        assertUpstreamReads(400, 1000);

        Updates.run(dataset, List.of(Map.entry("id", "id + 1000")), null, memory.execution());

        assertThat(dataset.latest().fragments())
                .extracting(TableFragment::physicalRows)
                .containsExactly(127, 127, 127, 19);
        assertThat(Ids.read(dataset.latest(), "_rowid", memory.execution())).isEqualTo(Ids.range(0, 400));
        assertUpstreamReads(400, 1000);
    }

    @Test
    void aFragmentThatAlreadyHasTooManyIsSplitUnasked() {
        Dataset dataset = appended(FileVersion.V2_2, 1000, 1);
        try (BatchStream rows = rows(1000, 100, 200, 300);
                var file = new DataFileWriter(
                        dataset.files(), dataset.latest().schema(), FileVersion.V2_2, memory.allocator())) {
            Batches.forEach(rows, file::write);
            Fragment whole = Fragment.newBuilder()
                    .addFiles(file.finish())
                    .setPhysicalRows(300)
                    .build();
            Appends.commit(dataset, new StagedRows(dataset.latest().schema(), FileVersion.V2_2, List.of(whole)));
        }
        assertThatThrownBy(() -> assertUpstreamReads(400, 1000)).hasMessageContaining("ictionary");

        Compaction.plan(dataset, new CompactionPlan(10_000, CompactionPlan.Effort.BUSY), memory.execution())
                .run(memory.execution(), Progress.NONE);

        assertUpstreamReads(400, 1000);
    }
}
