// Sentence embeddings of WordNet's glosses, which the server's built-in model makes once for a checkout.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as arrow from "apache-arrow";
import { withServer } from "./compare.mjs";
import { glosses, integers, strings, vectors } from "./data.mjs";

const FILE = "target/peers/gloss-embeddings";
const ROWS = 20_000;
const QUERIES = 1000;
const LENGTH = 384;

async function embed(_, db) {
  const all = glosses();
  const texts = Array.from({ length: ROWS + QUERIES }, (_, row) => all[(row * 7919) % all.length]);
  const table = await db.createTable("glosses", new arrow.Table({ text: strings(texts) }));
  await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'minilm')" }] });
  await (await table.refreshColumnAsync("vector")).wait();
  const column = (await table.query().select(["vector"]).toArrow()).getChild("vector");
  mkdirSync("target/peers", { recursive: true });
  writeFileSync(FILE, column.getChildAt(0).toArray());
}

export async function glossEmbeddings() {
  if (!existsSync(FILE)) await withServer(embed);
  const items = new Float32Array(new Uint8Array(readFileSync(FILE)).buffer);
  const rows = (first, count) => items.subarray(first * LENGTH, (first + count) * LENGTH);
  return {
    parts: [new arrow.Table({ id: integers(ROWS, (row) => row), vector: vectors(rows(0, ROWS), LENGTH) })],
    vector: (call) => rows(ROWS + (call % QUERIES), 1),
  };
}
