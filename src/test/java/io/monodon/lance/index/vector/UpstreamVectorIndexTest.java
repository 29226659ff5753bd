package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.testing.Memory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Upstream searches our indexes as well as it does its own, and we search its indexes at least as well as it does.

class UpstreamVectorIndexTest {
    private static final String SEARCH = """
            const search = (vector) => table.vectorSearch(vector).distanceType(args.metric).nprobes(3).refineFactor(2).select(["id", "_distance"]).limit(10);
            assert.match(await search(args.queries[0]).explainPlan(true), /ANNSubIndex/);
            const ids = [];
            for (const vector of args.queries) ids.push((await search(vector).toArray()).map((row) => row.id));
            return ids;
            """;

    @RegisterExtension
    final Memory memory = new Memory();

    @ParameterizedTest
    @CsvSource({
        "IVF_FLAT, ivfFlat, L2, FLOAT32, 8",
        "IVF_FLAT, ivfFlat, COSINE, FLOAT16, 8",
        "IVF_FLAT, ivfFlat, HAMMING, UINT8, 8",
        "IVF_PQ, ivfPq, L2, FLOAT32, 8",
        "IVF_PQ, ivfPq, COSINE, FLOAT64, 8",
        "IVF_PQ, ivfPq, DOT, FLOAT16, 4",
        "IVF_HNSW_SQ, hnswSq, COSINE, FLOAT32, 8",
        "IVF_HNSW_SQ, hnswSq, DOT, FLOAT32, 8",
        "IVF_HNSW_PQ, hnswPq, L2, FLOAT32, 8",
        "IVF_SQ, hnswSq, L2, FLOAT32, 8",
        "IVF_HNSW_FLAT, hnswSq, L2, FLOAT32, 8",
        "IVF_RQ, ivfRq, L2, FLOAT32, 1",
        "IVF_RQ, ivfRq, DOT, FLOAT32, 1",
        "IVF_RQ, ivfRq, COSINE, FLOAT32, 2",
        "IVF_RQ, ivfRq, L2, FLOAT32, 3",
        "IVF_RQ, ivfRq, DOT, FLOAT32, 4",
        "IVF_RQ, ivfRq, L2, FLOAT16, 5",
        "IVF_RQ, ivfRq, L2, FLOAT32, 6",
        "IVF_RQ, ivfRq, L2, FLOAT32, 7",
        "IVF_RQ, ivfRq, L2, FLOAT32, 8",
        "IVF_RQ, ivfRq, L2, FLOAT32, 9"
    })
    void eachSideUsesTheOthersIndex(
            IndexKind kind, String peer, Metric metric, Element element, int bits, @TempDir Path folder) {
        float[][] queries = VectorTable.clustered(100, 72, element, 1);
        var arguments = Map.of("queries", queries, "metric", metric.label(), "peer", peer, "bits", bits);
        var options = new SearchOptions(3, 3, 2, 0, false, false);
        try (var table = new VectorTable(
                folder, element, bits % 2 == 0, VectorTable.clustered(2500, 72, element, 2), memory.execution())) {
            List<List<Integer>> exact = table.exactIds(queries, metric, null);
            ToDoubleFunction<JsonNode> recall =
                    ids -> VectorTable.recall(new ObjectMapper().convertValue(ids, new TypeReference<>() {}), exact);
            table.upstream("""
                    const config = {distanceType: args.metric, numPartitions: 4, numSubVectors: 12, numBits: args.bits, maxIterations: 10, efConstruction: 150};
                    await table.createIndex("v", {config: lancedb.Index[args.peer](config)});
                    """, arguments);
            double theirs = recall.applyAsDouble(table.upstream(SEARCH, arguments));
            assertThat(table.analyze(VectorTable.query(queries[0], metric, options, null)))
                    .contains("IndexSearch");
            assertThat(VectorTable.recall(table.ids(queries, metric, options, null), exact))
                    .as("we on their index")
                    .isGreaterThan(theirs - 0.03);
            assertThat(table.defaultRecall(queries, metric, null))
                    .as("our defaults on their index")
                    .isGreaterThanOrEqualTo(0.95);

            table.index(
                    kind,
                    Map.of(
                            "distance_type",
                            metric.label(),
                            "num_partitions",
                            "4",
                            "num_sub_vectors",
                            "12",
                            "num_bits",
                            "" + bits));
            assertThat(recall.applyAsDouble(table.upstream(SEARCH, arguments)))
                    .as("they on our index")
                    .isGreaterThan(theirs - 0.06);

            table.append(VectorTable.clustered(100, 72, element, 3));
            JsonNode statistics =
                    table.upstream("await table.optimize(); return await table.indexStats('v_idx');", Map.of());
            assertThat(statistics.get("numIndexedRows").asInt()).isEqualTo(2600);
            assertThat(statistics.get("indexType").asText()).isEqualTo(kind.name());
            assertThat(table.defaultRecall(queries, metric, null))
                    .as("after they extended ours")
                    .isGreaterThanOrEqualTo(0.95);
        }
    }
}
