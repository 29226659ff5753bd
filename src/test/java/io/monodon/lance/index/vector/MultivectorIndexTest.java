package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.Sdk;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Indexes on lists of vectors, built and searched by either engine.
class MultivectorIndexTest {
    private static final String TABLE = """
            let seed = 1;
            const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
            const noisy = (center, spread) => center.map((item) => item + spread * (uniform() + uniform() - 1));
            const words = Array.from({ length: 400 }, () => noisy(Array(24).fill(0), 1));
            const text = (length, topic) => Array.from({ length }, () => noisy(words[(topic * 7 + Math.floor(uniform() ** 3 * 400)) % 400], 0.6));
            const item = new arrow.Field("item", new arrow.Float32(), true);
            const schema = new arrow.Schema([
              new arrow.Field("id", new arrow.Int32()),
              new arrow.Field("v", new arrow.List(new arrow.Field("item", new arrow.FixedSizeList(24, item), true)), true)]);
            const rows = Array.from({ length: 4000 }, (_, id) => ({ id, v: id % 500 === 7 ? null : text(id % 9, id % 50) }));
            const table = await (await lancedb.connect(args.folder)).createTable("t", rows, { schema, storageOptions: { new_table_enable_stable_row_ids: args.stable } });
            await table.createIndex("v", { config: lancedb.Index[args.peer]({ distanceType: "cosine", numPartitions: 8, numSubVectors: 12, maxIterations: 8, efConstruction: 60 }) });
            return Array.from({ length: 20 }, (_, topic) => text(1 + (topic % 5), topic));
            """;
    private static final String SEARCH = """
            const table = await (await lancedb.connect(args.folder)).openTable("t");
            const search = (vectors) => table.vectorSearch(vectors).distanceType("cosine").refineFactor(5).select(["id", "_distance"]).limit(10);
            assert.match(await search(args.queries[1]).explainPlan(true), /ANNSubIndex/);
            const ids = [];
            for (const vectors of args.queries) ids.push((await search(vectors).toArray()).map((row) => row.id));
            return ids;
            """;

    @RegisterExtension
    final Memory memory = new Memory();

    @ParameterizedTest
    @CsvSource({"IVF_FLAT, ivfFlat, true", "IVF_PQ, ivfPq, false", "IVF_RQ, ivfRq, true", "IVF_HNSW_SQ, hnswSq, false"})
    void eachSideUsesTheOthersIndex(IndexKind kind, String peer, String stable, @TempDir Path folder) {
        var json = new ObjectMapper();
        float[][][] queries = json.convertValue(
                Sdk.run(TABLE, Map.of("folder", folder, "peer", peer, "stable", stable)), float[][][].class);
        Supplier<List<List<Integer>>> upstream = () -> json.convertValue(
                Sdk.run(SEARCH, Map.of("folder", folder, "queries", queries)), new TypeReference<>() {});
        try (var engine = new Engine(256 << 20)) {
            Dataset dataset = engine.open(new LocalStore(folder.resolve("t.lance")));
            List<List<Integer>> exact = ids(dataset, queries, Metric.COSINE, true, null);
            double theirs = VectorTable.recall(upstream.get(), exact);
            assertRecall(dataset, queries, Metric.COSINE, kind);

            index(dataset, kind, Metric.COSINE);
            assertThat(VectorTable.recall(upstream.get(), exact)).isGreaterThan(theirs - 0.06);
            assertRecall(dataset, queries, Metric.COSINE, kind);

            index(dataset, kind, Metric.L2);
            Deletes.run(dataset, "id % 7 = 0", memory.execution());
            assertRecall(dataset, queries, Metric.L2, kind);
        }
    }

    private void index(Dataset dataset, IndexKind kind, Metric metric) {
        var parameters = Map.of("distance_type", metric.label(), "num_sub_vectors", "12");
        Indexes.create(dataset, new IndexRequest("v_idx", "v", kind, parameters), memory.execution(), Progress.NONE);
    }

    private void assertRecall(Dataset dataset, float[][][] queries, Metric metric, IndexKind kind) {
        assertThat(Queries.analyze(dataset.latest(), query(queries[1], metric, false, null), memory.execution()))
                .contains(kind.name());
        for (String filter : Arrays.asList(null, "id % 4 > 0")) {
            List<List<Integer>> found = ids(dataset, queries, metric, false, filter);
            assertThat(found).allSatisfy(ids -> assertThat(ids).hasSize(10).doesNotHaveDuplicates());
            assertThat(VectorTable.recall(found, ids(dataset, queries, metric, true, filter)))
                    .isGreaterThanOrEqualTo(0.95);
        }
    }

    private static Query query(float[][] vectors, Metric metric, boolean exact, String filter) {
        var options = new SearchOptions(0, 0, 0, 0, exact, false);
        return Query.builder()
                .columns(List.of("id"))
                .filter(filter)
                .nearest(new Nearest("v", List.of(vectors), metric, 10, null, null, options))
                .build();
    }

    private List<List<Integer>> ids(Dataset dataset, float[][][] queries, Metric metric, boolean exact, String filter) {
        return Arrays.stream(queries)
                .map(vectors -> VectorTable.idsOf(RandomData.rows(
                        Queries.run(dataset.latest(), query(vectors, metric, exact, filter), memory.execution()))))
                .toList();
    }
}
