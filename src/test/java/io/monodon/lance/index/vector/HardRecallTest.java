package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.base.Progress;
import io.monodon.lance.dataset.indexing.IndexCatchUp;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.Segment;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.testing.Memory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The recall goal where queries do not look like the rows, or the rows mislead an index.
class HardRecallTest {
    private static final int LENGTH = 32;
    private static final int QUERIES = 100;
    private static final int CLUSTERS = 8;
    private static final SearchOptions FROM_SDK = new SearchOptions(20, 20, 0, 0, false, false);

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private final Random random = new Random(1);

    enum Shape {
        NEAR_DUPLICATES,
        UNEVEN_LENGTHS,
        BETWEEN_CLUSTERS,
        OWN_CLUSTER_EXCLUDED,
        CLUSTERS_AMID_STRAYS,
        SKEWED_OFF_THE_ORIGIN
    }

    private record Case(
            float[][] rows,
            float[][] queries,
            Metric metric,
            @Nullable String filter) {}

    private float[] around(float[] center, double spread) {
        var vector = new float[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            vector[i] = (float) (center[i] + spread * random.nextGaussian());
        }
        return vector;
    }

    private float[] anywhere(double spread) {
        return around(new float[LENGTH], spread);
    }

    private static float[][] many(int count, IntFunction<float[]> vector) {
        return IntStream.range(0, count).mapToObj(vector).toArray(float[][]::new);
    }

    private static float[] mixed(float[] one, double weight, float[] other, double otherWeight) {
        var vector = new float[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            vector[i] = (float) (weight * one[i] + otherWeight * other[i]);
        }
        return vector;
    }

    private Case make(Shape shape, int rows) {
        float[][] centers = many(CLUSTERS, _ -> anywhere(4));
        float[][] clustered = many(rows, id -> around(centers[id % CLUSTERS], 1));
        return switch (shape) {
            case NEAR_DUPLICATES -> {
                float[][] groups = many(rows / 12 + 1, _ -> anywhere(1));
                yield new Case(
                        many(rows, id -> around(groups[id / 12], 0.02)),
                        many(QUERIES, _ -> anywhere(1)),
                        Metric.COSINE,
                        null);
            }
            case UNEVEN_LENGTHS ->
                new Case(
                        many(rows, _ -> mixed(around(centers[0], 4), Math.exp(random.nextGaussian()), centers[0], 0)),
                        many(QUERIES, _ -> anywhere(1)),
                        Metric.DOT,
                        null);
            case BETWEEN_CLUSTERS ->
                new Case(
                        clustered,
                        many(
                                QUERIES,
                                i -> around(mixed(centers[i % CLUSTERS], 0.5, centers[(i + 1) % CLUSTERS], 0.5), 0.3)),
                        Metric.L2,
                        null);
            case OWN_CLUSTER_EXCLUDED ->
                new Case(clustered, many(QUERIES, _ -> around(centers[0], 1)), Metric.L2, "id % " + CLUSTERS + " > 0");
            case SKEWED_OFF_THE_ORIGIN -> {
                float[][] more = many(40, _ -> anywhere(3));
                var offset = new float[LENGTH];
                Arrays.fill(offset, 5);
                yield new Case(
                        many(
                                rows / 2,
                                _ -> mixed(
                                        around(more[(int) (40 * Math.pow(random.nextDouble(), 3))], 0.3),
                                        Math.exp(random.nextGaussian()),
                                        offset,
                                        1)),
                        many(QUERIES, _ -> anywhere(4)),
                        Metric.COSINE,
                        null);
            }
            case CLUSTERS_AMID_STRAYS ->
                new Case(
                        many(rows, id -> id % 50 == 0 ? anywhere(4) : clustered[id]),
                        many(QUERIES, _ -> anywhere(4)),
                        Metric.L2,
                        null);
        };
    }

    private static void assertGoal(
            SoftAssertions softly, VectorTable table, Case some, List<List<Integer>> exact, Object kind) {
        for (SearchOptions options : List.of(SearchOptions.DEFAULT, FROM_SDK)) {
            softly.assertThat(VectorTable.recall(table.ids(some.queries, null, options, some.filter), exact))
                    .as("%s with %d probes", kind, options.minimumProbes())
                    .isGreaterThanOrEqualTo(0.95);
        }
        assertThat(table.analyze(VectorTable.query(some.queries[0], null, FROM_SDK, some.filter)))
                .contains("IndexSearch");
    }

    @ParameterizedTest
    @EnumSource
    void everyKindReachesTheGoal(Shape shape) {
        Case some = make(shape, 12_000);
        try (var table = new VectorTable(folder, Element.FLOAT32, true, some.rows, memory.execution())) {
            List<List<Integer>> exact = table.exactIds(some.queries, some.metric, some.filter);
            SoftAssertions.assertSoftly(softly -> Arrays.stream(IndexKind.values())
                    .filter(IndexKind::isVector)
                    .forEach(kind -> {
                        table.index(kind, Map.of("distance_type", some.metric.label()));
                        assertGoal(softly, table, some, exact, kind);
                    }));
        }
    }

    @Tag("partner")
    @ParameterizedTest
    @EnumSource
    void soDoTheIndexesThatUpstreamBuilt(Shape shape) {
        Case some = make(shape, 12_000);
        try (var table = new VectorTable(folder, Element.FLOAT32, false, some.rows, memory.execution())) {
            List<List<Integer>> exact = table.exactIds(some.queries, some.metric, some.filter);
            SoftAssertions.assertSoftly(softly -> Map.of("ivfFlat", 100, "ivfPq", 60, "ivfRq", 60, "hnswSq", 1)
                    .forEach((kind, partitions) -> {
                        table.upstream(
                                """
                                const config = { distanceType: args.metric, numPartitions: args.partitions, maxIterations: 10, efConstruction: 100 };
                                await table.createIndex("v", { config: lancedb.Index[args.kind](config) });
                                """, Map.of("kind", kind, "partitions", partitions, "metric", some.metric.label()));
                        assertGoal(softly, table, some, exact, kind);
                    }));
        }
    }

    /// The later rows are coded by a model that has seen none like them.
    @ParameterizedTest
    @EnumSource(names = {"IVF_FLAT", "IVF_SQ", "IVF_PQ", "IVF_HNSW_SQ"})
    void soDoSeveralSegmentsOfRowsThatDrift(IndexKind kind) {
        float[][] later = many(5000, _ -> anywhere(3));
        var some = new Case(many(12_000, _ -> anywhere(1)), many(QUERIES, i -> around(later[i], 2)), Metric.L2, null);
        try (var table = new VectorTable(folder, Element.FLOAT32, true, some.rows, memory.execution())) {
            table.index(kind, Map.of());
            table.append(later);
            IndexCatchUp.run(table.dataset(), true, memory.execution(), Progress.NONE);
            table.append(many(100, _ -> anywhere(3)));
            assertThat(Segment.all(table.dataset().latest())).hasSize(2);
            SoftAssertions.assertSoftly(
                    softly -> assertGoal(softly, table, some, table.exactIds(some.queries, Metric.L2, null), kind));
        }
    }

    /// With many partitions, some of those that hold the longest rows have centroids that point away from the query.
    @Test
    void soDoUnevenLengthsInManyPartitions() {
        Case some = make(Shape.UNEVEN_LENGTHS, 40_000);
        try (var table = new VectorTable(folder, Element.FLOAT32, true, some.rows, memory.execution())) {
            table.index(IndexKind.IVF_FLAT, Map.of("distance_type", "dot", "num_partitions", "600"));
            SoftAssertions.assertSoftly(softly ->
                    assertGoal(softly, table, some, table.exactIds(some.queries, Metric.DOT, null), "IVF_FLAT"));
        }
    }

    @Test
    void anEasyQuerySearchesLessThanAHardOne() {
        Case some = make(Shape.NEAR_DUPLICATES, 24_000);
        try (var table = new VectorTable(folder, Element.FLOAT32, true, some.rows, memory.execution())) {
            table.index(IndexKind.IVF_SQ, Map.of());
            assertThat(probes(table, Arrays.copyOf(some.rows, QUERIES))).isLessThan(probes(table, some.queries) / 2);
        }
    }

    private static int probes(VectorTable table, float[][] queries) {
        return Arrays.stream(queries)
                .map(query -> table.analyze(VectorTable.query(query, null, SearchOptions.DEFAULT, null)))
                .mapToInt(plan -> Integer.parseInt(plan.replaceAll("(?s).*probes=(\\d+).*", "$1")))
                .sum();
    }
}
