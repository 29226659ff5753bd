package io.monodon.lance.query;

import static io.monodon.testing.Upstream.js;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import io.monodon.testing.Memory;
import io.monodon.testing.SampleTable;
import io.monodon.testing.Sdk;
import io.monodon.testing.Upstream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Exact search on every kind of vector column, in tables that upstream wrote, against upstream's answers.
class SearchTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @ParameterizedTest
    @CsvSource({
        "Float32, 200, false, l2 cosine dot", "Float32, 5, false, l2 cosine", "Float16, 130, false, l2 cosine dot",
        "Float64, 33, false, l2 cosine dot", "Uint8, 19, false, hamming", "Float32, 16, true, l2 cosine dot"
    })
    void findsWhatUpstreamFinds(String element, int dimension, boolean multi, String metrics, @TempDir Path folder) {
        Sdk.run("""
                let seed = 1;
                const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
                const vector = () => Array.from({length: args.dimension}, () => args.element == "Uint8" ? Math.floor(256 * next()) : next() - 0.5);
                let type = new arrow.FixedSizeList(args.dimension, new arrow.Field("item", new arrow[args.element](), true));
                type = args.multi ? new arrow.List(new arrow.Field("item", type, true)) : type;
                const schema = new arrow.Schema([new arrow.Field("id", new arrow.Int32()), new arrow.Field("v", type, true)]);
                const rows = (first, count, nulls) => Array.from({length: count}, (_, i) =>
                    ({id: first + i, v: nulls && i % 3 == 1 ? null : args.multi ? Array.from({length: i % 4}, vector) : vector()}));
                const table = await (await lancedb.connect(args.folder)).createTable("t", rows(0, 3000, false), {schema});
                await table.add(rows(3000, 501, true));
                await table.delete("id % 11 = 0");
                """, Map.of("folder", folder, "element", element, "dimension", dimension, "multi", multi));
        var random = new Random(dimension);
        var vectors = new float[multi ? 3 : 1][dimension];
        for (float[] vector : vectors) {
            for (int i = 0; i < dimension; i++) {
                vector[i] = element.equals("Uint8") ? random.nextInt(256) : random.nextFloat() - 0.5f;
            }
        }
        try (var table = new SampleTable(folder, memory.execution())) {
            for (String metric : metrics.split(" ")) {
                for (String filter : List.of("true", "id % 5 = 2", "id >= 3490")) {
                    String script =
                            "%s.slice(1).reduce((query, vector) => query.addQueryVector(vector), table.vectorSearch(%s)).distanceType('%s').where('%s').select(['id'])"
                                    .formatted(js(vectors), js(vectors[0]), metric, filter);
                    List<List<Object>> expected = Upstream.query(folder, List.of(script), memory.allocator())
                            .getFirst()
                            .rows();
                    var nearest = new Nearest(
                            null,
                            List.of(vectors),
                            Metric.parse(metric),
                            Nearest.DEFAULT_K,
                            null,
                            null,
                            SearchOptions.DEFAULT);
                    List<List<Object>> found = table.rows(Query.builder()
                            .columns(List.of("id"))
                            .filter(filter)
                            .nearest(nearest));
                    assertThat(found).as(metric + ", " + filter).isNotEmpty().zipSatisfy(expected, (ours, theirs) -> {
                        assertThat(ours.getFirst()).isEqualTo(theirs.getFirst());
                        assertThat((Float) ours.getLast()).isCloseTo((Float) theirs.getLast(), within(1e-3f));
                    });
                }
            }
        }
    }
}
