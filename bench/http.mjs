// Lance Namespace REST: Monodon against Lance's own REST adapter, on 20,000 vectors of 128 floats with two indexes.
import * as lancedb from "@lancedb/lancedb";
import * as arrow from "apache-arrow";
import { printHeader, timed, withServer } from "./compare.mjs";
import { keyOf, pointRows, points } from "./data.mjs";
import { startJava } from "./java.mjs";
import { compareLoad } from "./load.mjs";
import { SAMPLE, tune } from "./recall.mjs";
import { asService, ask, send } from "./server.mjs";
import { buildIndex } from "./indexes.mjs";

const ROWS = 20_000;
const LENGTH = 128;

const many = (count, make) => Array.from({ length: count }, (_, call) => make(call));
const route = (side, table, action) => `v1/table/${side.prefix}${table}/${action}`;
const query = (side, body) => ["POST", route(side, "t", "query"), { k: 10, vector: {}, ...body }];
const ids = async (side, request) => [...arrow.tableFromIPC(await send(side, ...request)).getChild("id")];
const count = (side, table) => [side.counts, route(side, table, "count_rows"), side.counts === "POST" ? {} : undefined];
// The adapter wraps the number, which the specification has bare.
const counted = (side, table) => ask(side, ...count(side, table)).then((reply) => reply.count ?? reply);
const filter = (side, call) => query(side, { filter: `key = ${keyOf(call)}` });
const describe = (side) => ["POST", route(side, "t", "describe?load_detailed_metadata=true"), {}];
const insert = (side, table, id) => ["POST", route(side, table, "insert"), arrow.tableToIPC(pointRows(id, 1, LENGTH))];

function search(side, call, { probes, refine, exact }) {
  const vector = { single_vector: Array.from(points(ROWS + call, 1, LENGTH)) };
  const tuned = { nprobes: probes || undefined, refine_factor: refine || undefined };
  return query(side, { vector, bypass_vector_index: exact, ...tuned });
}

async function sample(side, options) {
  const results = [];
  for (let call = 0; call < SAMPLE; call++) results.push(await timed(() => ids(side, search(side, call, options))));
  return results;
}

const cases = [
  {
    name: "describe",
    requests: (side) => [describe(side)],
    answer: async (side) => (await ask(side, ...describe(side))).schema.fields.map((field) => field.name),
  },
  { name: "count", requests: (side) => [count(side, "t")], answer: (side) => counted(side, "t") },
  {
    name: "vector query",
    async requests(side) {
      side.exact ??= (await sample(side, { exact: true })).map((result) => result.answer);
      side.tuned ??= await tune((options) => sample(side, options), side.exact);
      return many(1000, (call) => search(side, call, side.tuned));
    },
    answer: (side) => side.exact,
  },
  {
    name: "filter",
    requests: (side) => many(ROWS, (call) => filter(side, call)),
    answer: (side) => ids(side, filter(side, 7)),
  },
  {
    name: "insert with 8 writers",
    // Each round has a new table, so that neither side pays for the other rounds' versions.
    async requests(side, round) {
      await side.db.createTable(`log${round}`, pointRows(0, 1, LENGTH));
      return many(100, (id) => insert(side, `log${round}`, id));
    },
    async answer(side) {
      await side.db.createTable("log", pointRows(0, 1, LENGTH));
      await Promise.all(many(8, (id) => send(side, ...insert(side, "log", id))));
      return counted(side, "log");
    },
  },
];

await withServer(async (server, db, folder, keep) => {
  const embedded = await lancedb.connect(`${folder}/adapter`);
  for (const each of [db, embedded]) {
    const table = await each.createTable("t", pointRows(0, ROWS, LENGTH));
    await buildIndex(table, "vector", lancedb.Index.ivfPq());
    await buildIndex(table, "key", lancedb.Index.btree());
  }
  const port = await keep(startJava("LanceAdapter", [`${folder}/adapter`])).read();
  const sides = [
    { ...(await asService(server, "WRITE")), db, prefix: "bench$", counts: "POST" },
    { url: `http://127.0.0.1:${port}`, key: "none", db: embedded, prefix: "", counts: "GET" },
  ];
  printHeader("Requests a second", "Monodon", "Lance's adapter", "Ratio");
  for (const each of cases) await compareLoad({ ...each, sides, folder });
});
