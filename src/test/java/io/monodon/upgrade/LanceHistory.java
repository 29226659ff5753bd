package io.monodon.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Server;

/// Lance tables with versions of every kind, a tag, a branch, a clone and blobs.
final class LanceHistory implements Stored {
    private static final String BLOBS = """
            const bytes = (size) => Buffer.from(new Uint8Array(size).map((_, n) => n * 31 + (n >> 9)));
            const blobsOf = async (table) => {
              const found = (await rows(table.query().select(["id"]).withRowId())).sort((a, b) => a.id - b.id);
              return table.fetchBlobs("media", found.map((row) => row._rowid));
            };
            """;

    @Override
    public void write(Server release) {
        Stored.run(release, BLOBS + """
                const table = await db.createTable("history", numbered(0, 50));
                await table.add(numbered(50, 100));
                await (await table.tags()).create("first", 2);
                await table.update({ where: "id % 7 = 0", values: { text: "changed" } });
                await table.delete("id % 10 = 3");
                await table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(numbered(95, 105));
                await (await (await table.branches()).create("dev")).add(numbered(200, 210));
                await done("history", "maintain", { steps: ["compact"] });
                await table.addColumns([{ name: "twice", valueSql: "id * 2" }]);
                await table.alterColumns([{ path: "twice", rename: "double" }]);
                assert.equal((await post("table/clone/clone", { source_location: await locationOf("history"), source_version: 2 })).status, 200);
                await (await withoutStableIds("addressed", numbered(0, 20))).delete("id = 4");

                const schema = new arrow.Schema([new arrow.Field("id", new arrow.Int32()), lancedb.blob("media")]);
                const blobs = [bytes(10), null, bytes(0), bytes(100_000), bytes(5 << 20)];
                await db.createTable("blobs", blobs.map((media, id) => ({ id, media })), { schema });
                """);
    }

    @Override
    public JsonNode read(Server server) {
        return Stored.run(server, BLOBS + """
                const seen = {};
                for (const name of ["history", "clone", "addressed"]) {
                  const table = await db.openTable(name);
                  seen[name] = {
                    schema: `${await table.schema()}`,
                    rows: await digest(table.query().withRowId()),
                    upstream: await digest((await native.openTable(name, [args.name])).query().withRowId()),
                    tags: await (await table.tags()).list(),
                    branches: await (await table.branches()).list(),
                    versions: {},
                  };
                  for (const { version, timestamp } of await table.listVersions()) {
                    await table.checkout(version);
                    seen[name].versions[version] = [timestamp, await digest(table.query().withRowId())];
                  }
                }
                seen.dev = await digest((await (await (await db.openTable("history")).branches()).checkout("dev")).query());
                seen.blobs = (await blobsOf(await db.openTable("blobs"))).map((blob) => blob && sha(blob));

                const epoch = await fetch(`${args.url}/api/v1/tables/old.history/epoch`, {
                  method: "POST",
                  headers: { "x-api-key": args.key, "content-type": "application/json" },
                  body: JSON.stringify({ version: 5, seed: 3, epoch: 1, rank: 1, world_size: 2, buffer_rows: 32 }),
                });
                seen.epoch = [...arrow.tableFromIPC(await epoch.arrayBuffer()).getChild("id")];
                assert.equal(seen.epoch.length > 40, true);
                return seen;
                """);
    }

    @Override
    public void use(Server today) {
        Stored.run(today, BLOBS + """
                const dev = await (await (await db.openTable("history")).branches()).checkout("dev");
                for (const table of [await db.openTable("history"), dev, await db.openTable("clone"), await db.openTable("addressed")]) {
                  const before = await table.countRows();
                  await table.add(numbered(1000, 1003));
                  await table.update({ where: "id IN (1, 1000)", values: { text: "today" } });
                  await table.delete("id = 2");
                  assert.deepEqual([await table.countRows(), await table.countRows("text = 'today'")], [before + 2, 2]);
                }
                await done("history", "maintain", {});
                const direct = await native.openTable("history", [args.name]);
                await direct.add(numbered(2000, 2001));
                assert.equal(await digest(direct.query()), await digest((await db.openTable("history")).query()));

                const table = await db.openTable("blobs");
                const blobs = await blobsOf(table);
                await table.add([{ id: 9, media: bytes(70_000) }]);
                await done("blobs", "maintain", { steps: ["compact"] });
                assert.deepEqual(await blobsOf(table), [...blobs, bytes(70_000)]);
                """);
    }
}
