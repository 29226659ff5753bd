package io.monodon.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Server;

/// Lance tables whose manifests the release let grow: `appended` by one-row appends, `scattered` by an upsert.
final class BloatedTables implements Stored {
    private static final String TABLES = """
            const names = ["appended", "scattered"];
            const manifestBytes = async (name) => {
              const version = await (await db.openTable(name)).version();
              return fs.statSync(`${await folderOf(name)}/_versions/${2n ** 64n - 1n - BigInt(version)}.manifest`).size;
            };
            const columns = (ids, n) => arrow.tableFromArrays({ id: Int32Array.from(ids), n: Int32Array.from(ids, () => n) });
            """;

    @Override
    public void write(Server release) {
        Stored.run(release, TABLES + """
                const appended = await db.createTable("appended", columns([0], 0));
                for (const id of range(1, 700)) await appended.add(columns([id], 0));
                const scattered = await db.createTable("scattered", columns(range(0, 50_000), 0));
                await scattered.mergeInsert("id").whenMatchedUpdateAll()
                  .execute(columns(range(0, 50_000).filter((id) => Math.abs(Math.sin(id) * 1e4) % 1 < 0.18), 1));
                for (const name of names) await done(name, "maintain", { steps: ["compact"] });
                assert.ok(await manifestBytes("appended") > 16 << 10, `${await manifestBytes("appended")} bytes`);
                assert.ok(await manifestBytes("scattered") > 64 << 10, `${await manifestBytes("scattered")} bytes`);
                """);
    }

    @Override
    public JsonNode read(Server server) {
        return Stored.run(server, TABLES + """
                const seen = {};
                for (const name of names) {
                  const table = await db.openTable(name);
                  const versions = (await table.listVersions()).map(({ version }) => version);
                  const lineage = ["id", "n", "_row_created_at_version", "_row_last_updated_at_version"];
                  seen[name] = { rows: await digest(table.query().select(lineage).withRowId()), versions: {} };
                  for (const version of versions) {
                    const sampled = version <= 2 || version % 100 === 0;
                    if (sampled) await table.checkout(version);
                    seen[name].versions[version] = sampled ? await digest(table.query().withRowId()) : "listed";
                  }
                }
                return seen;
                """);
    }

    @Override
    public void use(Server today) {
        Stored.run(today, TABLES + """
                for (const name of names) {
                  const table = await db.openTable(name);
                  await until(async () => await manifestBytes(name) < 4 << 10);
                  const before = await table.countRows();
                  await table.add(columns([-1], 2));
                  assert.equal(await table.countRows(), before + 1);
                  assert.equal(await digest((await native.openTable(name, [args.name])).query().withRowId()), await digest(table.query().withRowId()));
                }
                """);
    }
}
