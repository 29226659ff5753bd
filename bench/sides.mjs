// The engines that engine.mjs and s3.mjs compare. Each runs a list of calls, and times each call in its own process.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as lancedb from "@lancedb/lancedb";
import * as arrow from "apache-arrow";
import { compareRounds, isWanted, timed } from "./compare.mjs";
import { startJava } from "./java.mjs";

const MOST_VALUES = 5000;

export const INDEXES = {
  IVF_FLAT: lancedb.Index.ivfFlat,
  IVF_PQ: lancedb.Index.ivfPq,
  IVF_RQ: lancedb.Index.ivfRq,
  IVF_HNSW_SQ: lancedb.Index.hnswSq,
  IVF_HNSW_PQ: lancedb.Index.hnswPq,
  BTREE: lancedb.Index.btree,
  FTS: lancedb.Index.fts,
};

export function javaSide(program, [folder, ...args], environment) {
  if (folder.startsWith("/")) mkdirSync(folder);
  const { ask, stop } = startJava(program, [folder, ...args], environment);
  return { run: (calls) => ask({ calls }), stop };
}

export function nearest(table, { vector, exact, probes, refine }) {
  const search = table.vectorSearch(vector).limit(10);
  if (exact) search.bypassVectorIndex();
  if (probes) search.nprobes(probes);
  return refine ? search.refineFactor(refine) : search;
}

function query(table, call) {
  if (call.offsets) return table.takeOffsets(call.offsets).select(call.columns);
  if (call.vector) return nearest(table, call).select([...call.columns, "_distance"]);
  if (call.text) {
    const search = table.query().fullTextSearch(call.text);
    return search.limit(10).select([...call.columns, "_score"]);
  }
  return (call.filter ? table.query().where(call.filter) : table.query()).select(call.columns);
}

/** Upstream Lance 13, in the LanceDB SDK. */
export function lance13(folder, storageOptions) {
  const tables = new Map();
  const connect = () => lancedb.connect(folder, { storageOptions });
  const rowsIn = (file) => arrow.tableFromIPC(readFileSync(file));
  const changes = {
    create: async (_, call) =>
      tables.set(call.table, await (await connect()).createTable(call.table, rowsIn(call.file))),
    append: (table, { file }) => table.add(rowsIn(file)),
    index: (table, { column, kind }) => table.createIndex(column, { config: INDEXES[kind]() }),
    compact: (table) => table.optimize(),
    addColumn: (table, { column, sql }) => table.addColumns([{ name: column, valueSql: sql }]),
  };
  async function perform(call) {
    if (call.cold) tables.set(call.table, await (await connect()).openTable(call.table));
    const answer = { rows: 0, values: [] };
    if (call.do !== "read") {
      await changes[call.do](tables.get(call.table), call);
      return { ...answer, rows: await tables.get(call.table).countRows() };
    }
    for await (const batch of query(tables.get(call.table), call)) {
      answer.rows += batch.numRows;
      const column = batch.getChild(call.text ? "_score" : "id").toArray();
      answer.values.push(...column.subarray(0, MOST_VALUES - answer.values.length));
    }
    return answer;
  }
  async function run(calls) {
    const results = [];
    for (const call of calls) results.push(await timed(() => perform(call)));
    return results;
  }
  return { run, stop() {} };
}

/** Writes Arrow tables as one stream of batches, for a call's `file`. */
export function save(file, parts) {
  writeFileSync(file, arrow.tableToIPC(new arrow.Table(parts.flatMap((part) => part.batches))));
  return file;
}

export async function onAll(sides, ...calls) {
  for (const side of Object.values(sides)) await side.run(calls);
}

/** Order does not count, and searches by vector agree only in size: their recall is checked apart. */
function comparable(call, { rows, values }) {
  if (call.text) return call.otherScores ? undefined : Float32Array.from(values);
  return { rows, values: call.vector && !call.exact ? [] : values.toSorted((a, b) => a - b) };
}

/** Compares `calls` calls a round, each made by `make(number, side)`, after those of `before(number)`. */
export async function compareCalls({ calls = 1, make, before = () => [], ...options }) {
  async function run(side, round) {
    await side.run(before(round));
    const made = Array.from({ length: calls }, (_, call) => make(round * calls + call, side));
    return (await side.run(made)).map(({ millis, answer }, call) => ({
      millis,
      answer: comparable(made[call], answer),
    }));
  }
  if (isWanted(options.name)) await compareRounds({ ...options, run });
}
