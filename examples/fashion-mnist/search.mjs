// Loads Fashion-MNIST into the Lance table fashion.images with the unmodified LanceDB SDK, and searches it.
import * as lancedb from "@lancedb/lancedb";
import { loadImages, readImages } from "./images.mjs";

const db = await lancedb.connect("db://fashion", {
  hostOverride: process.env.MONODON_URL,
  apiKey: process.env.MONODON_KEY,
});

const table = await loadImages(db, "images", readImages("train"));
console.log(`fashion.images has ${await table.countRows()} rows`);

const query = readImages("t10k").vector(0);
const nearest = await table.vectorSearch(query).where("label IN (5, 7, 9)").select(["id", "label"]).limit(10).toArray();
console.log("The shoes nearest to the first test image:");
console.table(nearest.map((row) => row.toJSON()));
