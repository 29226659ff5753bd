// Lance Namespace REST: Monodon against Lance's own REST adapter, on 20,000 vectors of 128 floats with two indexes.
import { setTimeout } from "node:timers/promises";
import * as arrow from "apache-arrow";
import { printHeader, timed, withServer } from "./compare.mjs";
import { keyOf, pointRows, points } from "./data.mjs";
import { startJava } from "./java.mjs";
import { compareLoad } from "./load.mjs";
import { SAMPLE, tune } from "./recall.mjs";
import { asService, ask, send } from "./server.mjs";

const ROWS = 20_000;
const PART_ROWS = 2500;
const LENGTH = 128;

const many = (count, make) => Array.from({ length: count }, (_, call) => make(call));
const route = (table, action) => `v1/table/bench$${table}/${action}`;
const query = (body) => ["POST", route("t", "query"), { k: 10, vector: {}, ...body }];
const ids = async (side, request) => [...arrow.tableFromIPC(await send(side, ...request)).getChild("id")];
const count = (side, table) => [side.counts, route(table, "count_rows"), side.counts === "POST" ? {} : undefined];
// The adapter wraps the number, which the specification has bare.
const counted = (side, table) => ask(side, ...count(side, table)).then((reply) => reply.count ?? reply);
const filter = (call) => query({ filter: `key = ${keyOf(call)}` });
const describe = ["POST", route("t", "describe?load_detailed_metadata=true"), {}];
const upload = (table, action, id, rows = 1) => [
  "POST",
  route(table, action),
  arrow.tableToIPC(pointRows(id, rows, LENGTH)),
];

function search(call, { probes, refine, exact }) {
  const vector = { single_vector: Array.from(points(ROWS + call, 1, LENGTH)) };
  const tuned = { nprobes: probes || undefined, refine_factor: refine || undefined };
  return query({ vector, bypass_vector_index: exact, ...tuned });
}

async function sample(side, options) {
  const results = [];
  for (let call = 0; call < SAMPLE; call++) results.push(await timed(() => ids(side, search(call, options))));
  return results;
}

const cases = [
  {
    name: "describe",
    requests: () => [describe],
    answer: async (side) => (await ask(side, ...describe)).schema.fields.map((field) => field.name),
  },
  { name: "count", requests: (side) => [count(side, "t")], answer: (side) => counted(side, "t") },
  {
    name: "vector query",
    async requests(side) {
      side.exact ??= (await sample(side, { exact: true })).map((result) => result.answer);
      side.tuned ??= await tune((options) => sample(side, options), side.exact);
      return many(1000, (call) => search(call, side.tuned));
    },
    answer: (side) => side.exact,
  },
  {
    name: "filter",
    requests: () => many(ROWS, (call) => filter(call)),
    answer: (side) => ids(side, filter(7)),
  },
  {
    name: "insert with 8 writers",
    // Each round has a new table, so that neither side pays for the other rounds' versions.
    async requests(side, round) {
      await send(side, ...upload(`log${round}`, "create", 0));
      return many(100, (id) => upload(`log${round}`, "insert", id));
    },
    async answer(side) {
      await send(side, ...upload("log", "create", 0));
      await Promise.all(many(8, (id) => send(side, ...upload("log", "insert", id))));
      return counted(side, "log");
    },
  },
];

/** The adapter takes no body of 3 MB, so the rows come in parts. */
async function fill(side) {
  for (let first = 0; first < ROWS; first += PART_ROWS) {
    await send(side, ...upload("t", first ? "insert" : "create", first, PART_ROWS));
  }
  await send(side, "POST", route("t", "create_index"), { column: "vector", index_type: "IVF_PQ" });
  await send(side, "POST", route("t", "create_scalar_index"), { column: "key", index_type: "BTREE" });
  const built = async () => (await ask(side, "POST", route("t", "index/list"), {})).indexes.length;
  while ((await built()) < 2) await setTimeout(100);
}

await withServer(async (server, _, folder, keep) => {
  const port = await keep(startJava("LanceAdapter", [`${folder}/adapter`])).read();
  const adapter = { url: `http://127.0.0.1:${port}`, key: "none", counts: "GET" };
  for (const side of [server, adapter]) await send(side, "POST", "v1/namespace/bench/create", {});
  const sides = [{ ...(await asService(server, "CREATE")), counts: "POST" }, adapter];
  for (const side of sides) await fill(side);
  printHeader("Requests a second", "Monodon", "Lance's adapter", "Ratio");
  for (const each of cases) await compareLoad({ ...each, sides, folder });
});
