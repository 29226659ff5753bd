package io.monodon.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.testing.Server;
import org.junit.jupiter.api.Test;

class SqlSearchIT {
    private static final String TABLES = """
            const point = (id) => range(1, 17).map((i) => Math.fround(Math.sin((id + 1) * i * i)));
            const item = (id) => ({ id, label: id % 50, text: `w${id % 7} w${id % 11} thing`, vector: point(id) });
            const table = await db.createTable("t", range(0, 2000).map(item));
            await db.createTable("labels", range(0, 50).map((label) => ({ label, name: `n${label}` })));
            const call = async (route, body) => (await fetch(`${args.url}/api/v1/${route}`, {
              method: "POST",
              body: JSON.stringify(body),
              headers: { "x-api-key": args.key, "content-type": "application/json" },
            })).json();
            const send = (query, ...parameters) => call("sql", { query, parameters, namespace: args.name });
            const sql = async (...statement) => {
              const reply = await send(...statement);
              assert.ok(reply.rows, `${statement[0]}: ${reply.error}`);
              return reply.rows;
            };
            const plan = async (query, ...more) => (await sql(`EXPLAIN ${query}`, ...more)).map((row) => row.explain_value).join();
            const api = async (body) => (await call(`tables/${args.name}.t/search`, body)).rows;
            const q = point(5000);
            """;

    private final Remote remote = new Remote(Server.shared());

    @Test
    void givesNearestRowsAsSortingAllOfThemWould() {
        JsonNode searched = remote.run(TABLES + """
                await table.add([{ ...item(7), id: -7 }, { ...item(8), id: -8, vector: null }]);
                const searched = [];
                for (const query of [
                  "SELECT id, D AS d FROM t ORDER BY d LIMIT 5 OFFSET 2",
                  "SELECT id, D AS d FROM t WHERE label = 3 AND id % 3 = 0 ORDER BY 2 LIMIT 5",
                  "SELECT id, name FROM t JOIN labels USING (label) WHERE name LIKE '%7' ORDER BY D LIMIT 10",
                  "SELECT t.id, l.label FROM labels l, t WHERE l.label < 3 ORDER BY D, l.label LIMIT 10",
                  "SELECT * EXCLUDE (vector) FROM (FROM t ORDER BY D LIMIT 10) JOIN labels USING (label) ORDER BY id",
                  "SELECT id FROM t ORDER BY D, id LIMIT 1",
                  "SELECT id FROM t WHERE id < 2 ORDER BY D, id LIMIT 10",
                  "SELECT id FROM t ORDER BY D DESC, id LIMIT 3",
                  "SELECT id, count(*) OVER () AS n FROM t ORDER BY D, id LIMIT 3",
                  "SELECT id, unnest(range(id::INT % 2)) AS n FROM t ORDER BY D, id LIMIT 3",
                  "SELECT DISTINCT ON (id % 2) id FROM t ORDER BY D, id LIMIT 2",
                  "SELECT name FROM t RIGHT JOIN labels ON id = labels.label + 1990 ORDER BY D, name LIMIT 20",
                  "WITH w AS (FROM labels WHERE label < 9) SELECT id FROM t SEMI JOIN w USING (label) ORDER BY D, id LIMIT 3",
                ]) {
                  const vector = query.includes(", id LIMIT") ? point(7) : q;
                  const written = query.replaceAll(/\\bD\\b/g, "distance(vector, $1)");
                  const sorted = query.replaceAll(/\\bD\\b/g, "(distance(vector, $1) + 0)");
                  assert.deepEqual(await sql(written, vector), await sql(sorted, vector), query);
                  searched.push((await plan(written, vector)).includes("ExactSearch"));
                }
                const like = await sql("SELECT id FROM t ORDER BY distance(vector, (SELECT vector FROM t WHERE id = 9)) LIMIT 3");
                assert.deepEqual(like, await sql(`SELECT id FROM t ORDER BY distance(vector, [${point(9)}]) LIMIT ?`, 3));
                assert.match((await send("SELECT distance(vector, [1, 2]) FROM t ORDER BY 1 LIMIT 1")).error, /lengths 16 and 2/);
                return searched.map(Number).join("");""");
        assertThat(searched.asText()).isEqualTo("1111110000000");
    }

    @Test
    void usesIndexesAndTheirMetric() {
        JsonNode plans = remote.run(TABLES + """
                const indexes = { id: lancedb.Index.btree(), text: lancedb.Index.fts(), vector: lancedb.Index.ivfFlat({ distanceType: "cosine" }) };
                for (const [column, config] of Object.entries(indexes)) await table.createIndex(column, { config, waitTimeoutSeconds: 60 });
                const nearest = "SELECT id, distance(vector, $1) AS _distance FROM t ORDER BY _distance LIMIT 10";
                const columns = ["id"];
                assert.deepEqual(await sql(nearest, q), await api({ columns, vector: { values: q }, depth: 10 }));
                assert.deepEqual(
                  await sql(nearest.replace("$1", "$1, 'metric=dot'"), q),
                  await api({ columns, vector: { values: q, metric: "dot" } }));

                assert.match((await send("SELECT distance(v, ?) FROM (SELECT vector AS v FROM t)", q)).error, /name one/);
                assert.equal((await sql("SELECT id FROM t WHERE random() < 0.1 ORDER BY distance(vector, ?) LIMIT 10", q)).length, 10);

                const text = { query: "w3 w5" };
                assert.deepEqual(await sql("SELECT id, _score FROM search(t, 'w3 w5')"), await api({ columns, text }));
                assert.deepEqual(
                  await sql("SELECT id, _relevance_score FROM search('t', text => 'w3 w5', vector => ?, filter => 'id > 99', k => 7)", q),
                  await api({ columns, text, vector: { values: q }, filter: "id > 99", limit: 7 }));
                const match = JSON.stringify({ match: { column: "text", terms: "w3 w5", operator: "And" } });
                assert.deepEqual(await sql("SELECT id FROM fts('t', ?) WHERE id < 77 ORDER BY id", match), [{ id: 38 }, { id: 47 }]);

                const join = "SELECT a.id, list(b.id ORDER BY b.id) AS near FROM (FROM t WHERE id < 30) a JOIN t b EXACT NEAREST 3 BY DISTANCE D GROUP BY 1 ORDER BY 1";
                const batched = join.replace(/D GROUP/, "distance(b.vector, a.vector) GROUP");
                assert.deepEqual(await sql(batched), await sql(join.replace(/D GROUP/, "list_cosine_distance(b.vector, a.vector) GROUP")));
                return [await plan("FROM t WHERE id IN (3, 4)"), await plan(nearest, q), await plan(batched.replace("EXACT", "APPROX"))];""");
        assertThat(plans.get(0).asText()).contains("IndexLookup: indexes=[id_idx (BTREE)], found=2");
        assertThat(plans.get(1).asText()).contains("vector_idx", "metric=cosine");
        assertThat(plans.get(2).asText()).contains("Search in batches: k=3");
    }

    @Test
    void embedsAndChunksAsAViewDoes() {
        JsonNode refusal = remote.run(TABLES + """
                await db.createTable("notes", ["A whale swims in the sea. It sings.", "Taxes are due in April", " "].map((body, id) => ({ id, body })));
                const query = `SELECT id, body, embed(body, 'minilm') AS vector, chunk(body, 30) AS pieces FROM \\`${args.name}\\`.notes`;
                await call(`materialized-views/${args.name}.v`, { query });
                while ((await sql("SELECT count(*) AS n FROM v"))[0].n < 2) await new Promise((done) => setTimeout(done, 100));

                const compared = await sql("SELECT distance(vector, embed(body)) < 0.02 AS near, pieces = chunk(body, 30) AS cut FROM v WHERE id < 2");
                assert.deepEqual(compared, [{ near: true, cut: true }, { near: true, cut: true }]);
                assert.deepEqual(await sql("SELECT id FROM v ORDER BY distance(vector, embed(?)) LIMIT 1", "money owed"), [{ id: 1 }]);
                assert.deepEqual(await sql("SELECT id FROM search(v, 'an ocean animal', k => 1)"), [{ id: 0 }]);
                assert.deepEqual(await sql("SELECT embed(body, 'minilm') AS vector FROM notes WHERE id = 2"), [{ vector: null }]);
                return (await send("SELECT distance(vector, embed('a', 'other')) FROM v")).error;""");
        assertThat(refusal.asText()).startsWith("Vectors of the models other and minilm cannot be compared");
    }
}
