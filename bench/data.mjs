// The rows that the benchmarks use. Generated ones are the same in every run.
// The text is WordNet's glosses (Princeton University), from Debian's wordnet-base.
import { readFileSync } from "node:fs";
import * as arrow from "apache-arrow";

/** Numbers from 0 up to 1. */
export function random(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Distinct ascending numbers below `rows`, which differ from call to call. */
export function scattered(call, count, rows) {
  const next = random(call);
  const picked = new Set();
  while (picked.size < count) picked.add(Math.floor(next() * rows));
  return [...picked].sort((a, b) => a - b);
}

let known;

export function glosses() {
  known ??= ["noun", "verb", "adj", "adv"]
    .flatMap((part) => readFileSync(`/usr/share/wordnet/data.${part}`, "utf8").split("\n"))
    .filter((line) => line.includes(" | "))
    .map((line) => line.split(" | ")[1].trim());
  return known;
}

export const firstWords = (call) => glosses()[(call * 211) % glosses().length].match(/\w+/g).slice(0, 5).join(" ");

/** A row's key: unique among a million rows, and in no order. */
export const keyOf = (id) => (id * 7919) % 1_000_003;

export const integers = (length, value) => arrow.makeVector(new Int32Array(length).map((_, row) => value(row)));

export const strings = (values) => arrow.vectorFromArray(values, new arrow.Utf8());

export function vectors(data, length) {
  const type = new arrow.FixedSizeList(length, new arrow.Field("item", new arrow.Float32(), true));
  const child = arrow.makeData({ type: new arrow.Float32(), data });
  return arrow.makeVector(arrow.makeData({ type, length: data.length / length, child }));
}

const CLUSTERS = 1000;
const LATENT = 12;
const bases = new Map();

/** Points in overlapping clusters that, like embeddings, vary in far fewer directions than they have. */
export function points(first, count, length) {
  if (!bases.has(length)) {
    const next = random(length);
    bases.set(
      length,
      new Float32Array((CLUSTERS + LATENT) * length).map(() => next() - 0.5),
    );
  }
  const base = bases.get(length);
  const data = new Float32Array(count * length);
  for (let row = 0, at = 0; row < count; row++, at += length) {
    const next = random(first + row);
    const centre = Math.floor(next() * CLUSTERS) * length;
    for (let i = 0; i < length; i++) data[at + i] = base[centre + i] + (next() - 0.5) / 8;
    for (let direction = CLUSTERS * length; direction < base.length; direction += length) {
      const weight = next() - 0.5;
      for (let i = 0; i < length; i++) data[at + i] += weight * base[direction + i];
    }
  }
  return data;
}

/** Rows of id, key and vector. */
export function pointRows(first, count, length) {
  return new arrow.Table({
    id: integers(count, (row) => first + row),
    key: integers(count, (row) => keyOf(first + row)),
    vector: vectors(points(first, count, length), length),
  });
}

/** Rows of id and text, which is a passage of this many characters from anywhere in the glosses. */
export function passageRows(first, count, length) {
  const all = Buffer.from(glosses().join(" "));
  const data = Buffer.allocUnsafe(count * length);
  const next = random(first);
  for (let row = 0; row < count; row++) {
    const start = Math.floor(next() * (all.length - length));
    all.copy(data, row * length, start, start + length);
  }
  const valueOffsets = new Int32Array(count + 1).map((_, row) => row * length);
  return new arrow.Table({
    id: integers(count, (row) => first + row),
    text: arrow.makeVector(arrow.makeData({ type: new arrow.Utf8(), length: count, valueOffsets, data })),
  });
}

export const glossRows = () =>
  new arrow.Table({ id: integers(glosses().length, (id) => id), text: strings(glosses()) });
