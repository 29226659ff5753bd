package io.monodon.lance.dataset.indexing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Batches;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.TableFixture;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.stem.Language;
import io.monodon.lance.index.stem.StopWords;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.index.text.TextQuery.Match;
import io.monodon.lance.index.text.TextQuery.Phrase;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.testing.Sdk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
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
        return Indexes.create(dataset, request, memory.execution(), Progress.NONE);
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
        Snapshot caughtUp = IndexCatchUp.run(open(), true, memory.execution(), Progress.NONE);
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
        assertThat(search(snapshot, query(new Match(TEXT, "東京")))).isEmpty();
        assertThat(plan(snapshot, new Match(TEXT, "東京"))).contains("unindexed_rows=0");
    }

    private String plan(Snapshot snapshot, TextQuery text) {
        return Queries.explain(snapshot, query(text).build(), memory.execution());
    }

    @Test
    void unspacedTextChoosesItsTokenizer() {
        Dataset dataset = table("['東京都に住んでいます', '京都の寺', 'the war', '雨です']", false);
        var tokyo = new Match(TEXT, "東京");
        assertThat(search(dataset.latest(), query(tokyo))).containsOnlyKeys(0L);
        assertThatThrownBy(() -> search(dataset.latest(), query(new Match(null, "war"))))
                .hasMessageContaining("no full-text index");
        assertThatThrownBy(() -> index(dataset, Map.of("base_tokenizer", "jieba/default")))
                .hasMessageContaining("not 'jieba/default'");
        Snapshot snapshot = index(dataset, Map.of("base_tokenizer", "simple"));
        assertThat(plan(snapshot, tokyo)).contains("tokenizer=icu", "unindexed_rows=0");
        assertThat(search(snapshot, query(tokyo))).containsOnlyKeys(0L);
        assertThat(search(snapshot, query(new Match(TEXT, "the war")))).containsOnlyKeys(2L);
        assertThat(upstreamScores("match('東京')", 5).size()).isEqualTo(1);

        upstream("await table.createIndex('text', { config: lancedb.Index.fts() });");
        assertThat(search(open().latest(), query(tokyo))).containsOnlyKeys(0L);
        assertThat(plan(open().latest(), tokyo)).contains("unusable_segments=1");
    }

    @Test
    void unspacedTextThatComesLaterChangesTheWholeIndex() {
        index(table("Array.from({ length: 9000 }, (_, id) => prose(id))", false), Map.of());
        upstream("await table.add([{ id: 9000, text: '東京都に住んでいます' }]);");
        var tokyo = new Match(TEXT, "東京");
        assertThat(search(open().latest(), query(tokyo))).containsOnlyKeys(9000L);
        Set<Long> running = search(open().latest(), query(RUN)).keySet();
        Snapshot snapshot = IndexCatchUp.run(open(), true, memory.execution(), Progress.NONE);
        assertThat(plan(snapshot, RUN)).contains("tokenizer=icu/split, segments=1, unindexed_rows=0");
        assertThat(search(snapshot, query(tokyo))).containsOnlyKeys(9000L);
        assertThat(search(snapshot, query(RUN)).keySet()).isEqualTo(running);
        assertThat(upstreamScores("match('東京')", 5).size()).isEqualTo(1);
    }

    private static final String WORDS = """
            ["max_retries", "report.pdf", "pi is 3.14", "ann@example.org", "CO₂ levels", "O'Brien", "dog", "cat and sea", "the war", "end"]""";

    /// The rows of [#WORDS] that each query finds.
    private static final Map<String, Long> FOUND =
            Map.of("retries", 0L, "report", 1L, "14", 2L, "example", 3L, "co2", 4L, "brien", 5L, "dog", 6L, "sea", 7L);

    private void assertFinds(Snapshot snapshot, Map<String, Long> found) {
        found.forEach((word, id) -> assertThat(search(snapshot, query(new Match(TEXT, word))))
                .as(word)
                .containsOnlyKeys(id));
    }

    @ParameterizedTest
    @ValueSource(strings = {"東京", "カタカナ", "ภาษาไทย"})
    void aRowInAnotherScriptLosesNoHit(String word) {
        assertFinds(index(table(WORDS, false), Map.of()), FOUND);
        upstream("await table.add([{ id: 50, text: 'Lance%s' }]);".formatted(word));
        for (Snapshot snapshot :
                List.of(open().latest(), IndexCatchUp.run(open(), true, memory.execution(), Progress.NONE))) {
            assertFinds(snapshot, FOUND);
            assertFinds(snapshot, Map.of(word, 50L, "lance", 50L));
        }
        assertThat(plan(open().latest(), RUN)).contains("tokenizer=icu/split, segments=1, unindexed_rows=0");
        assertThat(upstreamScores("match('retries sea %s')".formatted(word), 5).size())
                .isEqualTo(3);
        assertThat(IndexCatchUp.isDue(open().latest(), true)).isFalse();
    }

    @Test
    void wordsThatTheDefaultsLeaveOutOfAnIndexAreFound() {
        String hash = "da39a3ee5e6b4b0d3255bfef95601890afd80709";
        String russian = "достопримечательности";
        Dataset dataset =
                table("['commit %s', '%s', 'canned fish', 'we can fish', 'end']".formatted(hash, russian), false);
        Snapshot snapshot = index(dataset, Map.of());
        assertFinds(snapshot, Map.of(hash, 0L, russian, 1L, "canned", 2L));
        assertThat(search(snapshot, query(new Match(TEXT, "fish " + hash)))).containsOnlyKeys(0L, 2L, 3L);
        assertThat(search(snapshot, query(new Match(TEXT, "can")))).isEmpty();
        assertThat(plan(snapshot, new Match(TEXT, "we can"))).contains("segments=1, unindexed_rows=0");
        assertThat(search(index(dataset, Map.of("max_token_length", "20")), query(new Match(TEXT, hash))))
                .as("under a limit that was chosen")
                .isEmpty();
    }

    /// The first release put `icu` with these stop words in the place of `simple`.
    @Test
    void anIndexThatLostHitsToAnotherScriptFindsThemAgain() {
        table(WORDS, false);
        String words = StopWords.of(Language.ENGLISH).stream().sorted().collect(Collectors.joining(" "));
        upstream("""
                const config = lancedb.Index.fts({ baseTokenizer: "icu", customStopWords: "%s".split(" ") });
                await table.createIndex("text", { config });""".formatted(words));
        assertThat(upstreamScores("match('retries')", 5)).isEmpty();
        assertFinds(open().latest(), FOUND);
        Snapshot rebuilt = IndexCatchUp.run(open(), true, memory.execution(), Progress.NONE);
        assertFinds(rebuilt, FOUND);
        assertThat(plan(rebuilt, RUN)).contains("segments=1, unindexed_rows=0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"icu", "icu/split"})
    void icuDropsOnlyTheStopWordsOfItsLanguage(String tokenizer) {
        Map<String, Long> found = Map.of("dog", 6L, "cat", 7L, "the sea", 7L, "war", 8L);
        table(WORDS, false);
        upstream("await table.createIndex('text', { config: lancedb.Index.fts({ baseTokenizer: '%s' }) });"
                .formatted(tokenizer));
        Snapshot theirs = open().latest();
        assertFinds(theirs, found);
        assertThat(search(theirs, query(new Match(TEXT, "doq", false, 1, new TextQuery.Fuzziness(1, 50, 0)))))
                .containsOnlyKeys(6L);
        assertThat(plan(theirs, new Match(TEXT, "the levels"))).contains("segments=1, unindexed_rows=0");
        for (Snapshot ours : List.of(
                IndexCatchUp.run(open(), true, memory.execution(), Progress.NONE),
                index(open(), Map.of("base_tokenizer", tokenizer)))) {
            assertFinds(ours, found);
            assertThat(plan(ours, new Match(TEXT, "dog")))
                    .contains("tokenizer=" + tokenizer + ", segments=1, unindexed_rows=0");
            assertThat(IndexCatchUp.isDue(ours, true)).isFalse();
        }
        assertThat(upstreamScores("match('dog sea the')", 5).size()).isEqualTo(2);
    }

    /// Segments of unlike average lengths, unindexed and deleted rows, and a filter all bear on what may be skipped.
    @Test
    void theBestFewAreTheHeadOfTheWholeRanking() {
        index(
                table("Array.from({ length: 20000 }, (_, id) => prose(id) + ' rare' + next(1 + next(3000)))", true),
                Map.of("with_position", "true"));
        upstream(
                "await table.add(Array.from({ length: 5000 }, (_, i) => ({ id: 20000 + i, text: 'w' + i % 50 + ' lance'.repeat(i % 4) })));");
        IndexCatchUp.run(open(), false, memory.execution(), Progress.NONE);
        upstream("await table.add([{ id: 30001, text: 'cafe w1' }]); await table.delete('id % 3 = 0');");
        Snapshot snapshot = open().latest();
        assertThat(plan(snapshot, RUN)).contains("segments=2, unindexed_rows=1");
        var random = new Random(3);
        List<String> words = List.of("run", "cafe", "lance", "w1", "w2", "w30", "rare1", "rare70", "rare900", "none");
        for (int i = 0; i < 60; i++) {
            String text = random.ints(1 + random.nextInt(4), 0, words.size())
                    .mapToObj(words::get)
                    .collect(Collectors.joining(" "));
            var match = new Match(TEXT, text, i % 3 == 0, 1 + i % 2, new TextQuery.Fuzziness(i % 7 == 0 ? 1 : 0, 5, 0));
            TextQuery wanted = i % 5 == 0
                    ? new Phrase(TEXT, text, 2)
                    : i % 5 == 1 ? new TextQuery.Best(List.of(match, CAFE)) : match;
            String filter = i % 4 == 0 ? "id % 10 = 1" : null;
            int k = 1 + random.nextInt(40);
            assertThat(search(snapshot, query(wanted).filter(filter).limit(k)).entrySet())
                    .as(wanted.toString())
                    .containsExactlyElementsOf(search(snapshot, query(wanted).filter(filter)).entrySet().stream()
                            .limit(k)
                            .toList());
        }
    }

    @Test
    void pagesOfTiedRowsHoldEachOnce() {
        Snapshot snapshot = index(
                table("Array.from({ length: 701 }, (_, id) => (id % 3 == 0 && id < 540 ? 'runs' : 'lance'))", false),
                Map.of());
        var paged = new ArrayList<Long>();
        for (int offset = 0; offset < 200; offset += 25) {
            paged.addAll(search(snapshot, query(RUN).offset(offset).limit(25)).keySet());
        }
        assertThat(paged).hasSize(180).doesNotHaveDuplicates().isSorted();
    }

    @Test
    void anIndexOfNoRowsServesLaterOnes() {
        Dataset dataset = create(0, 0, false);
        assertThat(search(index(dataset, Map.of()), query(RUN))).isEmpty();
        upstream("await table.add([{ id: 1n, text: 'running' }]);");
        assertThat(search(open().latest(), query(RUN))).containsOnlyKeys(1L);
        assertThat(upstreamScores("match('runs')", 5).size()).isEqualTo(1);
    }
}
