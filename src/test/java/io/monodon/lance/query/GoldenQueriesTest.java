package io.monodon.lance.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Ipc;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.table.Snapshot;
import io.monodon.storage.LocalStore;
import io.monodon.testing.Golden;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Scans, filters and exact searches of the golden datasets give upstream's recorded answers.
@Tag(Golden.TAG)
class GoldenQueriesTest {
    @RegisterExtension
    final Memory memory = new Memory();

    static Stream<String> readable() throws IOException {
        return Golden.names().stream().filter(name -> !name.contains("legacy"));
    }

    static Stream<String> withQueries() throws IOException {
        return readable().filter(name -> Files.exists(Golden.dataset(name).resolve("queries.json")));
    }

    private List<List<Object>> rows(String name, Query.Builder query) {
        try (var engine = new Engine(64 << 20)) {
            Snapshot snapshot = engine.open(new LocalStore(Golden.dataset(name).resolve("table.lance")))
                    .latest();
            return RandomData.rows(Queries.run(snapshot, query.build(), memory.execution()));
        }
    }

    @ParameterizedTest
    @MethodSource("readable")
    void aScanGivesUpstreamsRows(String name) throws IOException {
        BatchStream expected =
                Ipc.read(new ByteArrayInputStream(Golden.expected(name, "expected.arrow")), memory.allocator());
        assertThat(RandomData.rows(expected).equals(rows(name, Query.builder())))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "index_btree, k = 77",
        "index_btree_lc7, k = 77",
        "index_btree_stable, k = 77",
        "index_bitmap, c = 'c3'",
        "index_bitmap_lc7, c IS NULL",
        "index_label_list, 'array_has(tags, ''t7'')'",
        "index_label_list_lc7, 'array_has_all(tags, [''t1'', ''t2''])'"
    })
    void upstreamsScalarIndexesAreUsed(String name, String filter) {
        try (var engine = new Engine(64 << 20)) {
            Snapshot snapshot = engine.open(new LocalStore(Golden.dataset(name).resolve("table.lance")))
                    .latest();
            assertThat(Queries.explain(snapshot, Query.builder().filter(filter).build(), memory.execution()))
                    .contains("IndexLookup");
        }
    }

    @ParameterizedTest
    @MethodSource("withQueries")
    void filtersAndSearchesGiveUpstreamsIds(String name) throws IOException {
        var json = new ObjectMapper();
        for (JsonNode recorded :
                json.readTree(Golden.dataset(name).resolve("queries.json").toFile())) {
            Query.Builder query = Query.builder()
                    .columns(List.of("id"))
                    .filter(recorded.path("filter").textValue());
            boolean search = recorded.has("exactIds");
            if (search) {
                float[] vector = json.convertValue(recorded.get("vector"), float[].class);
                query.nearest(new Nearest(
                        recorded.get("column").asText(),
                        List.of(vector),
                        Metric.parse(recorded.get("metric").asText()),
                        recorded.get("k").asInt(),
                        null,
                        null));
            }
            if (search || (recorded.get("kind").asText().equals("filter") && recorded.has("ids"))) {
                LongStream ids = rows(name, query).stream().mapToLong(row -> ((Number) row.getFirst()).longValue());
                assertThat((search ? ids : ids.sorted()).toArray())
                        .as(recorded.path("filter").asText())
                        .isEqualTo(json.convertValue(recorded.get(search ? "exactIds" : "ids"), long[].class));
            }
        }
    }
}
