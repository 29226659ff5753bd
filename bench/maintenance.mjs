// Times compaction on demand, and work on a table that has taken many small writes and no call to optimize.
import assert from "node:assert/strict";
import { compare, median, printRow, withSides } from "./compare.mjs";
import { pointRows } from "./data.mjs";
import { ask, awaitJob } from "./server.mjs";

const DIMENSIONS = 256;
const ROUNDS = 3;

const rows = (first, length) => pointRows(first, length, DIMENSIONS);

async function compaction(sides, server, fragments, length) {
  const parts = Array.from({ length: fragments }, (_, part) => rows(part * length, length));
  const millis = { monodon: [], embedded: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, db] of Object.entries(sides)) {
      const table = await db.createTable("parts", parts[0]);
      if (side === "monodon") await ask(server, "PUT", "api/v1/entries/bench.parts/policy", { enabled: false });
      for (const part of parts.slice(1)) await table.add(part);
      const start = performance.now();
      if (side === "monodon") {
        await awaitJob(
          server,
          await ask(server, "POST", "api/v1/entries/bench.parts/maintain", { steps: ["compact"] }),
        );
      } else {
        await table.optimize();
      }
      millis[side].push(performance.now() - start);
      const { numRows, fragmentStats } = await table.stats();
      assert.deepEqual([numRows, fragmentStats.numFragments], [fragments * length, 1]);
      await db.dropTable("parts");
    }
  }
  printRow(`compact ${fragments} fragments of ${length} rows`, median(millis.monodon), median(millis.embedded));
}

async function neglect(sides) {
  const tables = {};
  for (const [side, db] of Object.entries(sides)) {
    tables[side] = await db.createTable("neglected", rows(0, 1));
    for (let id = 1; id < 1000; id++) await tables[side].add(rows(id, 1));
  }
  await compare({
    name: "search after 1,000 one-row appends",
    sides: tables,
    calls: 4,
    work: (table, call) => table.vectorSearch(rows(call, 1).get(0).vector.toArray()).limit(10).toArray(),
    answer: (found) => Float32Array.from(found, (row) => row._distance),
  });
  await compare({
    name: "upsert 1 row after those",
    sides: tables,
    calls: 4,
    work: (table, call) =>
      table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(rows(call, 1)),
    answer: (result) => result.numUpdatedRows,
  });
}

await withSides(
  (db) => db,
  async (sides, server) => {
    await compaction(sides, server, 300, 10);
    await compaction(sides, server, 50, 4000);
    await neglect(sides);
  },
);
