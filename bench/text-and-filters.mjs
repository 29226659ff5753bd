// Text search, scalar indexes and string filters, over db:// and embedded.
import * as lancedb from "@lancedb/lancedb";
import * as arrow from "apache-arrow";
import { compare, isWanted, withSides } from "./compare.mjs";
import { firstWords, glossRows, integers, keyOf, strings } from "./data.mjs";
import { buildIndex } from "./indexes.mjs";

const ROWS = 1_000_000;

const ids = (result) => Array.from(result.getChild("id").toArray()).sort((a, b) => a - b);

function count(name, table, calls, filter) {
  return {
    name,
    calls,
    work: (side, call) => side[table].countRows(filter(call)),
    answer: (rows) => rows,
    repeatable: true,
  };
}

function build(name, table, column, config) {
  return {
    name: `build ${name}`,
    calls: 1,
    repeatable: true,
    work: (side) => buildIndex(side[table], column, config()),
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
    repeatable: true,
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
    repeatable: true,
    work: ({ words }, call) => words.query().fullTextSearch(firstWords(call)).limit(10).toArrow(),
    // Tied rows may differ, and the SDK gives an empty result no columns.
    answer: (result) => result.getChild("_score")?.toArray() ?? new Float32Array(),
  },
  {
    name: "B-tree lookup",
    calls: 300,
    repeatable: true,
    work: ({ users }, call) =>
      users
        .query()
        .where(`key = ${keyOf(call)}`)
        .toArrow(),
    answer: ids,
  },
  count("count by bitmap", "users", 200, (call) => `team <> 'team-${call % 20}'`),
];

const column = (value) => strings(Array.from({ length: ROWS }, (_, id) => value(id)));
const users = new arrow.Table({
  id: integers(ROWS, (id) => id),
  key: integers(ROWS, keyOf),
  name: column((id) => `user-${keyOf(id)}`),
  team: column((id) => `team-${id % 20}`),
});

async function prepare(db) {
  return { words: await db.createTable("words", glossRows()), users: await db.createTable("users", users) };
}

await withSides(prepare, async (sides) => {
  for (const each of cases.filter(({ name }) => isWanted(name))) await compare({ ...each, sides });
});
