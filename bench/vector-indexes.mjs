// Builds and searches each kind of vector index, over db:// and embedded. Searches are compared at the same recall.
import { readImages, toArrow } from "../examples/fashion-mnist/images.mjs";
import { compare, isWanted, printRow, timed, withSides } from "./compare.mjs";
import { pointRows, points } from "./data.mjs";
import { buildIndex } from "./indexes.mjs";
import { SAMPLE, tune } from "./recall.mjs";
import { INDEXES, nearest } from "./sides.mjs";

const queries = readImages("t10k");
const TABLES = {
  "Fashion-MNIST": {
    rows: () => toArrow(readImages("train"), 0, 60_000),
    vector: (call) => queries.vector(call % 10_000),
    kinds: Object.keys(INDEXES).filter((kind) => kind.startsWith("IVF")),
  },
  "150k x 192": {
    rows: () => pointRows(0, 150_000, 192),
    vector: (call) => points(150_000 + call, 1, 192),
    kinds: ["IVF_PQ"],
  },
};

async function run(sides, title, kind, vector) {
  const search = (table, call, options) => nearest(table, { vector: vector(call), ...options }).toArrow();
  async function sample(table, options) {
    const results = [];
    for (let call = 0; call < SAMPLE; call++) {
      const { millis, answer } = await timed(() => search(table, call, options));
      results.push({ millis, answer: [...answer.getChild("id")] });
    }
    return results;
  }
  async function once(name, work) {
    printRow(
      `${title}: ${name}`,
      (await timed(() => work(sides.monodon))).millis,
      (await timed(() => work(sides.embedded))).millis,
    );
  }
  const build = (table) => buildIndex(table, "vector", INDEXES[kind]());
  await build(sides.monodon);
  await once(`build ${kind}`, build);
  await once(`first search, ${kind}`, (table) => search(table, 0, {}));

  const exact = (await sample(sides.monodon, { exact: true })).map((result) => result.answer);
  const tuned = new Map();
  for (const table of Object.values(sides)) tuned.set(table, await tune((options) => sample(table, options), exact));
  await compare({
    name: `${title}: search ${kind}`,
    sides,
    calls: 200,
    repeatable: true,
    work: (table, call) => search(table, call, tuned.get(table)),
    answer: (result) => result.numRows,
  });
}

await withSides(
  (db) => db,
  async ({ monodon, embedded }) => {
    for (const [title, { rows, vector, kinds }] of Object.entries(TABLES)) {
      const wanted = kinds.filter((kind) => isWanted(`${title}: ${kind}`));
      if (wanted.length === 0) continue;
      const data = rows();
      const create = (db) => db.createTable(title.replace(/\W/g, "_"), data);
      const sides = { monodon: await create(monodon), embedded: await create(embedded) };
      for (const kind of wanted) await run(sides, title, kind, vector);
    }
  },
);
