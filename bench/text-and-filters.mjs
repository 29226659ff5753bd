// Text search, scalar indexes and string filters, over db:// and embedded. Run it through bench/run.
// The text is WordNet's glosses (Princeton University), from Debian's wordnet-base.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import * as lancedb from "@lancedb/lancedb";
import { compare, withSides } from "./compare.mjs";

const ROWS = 1_000_000;
const glosses = ["noun", "verb", "adj", "adv"]
  .flatMap((part) => readFileSync(`/usr/share/wordnet/data.${part}`, "utf8").split("\n"))
  .filter((line) => line.includes(" | "))
  .map((line) => line.split(" | ")[1].trim());

const key = (id) => (id * 7919) % 1_000_003;
const firstWords = (call) => glosses[(call * 211) % glosses.length].match(/\w+/g).slice(0, 5).join(" ");
const ids = (result) => Array.from(result.getChild("id").toArray()).sort((a, b) => a - b);

function count(name, table, calls, filter) {
  return { name, calls, work: (side, call) => side[table].countRows(filter(call)), answer: (rows) => rows };
}

function build(name, table, column, config) {
  return {
    name: `build ${name}`,
    calls: 1,
    async work(side) {
      await side[table].createIndex(column, { config: config() });
      // waitForIndex looks once a second, which would round the time up.
      while ((await side[table].indexStats(`${column}_idx`))?.numUnindexedRows !== 0) await setTimeout(20);
    },
    answer: () => true,
  };
}

const cases = [
  count("count, substring", "words", 10, () => "contains(text, 'whale')"),
  count(
    "count, regular expression",
    "words",
    10,
    (call) => `regexp_like(text, '(whale|shark)s? |${call % 10}[0-9]{3}')`,
  ),
  count("count, equal strings", "users", 10, (call) => `name = 'user-${call}'`),
  {
    name: "filter keeps 0.1%",
    calls: 10,
    work: ({ users }, call) =>
      users
        .query()
        .where(`key < ${1000 + call}`)
        .toArrow(),
    answer: ids,
  },
  build("BM25", "words", "text", () => lancedb.Index.fts()),
  build("B-tree, numbers", "users", "key", () => lancedb.Index.btree()),
  build("B-tree, strings", "users", "name", () => lancedb.Index.btree()),
  build("bitmap", "users", "team", () => lancedb.Index.bitmap()),
  {
    name: "BM25 top 10",
    calls: 300,
    work: ({ words }, call) => words.query().fullTextSearch(firstWords(call)).limit(10).toArrow(),
    // Tied rows may differ, and the SDK gives an empty result no columns.
    answer: (result) => result.getChild("_score")?.toArray() ?? new Float32Array(),
  },
  {
    name: "B-tree lookup",
    calls: 300,
    work: ({ users }, call) =>
      users
        .query()
        .where(`key = ${key(call)}`)
        .toArrow(),
    answer: ids,
  },
  count("count by bitmap", "users", 200, (call) => `team <> 'team-${call % 20}'`),
];

async function prepare(db) {
  const user = (_, id) => ({ id, key: key(id), name: `user-${key(id)}`, team: `team-${id % 20}` });
  return {
    words: await db.createTable(
      "words",
      glosses.map((text, id) => ({ id, text })),
    ),
    users: await db.createTable("users", Array.from({ length: ROWS }, user)),
  };
}

await withSides(prepare, async (sides) => {
  for (const each of cases) await compare({ ...each, sides });
});
