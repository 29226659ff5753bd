package io.monodon.lance.query;

import io.monodon.lance.batch.BatchStream;
import java.io.ByteArrayInputStream;
import io.monodon.lance.dataset.Engine;
import java.nio.file.Files;
import io.monodon.testing.Golden;
import java.io.IOException;
import io.monodon.lance.batch.Ipc;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import io.monodon.storage.LocalStore;
import java.util.stream.LongStream;
import io.monodon.testing.Memory;
import org.junit.jupiter.params.provider.MethodSource;
import io.monodon.lance.kernel.Metric;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.params.ParameterizedTest;
import io.monodon.testing.RandomData;
import org.junit.jupiter.api.extension.RegisterExtension;
import io.monodon.lance.table.Snapshot;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import static org.assertj.core.api.Assertions.assertThat;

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
            Snapshot snapshot = engine.open(new LocalStore(Golden.dataset(name).resolve("table.lance"))).latest();
            return RandomData.rows(Queries.run(snapshot, query.build(), memory.execution()));
        }
    }

    @ParameterizedTest
    @MethodSource("readable")
    void aScanGivesUpstreamsRows(String name) throws IOException {
        BatchStream expected = Ipc.read(new ByteArrayInputStream(Golden.expected(name, "expected.arrow")), memory.allocator());
        assertThat(RandomData.rows(expected).equals(rows(name, Query.builder()))).isTrue();
    }

    @ParameterizedTest
    @MethodSource("withQueries")
    void filtersAndSearchesGiveUpstreamsIds(String name) throws IOException {
        var json = new ObjectMapper();
        for (JsonNode recorded : json.readTree(Golden.dataset(name).resolve("queries.json").toFile())) {
            Query.Builder query = Query.builder().columns(List.of("id")).filter(recorded.path("filter").textValue());
            boolean search = recorded.has("exactIds");
            if (search) {
                float[] vector = json.convertValue(recorded.get("vector"), float[].class);
                query.nearest(new Nearest(recorded.get("column").asText(), List.of(vector), Metric.parse(recorded.get("metric").asText()), recorded.get("k").asInt(), null, null));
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
