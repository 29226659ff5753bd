package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.monodon.base.Progress;
import io.monodon.lance.dataset.indexing.IndexCatchUp;
import io.monodon.lance.dataset.indexing.IndexStatistics;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.RecallSample;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// Checks of real searches, and the effort that follows from them.
class LiveRecallTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    /// Searches, and checks every search that is offered.
    private List<List<Integer>> checked(VectorTable table, float[][] queries, SearchOptions options, String filter) {
        return Arrays.stream(queries)
                .map(vector -> {
                    var samples = new ArrayList<RecallSample>();
                    List<Integer> ids = VectorTable.idsOf(RandomData.rows(Queries.runAnalyzed(
                                    table.dataset().latest(),
                                    VectorTable.query(vector, null, options, filter),
                                    samples::add,
                                    memory.execution())
                            .rows()));
                    samples.forEach(sample -> sample.check(memory.execution()));
                    return ids;
                })
                .toList();
    }

    private static Optional<LiveRecall.Measured> reported(VectorTable table) {
        return IndexStatistics.of(table.dataset().latest(), "v_idx").recall();
    }

    @Test
    void onlyTheRecallOfRealDefaultSearchesIsReported() {
        float[][] queries = VectorTable.clustered(60, 48, Element.FLOAT32, 1);
        try (var table = new VectorTable(
                folder,
                Element.FLOAT32,
                true,
                VectorTable.clustered(9000, 48, Element.FLOAT32, 2),
                memory.execution())) {
            table.index(IndexKind.IVF_SQ, Map.of("num_partitions", "400"));
            table.append(VectorTable.clustered(200, 48, Element.FLOAT32, 3));
            checked(table, queries, new SearchOptions(1, 1, 0, 0, false, false), null);
            checked(table, queries, new SearchOptions(0, 0, 0, 0, true, false), null);
            assertThat(reported(table)).isEmpty();

            double recall = VectorTable.recall(
                    checked(table, queries, SearchOptions.DEFAULT, "id % 3 > 0"),
                    table.exactIds(queries, Metric.L2, "id % 3 > 0"));
            assertThat(reported(table).orElseThrow().queries()).isEqualTo(queries.length);
            assertThat(reported(table).orElseThrow().recall()).isCloseTo(recall, within(1e-9));

            table.index(IndexKind.IVF_FLAT, Map.of());
            assertThat(reported(table)).as("of a new index").isEmpty();
        }
    }

    /// Each query's neighbours lie alone in a direction that the model never saw, in a partition far from the query's.
    @Test
    void searchesThatFallShortAreCorrected() {
        var random = new Random(1);
        var rows = new float[9000][3];
        var hidden = new float[10][3];
        var queries = new float[100][3];
        Arrays.stream(rows).forEach(row -> row[0] = random.nextFloat(50, 100));
        Arrays.setAll(hidden, i -> new float[] {0, 1000 + i, 0});
        Arrays.setAll(queries, _ -> new float[] {1, 1 + random.nextFloat(), 0});
        try (var table = new VectorTable(folder, Element.FLOAT32, true, rows, memory.execution())) {
            table.index(IndexKind.IVF_FLAT, Map.of("distance_type", "dot"));
            table.append(hidden);
            table.append(Arrays.copyOf(rows, 4200));
            IndexCatchUp.run(table.dataset(), true, memory.execution(), Progress.NONE);
            List<List<Integer>> exact = table.exactIds(queries, Metric.DOT, null);

            List<List<Integer>> found = checked(table, queries, SearchOptions.DEFAULT, null);
            assertThat(VectorTable.recall(found.subList(0, 2), exact.subList(0, 2)))
                    .isLessThan(0.5);
            assertThat(reported(table).orElseThrow().recall())
                    .isCloseTo(VectorTable.recall(found, exact), within(1e-9));
            assertThat(reported(table).orElseThrow().effort().level()).isPositive();
            assertThat(table.defaultRecall(queries, Metric.DOT, null)).isEqualTo(1);
        }
    }

    @Test
    void effortRisesUpToExactSearchAndFallsAgain() {
        var index = new LiveRecall();
        index.add(0, Effort.USUAL);
        assertThat(index.effort()).as("after one bad query").isEqualTo(Effort.USUAL);
        for (int i = 0; i < 500; i++) {
            index.add(0.93, index.effort());
        }
        assertThat(index.effort()).isEqualTo(Effort.EXACT);
        for (int i = 0; i < 2500; i++) {
            index.add(0.98, index.effort());
        }
        assertThat(index.effort()).isEqualTo(Effort.USUAL);
        assertThat(index.isSteady()).isTrue();
    }
}
