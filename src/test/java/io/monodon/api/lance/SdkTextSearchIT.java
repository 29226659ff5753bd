package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Server;
import org.junit.jupiter.api.Test;

class SdkTextSearchIT {
    private final Remote remote = new Remote(Server.shared());

    @Test
    void searchesInBothDialects() {
        JsonNode plan = remote.run("""
                const table = await db.createTable("t", [
                  { id: 0, text: "whales are running", tags: ["sea", "big"], vector: [0, 0] },
                  { id: 1, text: "a whale", tags: ["run"], vector: [1, 0] },
                  { id: 2, text: "running whales dive deep", tags: ["sea"], vector: [2, 0] }]);
                await table.createIndex("text", { config: lancedb.Index.fts({ withPosition: true }), waitTimeoutSeconds: 20 });
                await table.createIndex("tags", { config: lancedb.Index.fts({ customStopWords: ["big"] }), waitTimeoutSeconds: 20 });
                assert.equal((await table.indexStats("text_idx")).indexType, "FTS");
                await table.add([{ id: 3, text: "deep café", tags: ["land"], vector: [3, 0] }]);

                const search = (query, options) => table.query().fullTextSearch(query, options);
                const found = async (query) => (await query.toArray()).map((row) => row.id);
                const match = (text, options) => new lancedb.MatchQuery(text, "text", options);
                assert.deepEqual(await found(search("whale")), [1, 0, 2]);
                assert.deepEqual(await found(search("whale").where("id > 0").offset(1).limit(1)), [2]);
                assert.deepEqual(await found(search("sea", { columns: ["tags"] })), [0, 2]);
                assert.deepEqual(await found(search("big")), []);
                assert.deepEqual(await found(search(match("Cafes"))), [3]);
                assert.deepEqual(await found(search(match("whale deep", { operator: "AND" }))), [2]);
                assert.deepEqual(await found(search(match("dove", { fuzziness: 1 }))), [2]);
                assert.deepEqual(await found(search(new lancedb.PhraseQuery("run whale", "text"))), [2]);
                assert.deepEqual(await found(search(new lancedb.MultiMatchQuery("run", ["text", "tags"], { boosts: [1, 0.01] }))), [0, 2, 1]);
                assert.deepEqual(await found(search(new lancedb.BoostQuery(match("deep"), match("cafe")))), [2, 3]);
                assert.deepEqual(await found(search(new lancedb.BooleanQuery([["MUST", match("whale")], ["MUST_NOT", match("run")]]))), [1]);
                const sorted = await search("whale").orderBy([{ columnName: "_score", ascending: true }]).toArray();
                assert.deepEqual(sorted.map((row) => [row.id, row._score > 0]), [[2, true], [0, true], [1, true]]);
                const fused = search("cafe").nearestTo([3, 0]).rerank(await lancedb.rerankers.RRFReranker.create());
                assert.deepEqual(await found(fused.limit(2)), [3, 2]);

                const explain = (full_text_query) => post("table/t/explain_plan", { query: { k: 5, full_text_query } });
                assert.match(await (await explain({ string_query: { query: "run", columns: ["tags"] } })).text(), /tags_idx/);
                const structured = (query) => explain({ structured_query: { query } });
                assert.match(await (await structured({ multi_match: { match_queries: [{ column: "text", terms: "a" }] } })).text(), /text_idx/);
                assert.equal((await structured({ match: { column: "id", terms: "a" } })).status, 400);
                assert.equal((await structured({ match: { terms: "a", fuzziness: 9 } })).status, 400);
                await assert.rejects(table.createIndex("text", { config: lancedb.Index.fts({ baseTokenizer: "jieba/default" }) }), /not 'jieba/);
                await table.waitForIndex(["text_idx"], 20);
                return search(match("whale")).explainPlan();""");
        assertThat(plan.asText()).contains("TextSearch", "text_idx", "unindexed_rows=0");
    }
}
