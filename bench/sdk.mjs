// The LanceDB SDK over db:// against the same SDK embedded, on a real and a generated table without indexes.
import { readImages, toArrow } from "../examples/fashion-mnist/images.mjs";
import { compare, isWanted, warmUp, withSides } from "./compare.mjs";
import { pointRows, points, scattered } from "./data.mjs";

const [train, queries] = [readImages("train"), readImages("t10k")];
const TABLES = {
  "Fashion-MNIST": {
    size: train.labels.length,
    rows: (first, count) => toArrow(train, first, first + count),
    vector: (call) => queries.vector(call % 10_000),
  },
  "500k x 64": {
    size: 500_000,
    rows: (first, count) => pointRows(first, count, 64),
    vector: (call) => points(500_000 + call, 1, 64),
  },
};

const ids = (result) => Array.from(result.getChild("id").toArray());
const sortedIds = (result) => ids(result).sort((a, b) => a - b);

// Neighbours at nearly one distance can swap with the order of a float sum, so their distances are what is compared.
function search(name, vector, refine) {
  return {
    name,
    calls: 5,
    repeatable: true,
    work: ({ table }, call) => refine(table.vectorSearch(vector(call)).limit(10), call).toArrow(),
    answer: (result) => result.getChild("_distance").toArray(),
  };
}

function take(count, size, calls) {
  return {
    name: `take ${count}`,
    calls,
    repeatable: true,
    work: ({ table }, call) => table.takeOffsets(scattered(call, count, size)).toArrow(),
    answer: sortedIds,
  };
}

function casesOn({ size, rows, vector }) {
  const upserts = Array.from({ length: 280 }, (_, call) => rows(call * 100, 100));
  const bulk = rows(0, 10_000);
  return [
    search("exact search", vector, (query) => query),
    search("exact search, cosine, prefilter keeps 10%", vector, (query, call) =>
      query.distanceType("cosine").where(`id % 10 = ${call % 10}`),
    ),
    take(1, size, 300),
    take(512, size, 40),
    {
      name: "filter keeps 0.1%",
      calls: 50,
      repeatable: true,
      work: ({ table }, call) =>
        table
          .query()
          .where(`id % 1000 = ${call % 1000}`)
          .toArrow(),
      answer: ids,
    },
    { name: "full scan", calls: 1, work: ({ table }) => table.query().toArrow(), answer: ids },
    {
      name: "create 10,000 rows",
      calls: 3,
      work: ({ db, table }, call) => db.createTable(`${table.name}_${call}`, bulk),
      answer: (table) => table.name,
    },
    {
      name: "upsert 100 rows",
      calls: 40,
      work: ({ table }, call) =>
        table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(upserts[call]),
      answer: (result) => result.numUpdatedRows,
    },
  ];
}

const oneRow = Array.from({ length: 16 }, (_, row) => toArrow(train, row, row + 1));
const append = (log, call) => log.add(oneRow[call % oneRow.length]);

async function appendToAnother(db, round) {
  const table = await db.createTable(`warm_up_${round}`, oneRow[0]);
  for (let call = 0; call < 500; call++) await append(table, call);
}

/** The first case leaves 1,500 versions for the others. */
const ON_A_LOG = [
  { name: "append 1 row", calls: 215, work: append, answer: () => true },
  { name: "append after 1,500 commits", calls: 20, work: append, answer: () => true },
  // The server's own compactions are versions too.
  { name: "list versions", calls: 1, work: (log) => log.listVersions(), answer: (all) => all.length > 1500 },
  {
    name: "16 appends at once",
    calls: 2,
    work: (log) => Promise.all(oneRow.map((_, row) => append(log, row))).then(() => log.countRows()),
    answer: (rows) => rows,
  },
];

async function run(cases, { monodon, embedded }, prepare) {
  const wanted = cases.filter(({ name }) => isWanted(name));
  const sides = wanted.length > 0 && { monodon: await prepare(monodon), embedded: await prepare(embedded) };
  for (const each of wanted) await compare({ ...each, sides });
}

await withSides(
  (db) => db,
  async (databases) => {
    if (ON_A_LOG.some(({ name }) => isWanted(name))) await warmUp(databases, appendToAnother);
    await run(ON_A_LOG, databases, (db) => db.createTable("log", oneRow[0]));
    for (const [title, data] of Object.entries(TABLES)) {
      const cases = casesOn(data).map((each) => ({ ...each, name: `${title}: ${each.name}` }));
      const all = data.rows(0, data.size);
      await run(cases, databases, async (db) => ({ db, table: await db.createTable(title.replace(/\W/g, "_"), all) }));
    }
  },
);
