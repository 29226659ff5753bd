package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.index.text.TextQuery.Match;
import io.monodon.lance.index.text.TextQuery.Phrase;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.storage.LocalStore;
import io.monodon.testing.Golden;
import io.monodon.testing.Sdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Full-text search agrees with upstream Lance, whichever of the two built the index.
class TextSearchTest extends TableFixture {
    private static final String TEXT = "text";
    private static final Match RUN = new Match(TEXT, "runs");
    private static final Match CAFE = new Match(TEXT, "cafe w7");
    /// Each query as the SDK spells it.
    private static final Map<String, TextQuery> QUERIES = Map.of(
            "match('runs')", RUN,
            "match('the zzz')", new Match(TEXT, "the zzz"),
            "match('cafe w7 w7 ζω')", new Match(null, "cafe w7 w7 ζω"),
            "match('run lance', { operator: 'AND', boost: 2 })",
                    new Match(TEXT, "run lance", true, 2, TextQuery.Fuzziness.NONE),
            "match('ζα w19', { fuzziness: 1 })", new Match(TEXT, "ζα w19", false, 1, new TextQuery.Fuzziness(1, 50, 0)),
            "new lancedb.PhraseQuery('running the lance', 'text')", new Phrase(TEXT, "running the lance", 0),
            "new lancedb.PhraseQuery('cafe lance', 'text', { slop: 2 })", new Phrase(TEXT, "cafe lance", 2),
            "new lancedb.BoostQuery(match('runs'), match('cafe w7'))", new TextQuery.Demote(RUN, CAFE, 0.5f),
            "new lancedb.BooleanQuery([['MUST', match('runs')], ['SHOULD', match('cafe w7')], ['MUST_NOT', match('w3')]])",
                    new TextQuery.Clauses(List.of(RUN), List.of(CAFE), List.of(new Match(TEXT, "w3"))));

    private Dataset table(String texts, boolean stableRowIds) {
        Sdk.run("""
                let seed = 1;
                const next = (n) => (seed = (seed * 48271) % 2147483647) % n;
                const common = ["running", "runs", "the", "Café", "lance", "ζω"];
                const word = () => (next(2) ? common[next(6)] : "w" + next(40));
                const prose = (id) => (id % 97 == 5 ? null : Array.from({ length: next(20) }, word).join(" "));
                const rows = TEXTS.map((text, id) => ({ id, text }));
                const db = await lancedb.connect(args.folder, { storageOptions: { new_table_enable_stable_row_ids: args.stable } });
                await (await db.createTable("t", rows.slice(0, 700))).add(rows.slice(-Math.max(1, rows.length - 700)));
                """.replace("TEXTS", texts), Map.of("folder", folder, "stable", String.valueOf(stableRowIds)));
        return open();
    }

    private Dataset prose(boolean stableRowIds) {
        return table("Array.from({ length: 1500 }, (_, id) => prose(id))", stableRowIds);
    }

    private Snapshot index(Dataset dataset, Map<String, String> parameters) {
        var request = new IndexRequest("text_idx", TEXT, IndexKind.FTS, parameters);
        return Indexes.create(dataset, request, memory.execution(), Indexes.Watcher.NONE);
    }

    /// Scores by id, in the order of the result.
    private Map<Long, Float> search(Snapshot snapshot, Query.Builder query) {
        var scores = new LinkedHashMap<Long, Float>();
        Query selecting = query.projections(Map.of("id", "CAST(id AS BIGINT)")).build();
        Batches.forEach(Queries.run(snapshot, selecting, memory.execution()), batch -> {
            for (int row = 0; row < batch.rowCount(); row++) {
                Long id = (Long) batch.column(0).getObject(row);
                assertThat(scores.put(id, (Float) batch.column(1).getObject(row)))
                        .isNull();
            }
        });
        return scores;
    }

    private static Query.Builder query(TextQuery text) {
        return Query.builder().text(text);
    }

    private JsonNode upstreamScores(String query, int k) {
        return upstream("""
                const match = (text, options) => new lancedb.MatchQuery(text, "text", options);
                const rows = await table.query().fullTextSearch(%s).limit(%d).toArray();
                return rows.map((row) => [Number(row.id), row._score]);
                """.formatted(query, k));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bothEnginesScoreAlikeOnEithersIndex(boolean ours) {
        Dataset dataset = prose(false);
        if (ours) {
            index(dataset, Map.of("with_position", "true"));
        } else {
            upstream("await table.createIndex('text', { config: lancedb.Index.fts({ withPosition: true }) });");
        }
        Snapshot snapshot = open().latest();
        QUERIES.forEach((spelling, text) -> {
            Map<Long, Float> found = search(snapshot, query(text));
            JsonNode expected = upstreamScores(spelling, 2000);
            assertThat(found.size()).as(spelling).isEqualTo(expected.size());
            expected.forEach(row -> assertThat(found.get(row.get(0).asLong()))
                    .as(spelling)
                    .isCloseTo(row.get(1).floatValue(), within(1e-4f)));
            // With a small k, upstream skips blocks by their stored scores.
            List<Float> ranked = List.copyOf(found.values());
            JsonNode top = upstreamScores(spelling, 5);
            assertThat(top.size()).isEqualTo(Math.min(5, ranked.size()));
            for (int i = 0; i < top.size(); i++) {
                assertThat(ranked.get(i))
                        .as(spelling)
                        .isCloseTo(top.get(i).get(1).floatValue(), within(1e-4f));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyAsciiLabelIsFoundInEithersTokenMap(boolean ours) {
        Dataset dataset = table(
                "Array.from({ length: 701 }, (_, i) => String.fromCharCode(33 + i % 94, 35, 33 + i % 94, 35))", false);
        if (ours) {
            index(dataset, Map.of("base_tokenizer", "raw", "lower_case", "false", "stem", "false"));
        } else {
            upstream("""
                    const config = lancedb.Index.fts({ baseTokenizer: "raw", lowercase: false, stem: false });
                    await table.createIndex("text", { config });""");
        }
        Snapshot snapshot = open().latest();
        for (char label = 33; label < 127; label++) {
            assertThat(search(
                            snapshot,
                            query(new Match(TEXT, label + "#" + label + "#")).limit(1)))
                    .containsOnlyKeys(label - 33L);
        }
        assertThat(upstreamScores("match('z#z#')", 100).size()).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changedRowsAreFoundAsByANewIndex(boolean stableRowIds) {
        Dataset dataset = prose(stableRowIds);
        Map<String, String> options = Map.of("with_position", "true");
        index(dataset, options);
        Deletes.run(dataset, "id % 7 = 0", memory.execution());
        upstream("""
                await table.update({ where: "id % 5 = 0", values: { text: "cafe then lance" } });
                await table.add([{ id: 5000, text: "running a lance" }]);""");
        Snapshot changed = open().latest();
        Snapshot caughtUp = IndexCatchUp.run(open(), true, memory.execution(), Indexes.Watcher.NONE);
        Snapshot rebuilt = index(open(), options);
        assertThat(search(changed, query(RUN))).containsKey(5000L).doesNotContainKeys(5L, 7L, 10L, 14L);
        for (TextQuery text : QUERIES.values()) {
            Set<Long> expected = search(rebuilt, query(text)).keySet();
            assertThat(search(changed, query(text)).keySet()).isEqualTo(expected);
            assertThat(search(caughtUp, query(text)).keySet()).isEqualTo(expected);
        }
        upstream("await table.add([{ id: 5001, text: 'runs' }]); await table.optimize();");
        assertThat(search(open().latest(), query(RUN)))
                .containsKey(5001L)
                .hasSize(search(rebuilt, query(RUN)).size() + 1);
    }

    @Test
    void filtersAndPagesCutOneRanking() {
        Snapshot snapshot = index(prose(false), Map.of());
        List<Long> all = List.copyOf(search(snapshot, query(RUN)).keySet());
        assertThat(search(snapshot, query(RUN).offset(30).limit(40)).keySet())
                .containsExactlyElementsOf(all.subList(30, 70));
        assertThat(search(snapshot, query(RUN).filter("id < 300").limit(20)).keySet())
                .containsExactlyElementsOf(
                        all.stream().filter(id -> id < 300).limit(20).toList());
        assertThat(search(
                                snapshot,
                                query(RUN).filter("id < 300").prefilter(false).limit(20))
                        .keySet())
                .containsExactlyElementsOf(
                        all.stream().limit(20).filter(id -> id < 300).toList());
        assertThat(Queries.explain(snapshot, query(RUN).build(), memory.execution()))
                .contains("TextSearch", "text_idx");
        assertThatThrownBy(() -> search(snapshot, query(new Phrase(TEXT, "run lance", 0))))
                .hasMessageContaining("with_position");
        assertThatThrownBy(() -> search(snapshot, query(new Match(TEXT, "東京")))).hasMessageContaining("ngram");
    }

    @Test
    void unspacedTextNeedsGrams() {
        Dataset dataset = table("['東京に行きます', '京都の寺', '雨です']", false);
        assertThatThrownBy(() -> search(dataset.latest(), query(RUN))).hasMessageContaining("no full-text index");
        assertThatThrownBy(() -> index(dataset, Map.of())).hasMessageContaining("ngram");
        assertThatThrownBy(() -> index(dataset, Map.of("base_tokenizer", "icu")))
                .hasMessageContaining("not 'icu'");
        Snapshot snapshot = index(dataset, Map.of("base_tokenizer", "ngram", "min_ngram_length", "2"));
        assertThat(search(snapshot, query(new Match(TEXT, "東京")))).containsOnlyKeys(0L);
    }

    @Test
    void anIndexOfNoRowsServesLaterOnes() {
        Dataset dataset = create(0, 0, false);
        assertThat(search(index(dataset, Map.of()), query(RUN))).isEmpty();
        upstream("await table.add([{ id: 1n, text: 'running' }]);");
        assertThat(search(open().latest(), query(RUN))).containsOnlyKeys(1L);
        assertThat(upstreamScores("match('runs')", 5).size()).isEqualTo(1);
    }

    @Test
    @Tag(Golden.TAG)
    void goldenQueriesRankAsRecorded() throws IOException {
        Path golden = Golden.dataset("index_fts_default_clean");
        Snapshot snapshot = open(new LocalStore(golden.resolve("table.lance"))).latest();
        for (JsonNode recorded :
                new ObjectMapper().readTree(golden.resolve("queries.json").toFile())) {
            var fuzziness = new TextQuery.Fuzziness(recorded.path("fuzziness").asInt(), 50, 0);
            var match = new Match(TEXT, recorded.get("match").asText(), recorded.has("operator"), 1, fuzziness);
            Map<Long, Float> found = search(snapshot, query(match));
            List<Float> ranked = found.values().stream().limit(10).toList();
            assertThat(ranked).hasSize(recorded.get("ids").size());
            for (int i = 0; i < ranked.size(); i++) {
                float score = recorded.get("scores").get(i).floatValue();
                assertThat(List.of(
                                ranked.get(i),
                                found.get(recorded.get("ids").get(i).asLong())))
                        .allSatisfy(ours -> assertThat(ours).isCloseTo(score, within(1e-5f)));
            }
        }
        Snapshot old = open(new LocalStore(Golden.dataset("index_fts_lc7").resolve("table.lance")))
                .latest();
        assertThatThrownBy(() -> search(old, query(RUN))).hasMessageContaining("create it again");
    }
}
