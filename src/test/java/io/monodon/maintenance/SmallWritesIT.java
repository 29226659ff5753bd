package io.monodon.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// What small writes, with all the upkeep that they cause, add to a table's folder under default settings.
@Tag("partner")
class SmallWritesIT {
    /// `measure(names, count, write)` writes at most 50 times a second. It checks what each write has added to each
    /// table, beyond a row of 1.6 KB, and the largest manifest that any version had.
    private static final String TABLES = """
            const vector = (id) => range(0, 384).map((n) => Math.sin(id * 384 + n) * 1e4 % 1);
            const row = (id) => ({ id, text: `row ${id} of group g${id % 100}`, vector: vector(id) });
            const sizes = (paths) => paths.map((file) => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0);
            const pause = (ms) => new Promise((go) => setTimeout(go, ms));
            const idle = async () => {
              await pause(1500);
              await until(async () => (await admin("GET", `jobs?entry=${args.name}&state=running`)).items.length == 0);
            };
            const measure = async (names, count, write) => {
              await idle();
              const folders = await Promise.all(names.map(folderOf));
              const before = new Set(folders.flatMap(files));
              for (const n of range(0, count)) await Promise.all([write(n), pause(20)]);
              await idle();
              assert.deepEqual((await admin("GET", `jobs?entry=${args.name}&state=failed`)).items, []);
              return folders.map((folder) => {
                const added = files(folder).filter((file) => !before.has(file));
                const seen = {
                  bytes: Math.round(sizes(added).reduce((sum, size) => sum + size) / count) - 1600,
                  files: added.length / count,
                  manifest: Math.max(...sizes(added.filter((file) => file.endsWith(".manifest")))),
                };
                assert.ok(seen.bytes < 32 << 10 && seen.files < 8 && seen.manifest < 16 << 10, JSON.stringify(seen));
                return seen;
              });
            };
            """;

    @Test
    void mixedWritesToAnIndexedTableWithAComputedColumnAndAView() {
        JsonNode seen = Upkeep.run(TABLES + """
                const table = await db.createTable("t", range(0, 5000).map(row));
                await table.addColumns({ computed: [{ name: "loud", valueSql: "upper(text)" }] });
                await (await table.refreshColumnAsync("loud")).wait();
                for (const column of ["id", "vector"]) await table.createIndex(column);
                await table.createIndex("text", { config: lancedb.Index.fts() });
                await table.waitForIndex(["id_idx", "vector_idx", "text_idx"], 60);
                const query = `SELECT id, text, vector FROM ${args.name}.t`;
                await admin("POST", `materialized-views/${args.name}.v`, { query, auto_refresh: true });
                const refresh = async () => ended(await admin("POST", `materialized-views/${args.name}.v/refresh`, {}));
                await refresh();
                const expected = new Map(range(0, 5000).map((id) => [id, row(id).text]));

                const seen = await measure(["t", "v"], 1600, async (n) => {
                  const id = n % 8 < 6 ? 5000 + n : n * 7919 % 5000;
                  if (n % 8 == 7) {
                    await table.delete(`id = ${id}`);
                    expected.delete(id);
                    return;
                  }
                  const fresh = { ...row(id), text: `written w${n}` };
                  await (n % 8 < 6 ? table.add([fresh]) : table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute([fresh]));
                  expected.set(id, fresh.text);
                  if (n % 50 == 0) {
                    assert.deepEqual(await ids(table.search(`w${n}`, "fts")), [id]);
                    assert.deepEqual(await ids(table.vectorSearch(vector(id)).fastSearch().limit(1)), [id]);
                  }
                });

                await refresh();
                for (const reader of [table, await db.openTable("v"), await native.openTable("t", [args.name]), await native.openTable("v", [args.name])]) {
                  const all = await rows(reader.query().select(["id", "text"]).limit(10_000));
                  assert.equal(all.length, expected.size);
                  assert.deepEqual(new Map(all.map((each) => [each.id, each.text])), expected);
                }
                await until(async () => await table.countRows("loud = upper(text)") == expected.size);
                return seen;""");

        assertThat(seen).hasSize(2);
    }

    @Test
    void aViewDerivesNothingAgainWhenItsSourceIsCompacted() {
        JsonNode result = Upkeep.run(TABLES + """
                const table = await db.createTable("t", range(0, 100).map(row));
                await admin("PUT", `entries/${args.name}.t/policy`, { enabled: false });
                for (const id of range(100, 104)) await table.add([row(id)]);
                await admin("POST", `materialized-views/${args.name}.v`, { query: `SELECT id, text FROM ${args.name}.t WHERE id % 2 = 0` });
                const refresh = async () => (await ended(await admin("POST", `materialized-views/${args.name}.v/refresh`, {}))).result;
                await refresh();
                await table.update({ where: "id = 2", values: { text: "changed" } });
                await job("t", "maintain", { steps: ["compact"] });
                await table.delete("id = 4");
                await table.add([row(104)]);
                await job("t", "maintain", { steps: ["compact"] });

                const result = await refresh();

                const view = await db.openTable("v");
                const texts = async (query) => new Map((await rows(query.limit(1000))).map((each) => [each.id, each.text]));
                assert.deepEqual(await texts(view.query()), await texts(table.query().where("id % 2 = 0")));
                await table.delete("id = 6");
                assert.equal((await refresh()).rows_deleted, 1);
                assert.equal(await view.countRows("id = 6"), 0);
                return [result.rows_written, result.rows_deleted];""");

        assertThat(result).hasToString("[2,2]");
    }

    @Test
    void compactionsThatOverlapCopyEachRowOnce() {
        JsonNode copies = Upkeep.run(TABLES + """
                const part = (from) => arrow.tableFromArrays({ id: Float64Array.from({ length: 100_000 }, (_, n) => Math.sin(from + n)) });
                const table = await db.createTable("t", part(0));
                await admin("PUT", `entries/${args.name}.t/policy`, { enabled: false });
                for (const n of range(1, 10)) await table.add(part(n * 100_000));
                const data = async () => sizes(files(`${await folderOf("t")}/data`)).reduce((sum, size) => sum + size);
                const before = await data();

                await admin("PUT", `entries/${args.name}.t/policy`, {});
                const jobs = await Promise.all(range(0, 3).map(() => job("t", "maintain", { steps: ["compact"] })));
                await idle();

                assert.deepEqual(jobs.map((each) => each.state), ["done", "done", "done"]);
                assert.equal((await table.stats()).fragmentStats.numFragments, 1);
                assert.equal(await table.countRows(), 1_000_000);
                const upkeep = async () => (await admin("GET", `tables/${args.name}.t`)).bytes_written?.by_upkeep;
                await pause(6000);
                return await until(upkeep) / before;""");

        assertThat(copies.asDouble()).isBetween(0.9, 1.1);
    }
}
