package io.monodon.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Server;

/// A view and computed columns with strings in double quotes, which a request could not spell so today, or which would
/// name a column there.
final class QuotedStrings implements Stored {
    @Override
    public void write(Server release) {
        Stored.run(release, """
                const table = await db.createTable("sizes", [{ n: 1, kind: "n" }, { n: 2, kind: "kind" }]);
                await table.addColumns({ computed: [
                  { name: "size", valueSql: `CASE WHEN n > 1 THEN "big" ELSE "n" END` },
                  { name: "vector", valueSql: `embed(kind || upper("kind"), "standin")` }] });
                await (await table.refreshColumnAsync("size")).wait();
                const query = `SELECT n, CASE WHEN n > 1 THEN "it's ""big"" now" ELSE "n" END AS "Size", /* it's */
                  upper("kind") || '"' AS loud -- "open
                  FROM "old"."sizes" WHERE kind IS DISTINCT FROM "kind"`;
                assert.equal((await ended(await admin("POST", "materialized-views/old.labels", { query }))).state, "done");
                """);
    }

    @Override
    public JsonNode read(Server server) {
        return Stored.run(server, """
                return { sizes: await digest((await db.openTable("sizes")).query()), labels: await digest((await db.openTable("labels")).query()) };
                """);
    }

    @Override
    public void use(Server today) {
        Stored.run(today, """
                const lines = async (name, ...columns) =>
                  (await (await db.openTable(name)).query().toArray()).map((row) => columns.map((column) => row[column]).join()).sort();
                const table = await db.openTable("sizes");
                await table.add([{ n: 0, kind: "a" }, { n: 3, kind: "b" }]);
                await assert.rejects(table.addColumns({ computed: [{ name: "refused", valueSql: `upper("x")` }] }), /single quotes/);
                await table.addColumns({ computed: [{ name: "loud", valueSql: `upper("kind")` }] });
                await (await table.refreshColumnAsync("size")).wait();
                assert.deepEqual(await lines("sizes", "n", "size", "loud"), ["0,n,A", "1,n,N", "2,big,KIND", "3,big,B"]);
                assert.equal((await ended(await admin("POST", "tables/old.sizes/embed", { column: "vector", model: "minilm" }))).state, "done");
                const found = await admin("POST", "tables/old.sizes/search", { vector: { text: "bKIND" }, columns: ["n"], limit: 1 });
                assert.ok(found.rows[0]._distance < 1e-3, JSON.stringify(found.rows));

                assert.equal((await ended(await admin("POST", "materialized-views/old.labels/refresh", {}))).state, "done");
                assert.deepEqual(await lines("labels", "n", "Size", "loud"), [`0,n,KIND"`, `1,n,KIND"`, `3,it's "big" now,KIND"`]);
                assert.match((await get("materialized-views/old.labels")).query, /AS "Size".*FROM "old"."sizes"/s);
                """);
    }
}
