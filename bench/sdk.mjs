// The LanceDB SDK over db:// against the same SDK embedded, on Fashion-MNIST.
import { loadImages, readImages, toArrow } from "../examples/fashion-mnist/images.mjs";
import { compare, isWanted, withSides } from "./compare.mjs";
import { scattered } from "./data.mjs";

const train = readImages("train");
const queries = readImages("t10k");
const ROWS = train.labels.length;

const ids = (result) => Array.from(result.getChild("id").toArray());
const sortedIds = (result) => ids(result).sort((a, b) => a - b);

// Neighbours at nearly one distance can swap with the order of a float sum, so their distances are what is compared.
function search(name, refine) {
  return {
    name,
    calls: 10,
    repeatable: true,
    work: ({ images }, call) => refine(images.vectorSearch(queries.vector(call % 10_000)).limit(10), call).toArrow(),
    answer: (result) => result.getChild("_distance").toArray(),
  };
}

function take(count, calls) {
  return {
    name: `take ${count} ${count === 1 ? "row" : "rows"}`,
    calls,
    repeatable: true,
    work: ({ images }, call) => images.takeOffsets(scattered(call, count, ROWS)).toArrow(),
    answer: sortedIds,
  };
}

const append = ({ log }, call) => log.add(toArrow(train, call, call + 1));

const cases = [
  search("exact search, l2", (query) => query),
  search("exact search, cosine", (query) => query.distanceType("cosine")),
  search("exact search, dot", (query) => query.distanceType("dot")),
  search("exact search, prefilter keeps 10%", (query, call) => query.where(`label = ${call % 10}`)),
  take(1, 500),
  take(20, 300),
  take(512, 40),
  {
    name: "filter keeps 0.1%",
    calls: 100,
    repeatable: true,
    work: ({ images }, call) =>
      images
        .query()
        .where(`label = 3 AND id % 100 = ${call % 100}`)
        .toArrow(),
    answer: ids,
  },
  { name: "scan 60,000 rows", calls: 2, work: ({ images }) => images.query().toArrow(), answer: ids },
  {
    name: "create 10,000 rows",
    calls: 3,
    work: ({ db }, call) => db.createTable(`bulk${call}`, toArrow(train, 0, 10_000)),
    answer: (table) => table.name,
  },
  {
    name: "append 1 row",
    calls: 215,
    work: append,
    answer: () => true,
  },
  { name: "append after 1,500 commits", calls: 20, work: append, answer: () => true },
  // The server's own compactions are versions too.
  { name: "list versions", calls: 2, work: ({ log }) => log.listVersions(), answer: (all) => all.length > 1500 },
  {
    name: "16 appends at once",
    calls: 5,
    work: async ({ log }) => {
      await Promise.all(Array.from({ length: 16 }, (_, row) => log.add(toArrow(train, row, row + 1))));
      return log.countRows();
    },
    answer: (rows) => rows,
  },
  {
    name: "upsert 100 rows",
    calls: 20,
    work: ({ images }, call) =>
      images
        .mergeInsert("id")
        .whenMatchedUpdateAll()
        .whenNotMatchedInsertAll()
        .execute(toArrow(train, call * 100, call * 100 + 100)),
    answer: (result) => result.numUpdatedRows,
  },
];

async function prepare(db) {
  const log = await db.createTable("log", toArrow(train, 0, 1));
  return { db, log, images: await loadImages(db, "images", train) };
}

await withSides(prepare, async (sides) => {
  for (const each of cases.filter(({ name }) => isWanted(name))) await compare({ ...each, sides });
});
