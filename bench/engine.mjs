// Monodon's engine against upstream Lance 13 and Lance 7, each in its own process and on tables that it wrote.
import { readImages, toArrow } from "../examples/fashion-mnist/images.mjs";
import { isWanted, printHeader, warmUp, withFolder } from "./compare.mjs";
import { firstWords, glossRows, keyOf, passageRows, pointRows, points, scattered } from "./data.mjs";
import { glossEmbeddings } from "./embeddings.mjs";
import { SAMPLE, tune } from "./recall.mjs";
import { INDEXES, compareCalls, javaSide, lance13, onAll, save } from "./sides.mjs";

const parts = (count, make) => Array.from({ length: count }, (_, part) => make(part));
const pointParts = (rows, length) => parts(rows / 10_000, (part) => pointRows(part * 10_000, 10_000, length));

function images() {
  const [train, queries] = [readImages("train"), readImages("t10k")];
  return {
    parts: parts(6, (part) => toArrow(train, part * 10_000, (part + 1) * 10_000)),
    vector: (call) => queries.vector(call % 10_000),
  };
}

const made = (rows, length) => ({ parts: pointParts(rows, length), vector: (call) => points(rows + call, 1, length) });

/** Each table's cases are named after it. */
const TABLES = {
  "Fashion-MNIST": { data: images, cases: [rows("vector"), exactSearch, vectorIndexes, bulk("label * 2")] },
  "1M x 32": { data: () => made(1_000_000, 32), cases: [rows("vector"), exactSearch, keys, bulk("key + id")] },
  "50k x 128": { data: () => made(50_000, 128), cases: [exactSearch, vectorIndexes] },
  "20k embeddings": { data: glossEmbeddings, cases: [exactSearch, vectorIndexes] },
  "200k passages": {
    data: () => ({ parts: parts(20, (part) => passageRows(part * 10_000, 10_000, 1000)) }),
    cases: [rows("text"), bulk("length(text)")],
  },
  WordNet: { data: () => ({ parts: [glossRows()] }), cases: [text] },
};

function rows(column) {
  return async ({ read, size }) => {
    const columns = ["id", column];
    for (const count of [1, 20, 1024]) {
      const take = (call) => ({ columns, offsets: scattered(call, count, size) });
      await read(`take ${count}`, count > 20 ? 20 : 200, take);
    }
    await read("full scan", 1, () => ({ columns }));
  };
}

function exactSearch({ read, vector }) {
  return read("exact search", 5, (call) => ({ vector: Array.from(vector(call)), exact: true }));
}

async function keys({ read, build }) {
  const columns = ["id", "vector"];
  await read("filter keeps 0.1%", 5, (call) => ({ columns, filter: `key >= ${call} AND key < ${call + 1000}` }));
  await build("B-tree", ["B-tree lookup"], { kind: "BTREE", column: "key" }, 3);
  await read("B-tree lookup", 200, (call) => ({ columns, filter: `key = ${keyOf(call)}` }));
}

async function text({ read, build, sides }) {
  await build("BM25", ["BM25 top 10"], { kind: "FTS", column: "text" }, 3);
  // Lance 7 stems some words in another way.
  await read("BM25 top 10", 200, (call, side) => ({ text: firstWords(call), otherScores: side === sides.lance7 }));
}

async function vectorIndexes({ read, build, sides, table, vector }) {
  const search = (call, options) => ({ vector: Array.from(vector(call)), ...options });
  async function sample(side, options) {
    const calls = parts(SAMPLE, (call) => ({ do: "read", table, columns: ["id"], ...search(call, options) }));
    return (await side.run(calls)).map(({ millis, answer }) => ({ millis, answer: answer.values }));
  }
  let exact;
  for (const kind of Object.keys(INDEXES).filter((kind) => kind.startsWith("IVF"))) {
    const index = { kind, column: "vector", length: vector(0).length };
    if (!(await build(kind, [`search ${kind}`], index, /PQ|HNSW/.test(kind) ? 1 : 3))) continue;
    exact ??= (await sample(sides.monodon, { exact: true })).map((result) => result.answer);
    const tuned = new Map();
    for (const side of Object.values(sides)) tuned.set(side, await tune((options) => sample(side, options), exact));
    // A side that no options bring to the goal has to search exactly.
    await read(`search ${kind}`, 50, (call, side) =>
      search(call, { exact: false, ...(tuned.get(side) ?? { probes: 1000, refine: 100 }) }),
    );
  }
}

function bulk(sql) {
  return async ({ change, warmUpOnCopy, table, file, parts, folder }) => {
    await change("bulk write", (round) => ({ do: "create", table: `${table}_copy${round}`, file }));
    const addColumn = (to) => (round) => ({ do: "addColumn", table: to, column: `added${round}`, sql });
    await warmUpOnCopy("add a column", addColumn);
    await change("add a column", addColumn(table));
    const pieces = parts.slice(0, 20).map((part, i) => save(`${folder}/piece${i}.arrow`, [part]));
    await change(
      `compact ${pieces.length} fragments`,
      (round) => ({ do: "compact", table: `${table}_pieces${round}` }),
      (round) => pieces.map((file, i) => ({ do: i ? "append" : "create", table: `${table}_pieces${round}`, file })),
    );
  };
}

await withFolder(async (folder, keep) => {
  const sides = {
    monodon: keep(javaSide("Monodon", [`${folder}/monodon`])),
    lance13: lance13(`${folder}/lance13`),
    lance7: keep(javaSide("Lance7", [`${folder}/lance7`])),
  };
  printHeader("Work", "Monodon", "Lance 13", "Lance 7", "Ratio");
  for (const [title, { data, cases }] of Object.entries(TABLES)) {
    const table = title.replace(/\W/g, "_");
    const named = (name) => `${title}: ${name}`;
    const { parts, vector } = await data();
    const file = save(`${folder}/${table}.arrow`, parts);
    let created;
    async function prepared(...names) {
      const wanted = names.map(named).some(isWanted);
      if (wanted) await (created ??= onAll(sides, { do: "create", table, file }));
      return wanted;
    }
    const bench = {
      ...{ sides, folder, table, file, parts, vector, size: parts.reduce((sum, part) => sum + part.numRows, 0) },
      async read(name, calls, fields) {
        const make = (call, side) => ({ do: "read", table, columns: ["id"], ...fields(call, side) });
        if (await prepared(name)) await compareCalls({ name: named(name), sides, calls, make, repeatable: true });
      },
      async change(name, make, before) {
        if (await prepared(name)) await compareCalls({ name: named(name), sides, make, before, rounds: 3 });
      },
      async warmUpOnCopy(name, makeFor) {
        if (!isWanted(named(name))) return;
        await onAll(sides, { do: "create", table: `${table}_warm_up`, file });
        await warmUp(sides, (side, round) => side.run([makeFor(`${table}_warm_up`)(round)]));
      },
      /** Also builds an index that only `users` are wanted of. A slow build is timed once, after one of ours. */
      async build(name, users, index, rounds) {
        const call = { do: "index", table, ...index };
        if (!(await prepared(`build ${name}`, ...users))) return false;
        await sides.monodon.run([call]);
        const repeatable = rounds > 1;
        await compareCalls({ name: named(`build ${name}`), sides, make: () => call, rounds, repeatable, warmUps: 0 });
        if (!isWanted(named(`build ${name}`))) await onAll(sides, call);
        return users.map(named).some(isWanted);
      },
    };
    for (const run of cases) await run(bench);
  }
});
