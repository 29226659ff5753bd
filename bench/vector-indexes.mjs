// Builds and searches each kind of vector index, over db:// and embedded, on Fashion-MNIST. Run it through bench/run.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import * as lancedb from "@lancedb/lancedb";
import { loadImages, readImages } from "../examples/fashion-mnist/images.mjs";
import { compare, median, printRow, withSides } from "./compare.mjs";

const KINDS = { IVF_FLAT: "ivfFlat", IVF_PQ: "ivfPq", IVF_RQ: "ivfRq", IVF_HNSW_SQ: "hnswSq", IVF_HNSW_PQ: "hnswPq" };
const GOAL = 0.95;
const SAMPLE = 100;
const queries = readImages("t10k");

const nearest = (table, call) => table.vectorSearch(queries.vector(call)).select(["id", "_distance"]).limit(10);

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function sample(search) {
  const found = [];
  const millis = [];
  for (let call = 0; call < SAMPLE; call++) {
    millis.push(await timed(async () => found.push([...(await search(call).toArrow()).getChild("id")])));
  }
  return { found, millis: median(millis) };
}

const recall = (found, exact) =>
  found.flatMap((ids, call) => ids.filter((id) => exact[call].includes(id))).length / (10 * SAMPLE);

/** The fastest options with which a table reaches the goal. */
async function tune(table, exact) {
  let best;
  for (const probes of [1, 2, 3, 4, 6, 10]) {
    for (const factor of [0, 1, 2, 3, 5, 8, 12, 20]) {
      const probed = (call) => nearest(table, call).nprobes(probes);
      const search = (call) => (factor === 0 ? probed(call) : probed(call).refineFactor(factor));
      const { found, millis } = await sample(search);
      if (best && millis > best.millis) break;
      if (recall(found, exact) >= GOAL) {
        best = { search, millis };
        break;
      }
    }
  }
  assert.ok(best, "No options reach the recall goal");
  return best.search;
}

await withSides(
  (db) => loadImages(db, "images", readImages("train")),
  async (sides) => {
    const { found: exact } = await sample((call) => nearest(sides.monodon, call));
    const once = async (name, work) =>
      printRow(name, await timed(() => work(sides.monodon)), await timed(() => work(sides.embedded)));
    const wanted = process.argv.slice(2);
    for (const [kind, method] of Object.entries(KINDS).filter(([kind]) => !wanted.length || wanted.includes(kind))) {
      const build = async (table) => {
        await table.createIndex("vector", { config: lancedb.Index[method]() });
        // waitForIndex looks once a second, which would round the time up.
        while ((await table.indexStats("vector_idx"))?.numUnindexedRows !== 0) await setTimeout(20);
      };
      await build(sides.monodon);
      await once(`build ${kind}`, (table) => build(table));
      await once(`first search, ${kind}`, (table) => nearest(table, 0).toArrow());

      const searches = { monodon: (call) => nearest(sides.monodon, call), embedded: await tune(sides.embedded, exact) };
      assert.ok(recall((await sample(searches.monodon)).found, exact) >= GOAL);
      await compare({
        name: `search ${kind}`,
        sides: searches,
        calls: 400,
        work: (search, call) => search(call).toArrow(),
        answer: (result) => result.numRows,
      });
    }
  },
);
