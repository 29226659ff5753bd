package io.monodon.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Server;

/// Vectors of texts that the release cut after 126 tokens, in a column and in a view that is behind its source.
final class LongTexts implements Stored {
    private static final String TEXTS = """
            const texts = ["a young cat purrs. ", "the price of shares fell. "].map((end) => "note ".repeat(130) + end.repeat(20));
            const search = async (table, text, more) => (await admin("POST", `tables/old.${table}/search`, { vector: { text }, ...more })).rows;
            """;

    @Override
    public void write(Server release) {
        Stored.run(release, TEXTS + """
                const table = await db.createTable("long", [...texts, "short"].map((text, id) => ({ id, text })));
                await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'minilm')" }] });
                await (await table.refreshColumnAsync("vector")).wait();
                await (await table.tags()).create("cut", await table.version());
                await db.createMaterializedView("long_view", "long", { select: { id: "id", vector: "embed(text, 'minilm')" } });
                await table.add([{ id: 3, text: "later" }]);
                const [cat, shares] = await rows(table.query());
                assert.deepEqual(cat.vector, shares.vector);
                """);
    }

    @Override
    public JsonNode read(Server server) {
        return Stored.run(server, TEXTS + """
                const found = await search("long", texts[0], { tag: "cut" });
                return { cut: found.filter((row) => row._distance < 1e-6).map((row) => row.id).sort(), view: await ids((await db.openTable("long_view")).query()) };
                """);
    }

    @Override
    public void use(Server today) {
        Stored.run(today, TEXTS + """
                for (const table of ["long", "long_view"]) {
                  await until(async () => {
                    const [first, second] = await search(table, texts[1]);
                    assert.ok(first._distance < 1e-6);
                    return first.id === 1 && second._distance > 0.01;
                  });
                }
                assert.equal(await (await db.openTable("long_view")).countRows(), 3);
                const { columns } = await get("tables/old.passages");
                assert.equal(columns.find(({ name }) => name === "vector").metadata["monodon:embedding-id"], "small-3");
                """);
    }
}
