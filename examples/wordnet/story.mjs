// Documents land in Iceberg, one definition keeps them searchable in Lance, and a release pins both for good.
import * as lancedb from "@lancedb/lancedb";
import { api, connect, job, startSpark, until } from "./clients.mjs";

const { sql, stop } = await startSpark(process.argv.slice(2));
const count = async (from) => (await sql(`SELECT count(*) AS n FROM ${from}`))[0].n;

// Spark writes WordNet's foods. A line there is "offset topic kind count word ... | gloss".
await sql(`CREATE TEMPORARY VIEW lines USING text OPTIONS (path '${process.env.WORDNET}/data.noun')`);
const topic = (number) => `
  SELECT int(split_part(value, ' ', 1)) AS id, replace(split_part(value, ' ', 5), '_', ' ') AS word,
    trim(split_part(value, ' | ', 2)) AS gloss
  FROM lines WHERE value RLIKE '^[0-9]{8} ${number} '`;
await sql("CREATE NAMESPACE wordnet");
await sql(
  `CREATE TABLE wordnet.entries USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read') AS ${topic(13)}`,
);
console.log(`Spark wrote ${await count("wordnet.entries")} entries`);

// The view embeds them, and gets an index for each half of a hybrid search.
const first = await job("materialized-views/wordnet.senses", {
  query: `SELECT id, word, word || ': ' || gloss AS text, embed(word || ': ' || gloss, 'minilm') AS vector
          FROM wordnet.entries`,
  auto_refresh: true,
});
console.log(`The view embedded ${first.rows_written}`);
const senses = await (await connect("wordnet")).openTable("senses");
await senses.createIndex("text", { config: lancedb.Index.fts() });
await senses.createIndex("vector", { config: lancedb.Index.ivfFlat({ distanceType: "cosine" }) });
await senses.waitForIndex(["text_idx", "vector_idx"], 600);

async function search(text, tag) {
  const body = { text: { query: text }, vector: { text }, tag, columns: ["word"], limit: 3 };
  const { rows } = await api("POST", "tables/wordnet.senses/search", body);
  console.log(`${tag ?? "now"}: "${text}" finds ${rows.map((row) => row.word).join(", ")}`);
}
await search("drink made from fermented grapes");

// A training run pins both tables.
await api("POST", "releases", { name: "wordnet-1", tables: [{ id: "wordnet.entries" }, { id: "wordnet.senses" }] });

// Spark takes the wines away and adds the natural phenomena. The view follows by itself.
await sql("DELETE FROM wordnet.entries WHERE gloss LIKE '%wine%' OR word LIKE '%wine%'");
await sql(`INSERT INTO wordnet.entries ${topic(19)}`);
const [{ snapshot }] = await sql(
  "SELECT string(snapshot_id) AS snapshot FROM wordnet.entries.refs WHERE name = 'main'",
);
await until(async () => (await api("GET", "materialized-views/wordnet.senses")).refreshed.source_version === snapshot);
await senses.checkoutLatest();
console.log(`now: ${await count("wordnet.entries")} entries, ${await senses.countRows()} in the view`);
await search("drink made from fermented grapes");
await search("violent rotating windstorm");

// Cleanup keeps no history at all, but for the release.
for (const table of ["entries", "senses"]) {
  await job(`entries/wordnet.${table}/maintain`, { policy: { keep_for: "PT0S" } });
}
console.log(`Cleanup left ${await count("wordnet.entries.snapshots")} snapshots`);
await senses.checkout("wordnet-1");
const pinned = await count("wordnet.entries FOR VERSION AS OF 'wordnet-1'");
console.log(`wordnet-1: ${pinned} entries, ${await senses.countRows()} in the view`);
await search("drink made from fermented grapes", "wordnet-1");

// The release's vectors go back to SQL.
await job("tables/wordnet.senses/export", { to: "wordnet.vectors", tag: "wordnet-1" });
const joined = await count(`wordnet.vectors v JOIN wordnet.entries FOR VERSION AS OF 'wordnet-1' e USING (id, word)
  WHERE size(vector) = 384 AND abs(aggregate(vector, 0D, (sum, x) -> sum + x * x) - 1) < 0.001`);
console.log(`Spark joined ${joined} exported unit vectors with their entries`);
stop();
