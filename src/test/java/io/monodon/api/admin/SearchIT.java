package io.monodon.api.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SearchIT {
    /// An indexed table whose vectors and words repeat, so that many rows tie.
    private static final String TABLE = """
            const point = (id) => range(1, 17).map((i) => Math.fround(Math.sin((id % 1500) * i * i)));
            const item = (id) => ({ id, text: `w${id % 7} w${id % 11} thing`, vector: point(id) });
            const table = await db.createTable("t", range(0, 3000).map(item));
            await table.createIndex("text", { config: lancedb.Index.fts({ withPosition: true }), waitTimeoutSeconds: 60 });
            await table.createIndex("vector", { config: lancedb.Index.ivfPq(), waitTimeoutSeconds: 60 });
            const send = (body, headers, name = "t") => fetch(`${args.url}/api/v1/tables/${args.name}.${name}/search`, {
              method: "POST",
              body: JSON.stringify(body),
              headers: { "x-api-key": args.key, "content-type": "application/json", ...headers },
            });
            const search = async (body, name) => {
              const reply = await send(body, {}, name);
              assert.equal(reply.status, 200, await reply.clone().text());
              return reply.json();
            };
            const found = async (body) => (await search(body)).rows.map((row) => row.id);
            const [text, vector] = [{ query: "w3 w5" }, { values: point(7) }];
            """;

    private final Remote remote = new Remote(Server.shared());

    @Test
    void searchesByFilterTextVectorAndExample() {
        JsonNode page = remote.run(TABLE + """
                const first = (await search({})).rows;
                assert.deepEqual(first.map((row) => ({ ...row, vector: row.vector.map(Math.fround) })), range(0, 10).map(item));
                assert.deepEqual(await found({ filter: "id < 50", order_by: [{ column: "id", descending: true }], limit: 2 }), [49, 48]);
                assert.deepEqual(await found({ text }), await ids(table.query().fullTextSearch("w3 w5").limit(10)));
                assert.deepEqual(await found({ text: { ...text, match: "all" }, filter: "id < 77" }), [38, 47]);
                assert.deepEqual(await found({ text: { ...text, match: "phrase" }, filter: "id < 77" }), [38]);
                const nearest = await ids(table.vectorSearch(point(7)).bypassVectorIndex().limit(11));
                assert.deepEqual(await found({ vector }), nearest.slice(0, 10));
                assert.deepEqual(await found({ vector: { like: "id = 7" } }), nearest.slice(1));
                const [{ _rowid }] = (await search({ filter: "id = 1507", with_row_id: true })).rows;
                assert.deepEqual(await found({ vector: { like: `_rowid = ${_rowid}`, exact: true }, limit: 1 }), [7]);
                assert.ok(!(await found({ vector: { like: "id = 38" }, text, limit: 100 })).includes(38));

                const reply = await send({ vector, columns: ["id"] }, { accept: "application/vnd.apache.arrow.stream" });
                assert.equal(Number(reply.headers.get("x-monodon-version")), await table.version());
                assert.deepEqual([...arrow.tableFromIPC(await reply.arrayBuffer()).getChild("id")], nearest.slice(0, 10));
                assert.equal((await search({ limit: 5000 })).rows.length, 3000);

                const tokens = new arrow.List(new arrow.Field("item", new arrow.FixedSizeList(2, new arrow.Field("item", new arrow.Float32(), true)), true));
                const schema = new arrow.Schema([new arrow.Field("id", new arrow.Int32()), new arrow.Field("My tokens", tokens, true)]);
                await db.createTable("m", [[[0, 1], [5, 5]], [[0, 1]], [[5, 5], [0, 2]], null].map((each, id) => ({ id, "My tokens": each })), { schema });
                assert.deepEqual((await search({ vector: { like: "id = 0" } }, "m")).rows.map((row) => row._distance), [1, 41]);
                assert.equal((await search({ vector: { multivector: [[0, 2], [5, 5]] } }, "m")).rows[0].id, 2);
                assert.match((await (await send({ vector: { like: "id = 3" } }, {}, "m")).json()).error, /has no vector/);
                return search({ text, vector, filter: "id % 2 = 1" });""");

        OpenApi.read(Path.of("openapi/admin-search.yaml")).checkReply("POST", "/api/v1/tables/t/search", 200, page);
        assertThat(page.get("plan").asText()).contains("Fuse: method=rrf", "TextSearch", "metric=l2", "rows=10");
        assertThat(page.get("columns").findValuesAsText("name"))
                .containsExactly("id", "text", "vector", "_relevance_score");
    }

    @Test
    void fusesAsDefinedAndSoDoesTheSdk() {
        JsonNode both = remote.run(TABLE + """
                const sides = [(await search({ vector, limit: 100 })).rows, (await search({ text, limit: 100 })).rows];
                const measure = (row) => row._distance ?? row._score;
                const shares = {
                  rrf: (_, rank) => 2 / (61 + rank),
                  weighted: (side, rank) => (measure(side[rank]) - measure(side.at(-1))) / (measure(side[0]) - measure(side.at(-1))),
                };
                for (const [method, share] of Object.entries(shares)) {
                  for (const vector_weight of [0.5, 0.8]) {
                    const scores = new Map();
                    sides.forEach((side, isText) => side.forEach(({ id }, rank) =>
                      scores.set(id, (scores.get(id) ?? 0) + (isText ? 1 - vector_weight : vector_weight) * share(side, rank))));
                    const best = [...scores.values()].sort((a, b) => b - a);
                    const fused = (await search({ vector, text, fusion: { method, vector_weight }, limit: 100 })).rows;
                    assert.equal(fused.length, 100);
                    fused.forEach((row, rank) => [scores.get(row.id), best[rank]].forEach((score) =>
                      assert.ok(Math.abs(row._relevance_score - score) < 1e-6, `${method} ${row.id}`)));
                  }
                }

                // Texts of different lengths, since upstream breaks ties as it happens to.
                const distinct = range(0, 60).map((id) => ({ id, text: (id % 2 ? "cat" : "dog") + " x".repeat(id), vector: point(id) }));
                const both = [];
                for (const side of [db, embedded]) {
                  const pets = await side.createTable("pets", distinct);
                  await pets.createIndex("text", { config: lancedb.Index.fts(), waitTimeoutSeconds: 60 });
                  const hybrid = pets.query().nearestTo(point(7)).fullTextSearch("cat").where("id > 1").rerank(await lancedb.rerankers.RRFReranker.create());
                  both.push((await rows(hybrid.select(["id"]).limit(10))).map((row) => [row.id, row._relevance_score]));
                }
                return both;""");

        assertThat(both.get(0)).hasSize(10).isEqualTo(both.get(1));
    }

    @Test
    void pagesCutOneRankingWhateverIsWrittenMeanwhile() {
        JsonNode sizes = remote.run(TABLE + """
                const sizes = [];
                for (const body of [{ filter: "id % 20 = 1" }, { text, filter: "id < 400" }, { vector }, { vector: { like: "id = 9" } },
                    { vector, text }, { vector, text, depth: 300, fusion: { method: "weighted" } }]) {
                  const whole = await search({ ...body, depth: body.vector && (body.depth ?? 100), limit: 1000 });
                  await table.delete(`id = ${whole.rows[3].id}`);
                  const paged = [];
                  for (let offset = 0; offset !== undefined; ) {
                    const page = await search({ ...body, version: whole.version, offset, limit: 13 });
                    paged.push(...page.rows);
                    offset = page.next_offset;
                  }
                  assert.deepEqual(paged, whole.rows);
                  sizes.push(new Set(paged.map((row) => row.id)).size);
                }
                return sizes;""");

        assertThat(sizes.valueStream().map(JsonNode::asInt)).containsExactly(150, 164, 100, 100, 100, 300);
    }

    @Test
    void aPageKeepsTheEffortThatItIsGiven() {
        remote.run(TABLE + """
                await table.createIndex("vector", { config: lancedb.Index.ivfFlat(), waitTimeoutSeconds: 60 });
                const pages = [await search({ vector }), await search({ vector: { ...vector, effort: 4 } })];
                assert.deepEqual(pages.map((page) => [page.effort, page.plan.match(/(Index|Exact)Search/)[1]]), [[0, "Index"], [4, "Exact"]]);""");
    }

    @Test
    void mistakesAreNamed() {
        JsonNode status = remote.run(TABLE + """
                for (const [body, cause] of [
                  [null, /JSON object/],
                  [{ limit: 0 }, /'limit'/],
                  [{ filtre: "true" }, /Unknown field/],
                  [{ filter: "gone = 1" }, /gone/],
                  [{ version: 1, tag: "a" }, /not both/],
                  [{ text, order_by: [{ column: "id" }] }, /own order/],
                  [{ text: { query: "a", column: "id" } }, /index/],
                  [{ vector: {} }, /exactly one/],
                  [{ vector: { values: [1] } }, /length/],
                  [{ vector: { values: [1e99] } }, /finite/],
                  [{ vector: { multivector: [point(1), point(2)] } }, /multivector column/],
                  [{ vector: { like: "id < 0" } }, /keeps none/],
                  [{ vector: { like: "id < 2" } }, /keeps several/],
                  [{ vector: { ...vector, effort: 5 } }, /from 0 to 4/],
                  [{ vector, offset: 100 }, /larger 'depth'/],
                  [{ vector, fusion: {} }, /needs a 'text'/],
                  [{ vector, text, fusion: { vector_weight: 2 } }, /from 0 to 1/],
                ]) {
                  const reply = await send(body);
                  assert.match(`${reply.status} ${(await reply.json()).error}`, new RegExp(`^400 .*${cause.source}`));
                }
                return (await send({}, {}, "gone")).status;""");

        assertThat(status.asInt()).isEqualTo(404);
    }
}
