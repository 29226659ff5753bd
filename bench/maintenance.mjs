// Times compaction on demand, and work on a table that has taken many small writes and no call to optimize.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import * as arrow from "apache-arrow";
import { compare, median, printRow, withSides } from "./compare.mjs";

const DIMENSIONS = 256;
const ROUNDS = 3;
const type = new arrow.FixedSizeList(DIMENSIONS, new arrow.Field("item", new arrow.Float32(), true));

function rows(first, length) {
  const data = Float32Array.from({ length: length * DIMENSIONS }, (_, at) => Math.sin(first * DIMENSIONS + at * at));
  const child = arrow.makeData({ type: new arrow.Float32(), data });
  return new arrow.Table({
    id: arrow.makeVector(Int32Array.from({ length }, (_, row) => first + row)),
    vector: arrow.makeVector(arrow.makeData({ type, length, child })),
  });
}

async function admin(server, method, path, body) {
  const headers = { "x-api-key": server.key, "content-type": "application/json" };
  return (await fetch(`${server.url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

async function compaction(sides, server, fragments, length) {
  const parts = Array.from({ length: fragments }, (_, part) => rows(part * length, length));
  const millis = { monodon: [], embedded: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, db] of Object.entries(sides)) {
      const table = await db.createTable("parts", parts[0]);
      if (side === "monodon") await admin(server, "PUT", "entries/bench.parts/policy", { enabled: false });
      for (const part of parts.slice(1)) await table.add(part);
      const start = performance.now();
      if (side === "monodon") {
        const { id } = await admin(server, "POST", "entries/bench.parts/maintain", { steps: ["compact"] });
        while (!(await admin(server, "GET", `jobs/${id}`)).ended) await setTimeout(20);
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
