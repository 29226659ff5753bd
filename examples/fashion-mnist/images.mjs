// Reads Fashion-MNIST: 28 x 28 grey pictures of clothes, each with one of ten labels.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { Field, FixedSizeList, Float32, Table, makeData, makeVector } from "apache-arrow";

export const PIXELS = 28 * 28;

const finder = fileURLToPath(new URL("../../scripts/find-fashion-mnist", import.meta.url));

/** The pixels, from 0 to 1, and labels of a split: "train" has 60,000 images and "t10k" 10,000. */
export function readImages(split) {
  const folder = execFileSync(finder, { encoding: "utf8" }).trim();
  const read = (name, headerBytes) => gunzipSync(readFileSync(`${folder}/${split}-${name}.gz`)).subarray(headerBytes);
  const pixels = new Float32Array(read("images-idx3-ubyte", 16)).map((grey) => grey / 255);
  const labels = new Int32Array(read("labels-idx1-ubyte", 8));
  return { pixels, labels, vector: (id) => pixels.subarray(id * PIXELS, (id + 1) * PIXELS) };
}

/** The images from `start` up to `end` as an Arrow table of id, label and vector. */
export function toArrow({ pixels, labels }, start, end) {
  const type = new FixedSizeList(PIXELS, new Field("item", new Float32(), true));
  const child = makeData({ type: new Float32(), data: pixels.subarray(start * PIXELS, end * PIXELS) });
  return new Table({
    id: makeVector(Int32Array.from({ length: end - start }, (_, row) => start + row)),
    label: makeVector(labels.subarray(start, end)),
    vector: makeVector(makeData({ type, length: end - start, child })),
  });
}

/** Creates a table from the first half of the images and appends the second. */
export async function loadImages(db, name, images) {
  const half = images.labels.length / 2;
  const table = await db.createTable(name, toArrow(images, 0, half), { mode: "overwrite" });
  await table.add(toArrow(images, half, 2 * half));
  return table;
}
