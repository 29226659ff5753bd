package io.monodon.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Server;

/// One table with an index of each kind, each on a column of its own.
final class LanceIndexes implements Stored {
    private static final String TABLE = """
            const scalars = { btree: "btree = 17", bitmap: "bitmap = 'b17'", label_list: "array_has(label_list, 'l17')",
              ngram: "contains(ngram, 'gram17x')", zonemap: "zonemap BETWEEN 17 AND 19", bloomfilter: "bloomfilter = 17" };
            const vectors = ["ivf_flat", "ivf_sq", "ivf_pq", "ivf_rq", "ivf_hnsw_flat", "ivf_hnsw_sq", "ivf_hnsw_pq"];
            const vector = (id) => range(0, 16).map((n) => Math.sin((id + 1) * (n + 1) * 12.9898));
            const item = (type) => new arrow.Field("item", type, true);
            const types = { id: new arrow.Int32(), btree: new arrow.Int32(), bitmap: new arrow.Utf8(),
              label_list: new arrow.List(item(new arrow.Utf8())), ngram: new arrow.Utf8(), zonemap: new arrow.Int32(),
              bloomfilter: new arrow.Int32(), fts: new arrow.Utf8(),
              ...Object.fromEntries(vectors.map((name) => [name, new arrow.FixedSizeList(16, item(new arrow.Float32()))])) };
            const schema = new arrow.Schema(Object.entries(types).map(([name, type]) => new arrow.Field(name, type, true)));
            const made = (from, to) => lancedb.makeArrowTable(range(from, to).map((id) => ({
              id, btree: id % 100, bitmap: `b${id % 100}`, label_list: [`l${id % 100}`, "all"], ngram: `gram${id % 100}x`,
              zonemap: id % 100, bloomfilter: id % 100, fts: `running dogs chase word${id % 100} home`,
              ...Object.fromEntries(vectors.map((name) => [name, vector(id)])) })), { schema });
            const sorted = async (query) => (await ids(query.select(["id"]).limit(100))).sort((a, b) => a - b);
            const search = async (table, near) => {
              const found = { phrase: await sorted(table.query().fullTextSearch(new lancedb.PhraseQuery("chase word17", "fts"))) };
              for (const [name, filter] of Object.entries(scalars)) found[name] = await sorted(table.query().where(filter));
              for (const name of vectors) found[name] = await ids(table.query().nearestTo(vector(near)).column(name).refineFactor(50).limit(1));
              return found;
            };
            const indexed = (table) => table.listIndices().then((all) => table.waitForIndex(all.map((index) => index.name), 120));
            """;

    @Override
    public void write(Server release) {
        Stored.run(release, TABLE + """
                const table = await db.createTable("indexed", made(0, 600));
                for (const column of [...Object.keys(scalars), ...vectors]) {
                  const reply = await post("table/indexed/create_index", { column, index_type: column.toUpperCase() });
                  assert.equal(reply.status, 200, await reply.text());
                }
                await table.createIndex("fts", { config: lancedb.Index.fts({ withPosition: true }) });
                await indexed(table);
                await table.add(made(600, 650));
                await table.delete("id = 117");
                await indexed(table);
                assert.equal((await table.listIndices()).length, 14);
                """);
    }

    @Override
    public JsonNode read(Server server) {
        return Stored.run(server, TABLE + """
                const table = await db.openTable("indexed");
                const indexes = (await table.listIndices()).map(({ name, indexType, columns }) => ({ name, indexType, columns }));
                for (const index of indexes) index.unindexed = (await table.indexStats(index.name)).numUnindexedRows;
                return {
                  indexes: keyed(indexes, "name"),
                  rows: await digest(table.query()),
                  found: await search(table, 617),
                  upstream: await search(await native.openTable("indexed", [args.name]), 617),
                };
                """);
    }

    @Override
    public void use(Server today) {
        Stored.run(today, TABLE + """
                const table = await db.openTable("indexed");
                await table.add(made(717, 718));
                await table.delete("id BETWEEN 217 AND 219");
                const expected = await search(table, 717);
                assert.deepEqual(expected.phrase, [17, 317, 417, 517, 617, 717]);
                for (const name of Object.keys(scalars)) assert.deepEqual(expected[name].filter((id) => id % 100 === 17), expected.phrase, name);
                for (const name of vectors) assert.deepEqual(expected[name], [717], name);
                await done("indexed", "maintain", {});
                await indexed(table);
                assert.deepEqual(await search(table, 717), expected);
                assert.deepEqual(await search(await native.openTable("indexed", [args.name]), 717), expected);
                """);
    }
}
