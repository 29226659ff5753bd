package io.monodon.lance.index.vector;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Golden;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Indexes that several releases of upstream built give at least the recall that upstream recorded.
@Tag(Golden.TAG)
class GoldenVectorIndexTest {
    @RegisterExtension
    final Memory memory = new Memory();

    static Stream<String> indexed() throws IOException {
        return Golden.names().stream().filter(name -> name.startsWith("index_ivf_"));
    }

    @ParameterizedTest
    @MethodSource("indexed")
    void recallIsNoLowerThanUpstreams(String name) throws IOException {
        var json = new ObjectMapper();
        try (var engine = new Engine(64 << 20)) {
            Snapshot snapshot = engine.open(new LocalStore(Golden.dataset(name).resolve("table.lance")))
                    .latest();
            for (JsonNode recorded :
                    json.readTree(Golden.dataset(name).resolve("queries.json").toFile())) {
                int probes = recorded.get("nprobes").asInt();
                String filter = recorded.path("filter").textValue();
                Query query = Query.builder()
                        .columns(List.of("id"))
                        .filter(filter)
                        .nearest(new Nearest(
                                recorded.get("column").asText(),
                                List.of(json.convertValue(recorded.get("vector"), float[].class)),
                                Metric.parse(recorded.get("metric").asText()),
                                recorded.get("k").asInt(),
                                null,
                                null,
                                new SearchOptions(probes, probes, 0, 0, false, false)))
                        .build();
                List<Integer> ours = RandomData.rows(Queries.run(snapshot, query, memory.execution())).stream()
                        .map(row -> ((Number) row.getFirst()).intValue())
                        .toList();
                List<List<Integer>> exact = List.of(ids(recorded.get("exactIds")));
                assertThat(Queries.explain(snapshot, query, memory.execution())).contains("IndexSearch");
                assertThat(VectorTable.recall(List.of(ours), exact))
                        .isGreaterThanOrEqualTo(VectorTable.recall(List.of(ids(recorded.get("ids"))), exact));
            }
        }
    }

    private static List<Integer> ids(JsonNode array) {
        return array.valueStream().map(JsonNode::asInt).toList();
    }
}
