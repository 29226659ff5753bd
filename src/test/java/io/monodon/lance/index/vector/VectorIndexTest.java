package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.dataset.indexing.IndexCatchUp;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Query;
import io.monodon.testing.Memory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Indexed searches against exact ones.
class VectorIndexTest {
    private static final float[][] QUERIES = vectors(40, 1);

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private static float[][] vectors(int count, long seed) {
        return VectorTable.clustered(count, 32, Element.FLOAT32, seed);
    }

    private VectorTable table(float[][] vectors, boolean stableRowIds) {
        return new VectorTable(folder, Element.FLOAT32, stableRowIds, vectors, memory.execution());
    }

    private static Query query(SearchOptions options, String filter) {
        return VectorTable.query(QUERIES[0], null, options, filter);
    }

    @ParameterizedTest
    @CsvSource({
        "IVF_FLAT, DOT",
        "IVF_SQ, COSINE",
        "IVF_PQ, L2",
        "IVF_PQ, DOT",
        "IVF_RQ, COSINE",
        "IVF_HNSW_FLAT, COSINE",
        "IVF_HNSW_SQ, L2",
        "IVF_HNSW_PQ, L2"
    })
    void defaultsReachTheRecallGoal(IndexKind kind, Metric metric) {
        try (var table = table(vectors(12_000, 2), true)) {
            table.index(kind, Map.of("distance_type", metric.label()));
            assertThat(table.analyze(query(SearchOptions.DEFAULT, null)))
                    .contains("IndexSearch", kind.name(), "metric=" + metric.label());
            for (String filter : Arrays.asList(null, "id % 2 = 0", "id % 9 = 0")) {
                assertThat(table.defaultRecall(QUERIES, metric, filter))
                        .as(filter)
                        .isGreaterThanOrEqualTo(0.95);
            }
        }
    }

    @Test
    void vectorsWithoutClustersReachTheRecallGoal() {
        var random = new Random(1);
        var vectors = new float[30_050][64];
        for (float[] vector : vectors) {
            IntStream.range(0, 64).forEach(i -> vector[i] = random.nextFloat());
        }
        try (var table = table(Arrays.copyOf(vectors, 30_000), true)) {
            table.index(IndexKind.IVF_PQ, Map.of());
            assertThat(table.defaultRecall(Arrays.copyOfRange(vectors, 30_000, 30_050), Metric.L2, null))
                    .isGreaterThanOrEqualTo(0.95);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void searchesFollowWrites(boolean stableRowIds) {
        var everywhere = new SearchOptions(1000, 1000, 0, 0, false, false);
        float[][] queries = Arrays.copyOf(QUERIES, 8);
        var random = new Random(3);
        try (var table = table(vectors(9000, 2), stableRowIds)) {
            table.index(IndexKind.IVF_FLAT, Map.of());
            for (int step = 0; step < 25; step++) {
                String some = "id % 13 = " + random.nextInt(13);
                switch (step < 5 ? step : random.nextInt(5)) {
                    case 0 -> table.append(vectors(300, random.nextInt(3)));
                    case 1 -> IndexCatchUp.run(table.dataset(), true, memory.execution(), Progress.NONE);
                    case 2 -> Deletes.run(table.dataset(), some, memory.execution());
                    case 3 ->
                        Updates.run(
                                table.dataset(),
                                List.of(Map.entry("v", Arrays.toString(queries[step % 8]))),
                                "id % 50 = " + step,
                                memory.execution());
                    default -> Compaction.run(table.dataset(), 5000, memory.execution());
                }
                for (String filter : Arrays.asList(null, "not (" + some + ")")) {
                    assertThat(table.ids(queries, Metric.L2, everywhere, filter))
                            .as("step " + step)
                            .isEqualTo(table.exactIds(queries, Metric.L2, filter));
                }
            }
        }
    }

    @Test
    void optionsChooseWhatRuns() {
        try (var table = table(vectors(6000, 2), true)) {
            table.index(IndexKind.IVF_SQ, Map.of("num_partitions", "1500"));
            assertThat(table.analyze(query(new SearchOptions(20, 20, 0, 0, false, false), null)))
                    .containsPattern("IndexSearch.*probes=(2[1-9]|[3-9]\\d|\\d{3,})/");
            assertThat(table.analyze(query(new SearchOptions(19, 19, 3, 0, false, false), null)))
                    .contains("probes=19/1500, candidates=30");
            assertThat(table.analyze(query(new SearchOptions(0, 0, 0, 0, true, false), null)))
                    .contains("ExactSearch");
            assertThat(table.analyze(query(SearchOptions.DEFAULT, "id < 30"))).contains("ExactSearch");
            assertThat(table.analyze(VectorTable.query(QUERIES[0], Metric.DOT, SearchOptions.DEFAULT, null)))
                    .contains("ExactSearch");
            assertThat(table.run(query(new SearchOptions(1, 0, 0, 0, false, false), "id % 20 = 0")))
                    .hasSize(10);

            table.append(Collections.nCopies(1024, QUERIES[0]).toArray(float[][]::new));
            assertThat(table.run(query(SearchOptions.DEFAULT, null)).getFirst().getLast())
                    .isEqualTo(0f);
            assertThat(table.run(query(new SearchOptions(0, 0, 0, 0, false, true), null))
                            .getFirst()
                            .getLast())
                    .isNotEqualTo(0f);
            table.append(QUERIES);
            assertThat(table.run(query(new SearchOptions(0, 0, 0, 0, false, true), null))
                            .getFirst()
                            .getLast())
                    .isEqualTo(0f);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT16", "FLOAT32", "FLOAT64"})
    void aRowLiesWithinARangeFromZeroOfItself(Element element) {
        float[][] rows = vectors(200, 2);
        try (var table = new VectorTable(folder, element, true, rows, memory.execution())) {
            var nearest = new Nearest("v", List.of(rows), Metric.COSINE, 1, 0f, 0.001f, SearchOptions.DEFAULT);
            Query query =
                    Query.builder().columns(List.of("id")).nearest(nearest).build();
            assertThat(table.run(query)).hasSize(rows.length);
            table.index(IndexKind.IVF_SQ, Map.of("distance_type", "cosine"));
            assertThat(table.run(query)).hasSize(rows.length);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"COSINE", "DOT"})
    void aSearchWithoutAMetricTakesTheIndexsEvenIfItDoesNotUseIt(Metric metric) {
        try (var table = table(vectors(500, 2), true)) {
            table.index(IndexKind.IVF_FLAT, Map.of("distance_type", metric.label()));
            assertThat(table.exactIds(QUERIES, null, null)).isEqualTo(table.exactIds(QUERIES, metric, null));
            Deletes.run(table.dataset(), "true", memory.execution());
            table.append(vectors(500, 3));
            assertThat(table.ids(QUERIES, null, SearchOptions.DEFAULT, null))
                    .as("when it covers no row")
                    .isEqualTo(table.exactIds(QUERIES, metric, null))
                    .isNotEqualTo(table.exactIds(QUERIES, Metric.L2, null));
        }
    }

    @Test
    void batchesAndRangesMatchAnExactSearch() {
        try (var table = table(vectors(3000, 2), true)) {
            table.index(IndexKind.IVF_FLAT, Map.of());
            for (Float lower : Arrays.asList(null, 35f)) {
                Function<Boolean, List<List<Object>>> rows = bypass -> table.run(Query.builder()
                        .columns(List.of("id"))
                        .nearest(new Nearest(
                                "v",
                                List.of(QUERIES),
                                Metric.L2,
                                5,
                                lower,
                                40f,
                                new SearchOptions(20, 20, 0, 0, bypass, false)))
                        .build());
                assertThat(rows.apply(false)).isNotEmpty().isEqualTo(rows.apply(true));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(value = IndexKind.class, mode = EnumSource.Mode.MATCH_ALL, names = "IVF_.*")
    void tinyTablesAndOddVectorsAreIndexed(IndexKind kind) {
        float[][] vectors = vectors(8, 2);
        vectors[1][3] = Float.NaN;
        vectors[2] = new float[32];
        vectors[3] = vectors[4];
        try (var table = table(vectors, true)) {
            Updates.run(table.dataset(), List.of(Map.entry("v", "null")), "id = 0", memory.execution());
            for (String gone : List.of("false", "id > 3", "id > 2", "true")) {
                Deletes.run(table.dataset(), gone, memory.execution());
                table.index(kind, Map.of("distance_type", "cosine"));
                assertThat(table.ids(QUERIES, Metric.COSINE, SearchOptions.DEFAULT, null))
                        .isEqualTo(table.exactIds(QUERIES, Metric.COSINE, null));
                JsonNode theirs = table.upstream(
                        "return (await table.vectorSearch(args.vector).distanceType('cosine').toArray()).length;",
                        Map.of("vector", QUERIES[0]));
                assertThat(theirs.asInt())
                        .as(gone)
                        .isEqualTo(table.run(query(SearchOptions.DEFAULT, null)).size());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "IVF_PQ, num_sub_vectors, 5, must divide",
        "IVF_PQ, num_bits, 6, 4 or 8",
        "IVF_SQ, num_bits, 4, must be 8",
        "IVF_FLAT, distance_type, hamming, uint8",
        "IVF_FLAT, num_partitions, 0, num_partitions"
    })
    void wrongParametersAreRefused(IndexKind kind, String name, String value, String message) {
        try (var table = table(vectors(3, 2), true)) {
            assertThatThrownBy(() -> table.index(kind, Map.of(name, value)))
                    .isInstanceOf(MonodonException.class)
                    .hasMessageContaining(message);
        }
    }

    @Test
    void aShuffleThatSpillsKeepsEachPartitionsRowsInOrder() {
        try (var shuffle = new Shuffle(new int[] {1, 2}, 4, 20)) {
            for (int row = 0; row < 100; row++) {
                shuffle.add(new int[] {row % 3}, List.of(new byte[] {(byte) row}, new byte[] {7, (byte) -row}));
            }
            for (int partition = 0; partition < 3; partition++) {
                byte[][] columns = shuffle.take(partition);
                assertThat(columns[0]).hasSize(partition == 0 ? 34 : 33);
                for (int i = 0; i < columns[0].length; i++) {
                    assertThat(columns[0][i])
                            .isEqualTo((byte) (3 * i + partition))
                            .isEqualTo((byte) -columns[1][2 * i + 1]);
                }
            }
            assertThat(shuffle.take(3)[0]).isEmpty();
        }
    }
}
