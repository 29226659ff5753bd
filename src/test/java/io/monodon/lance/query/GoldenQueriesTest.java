package io.monodon.lance.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.table.Snapshot;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Golden;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    /// FM indexes are kept but not read.
    @ParameterizedTest
    @MethodSource("withQueries")
    void filtersUseTheIndexesThatUpstreamUses(String name) throws IOException {
        for (JsonNode recorded : recorded(name, "filter")) {
            if (recorded.path("usesIndex").asBoolean()) {
                String filter = recorded.get("filter").asText();
                assertThat(plan(name, Query.builder().filter(filter)).contains("indexes="))
                        .as(filter)
                        .isEqualTo(!name.equals("index_fm"));
            }
        }
    }

    /// Upstream scores unindexed rows by statistics of their own, so there only the rows found are compared.
    @ParameterizedTest
    @ValueSource(strings = {"index_fts", "index_fts_lc7", "index_fts_default_clean", "index_fts_default_clean_lc7"})
    void textQueriesRankAsRecorded(String name) throws IOException {
        assertThat(recorded(name, "fts")).isNotEmpty();
        for (JsonNode recorded : recorded(name, "fts")) {
            var fuzziness = new TextQuery.Fuzziness(recorded.path("fuzziness").asInt(), 50, 0);
            TextQuery text = recorded.has("phrase")
                    ? new TextQuery.Phrase(
                            "text",
                            recorded.get("phrase").asText(),
                            recorded.path("slop").asInt())
                    : new TextQuery.Match(
                            "text", recorded.get("match").asText(), recorded.has("operator"), 1, fuzziness);
            Query.Builder query = Query.builder().columns(List.of("id")).text(text);
            assertThat(plan(name, query)).contains("segments=1, unindexed");
            var scores = new HashMap<Long, Float>();
            rows(name, query)
                    .forEach(row ->
                            scores.put(((Number) row.getFirst()).longValue(), ((Number) row.getLast()).floatValue()));
            List<List<Object>> best = rows(name, query.limit(recorded.get("k").asLong()));
            assertThat(best).as(text.toString()).hasSize(recorded.get("ids").size());
            for (int i = 0; i < best.size(); i++) {
                Float ofSameRow = scores.get(recorded.get("ids").get(i).asLong());
                assertThat(ofSameRow).as(text.toString()).isNotNull();
                if (name.contains("clean")) {
                    float expected = recorded.get("scores").get(i).floatValue();
                    assertThat(List.of(ofSameRow, ((Number) best.get(i).getLast()).floatValue()))
                            .as(text.toString())
                            .allSatisfy(ours -> assertThat(ours).isCloseTo(expected, within(1e-5f)));
                }
            }
        }
    }

    private static List<JsonNode> recorded(String name, String kind) throws IOException {
        return new ObjectMapper()
                .readTree(Golden.dataset(name).resolve("queries.json").toFile())
                .valueStream()
                .filter(query -> query.get("kind").asText().equals(kind))
                .toList();
    }

    private String plan(String name, Query.Builder query) {
        try (var engine = new Engine(64 << 20)) {
            Snapshot snapshot = engine.open(new LocalStore(Golden.dataset(name).resolve("table.lance")))
                    .latest();
            return Queries.explain(snapshot, query.build(), memory.execution());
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
                        null,
                        SearchOptions.DEFAULT));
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
