// Times one piece of work on two sides, in turns, and checks that they answer alike.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, machine, tmpdir } from "node:os";
import * as lancedb from "@lancedb/lancedb";
import { startServer } from "./server.mjs";

const ROUNDS = 5;

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function checkAlike(ours, theirs, message) {
  if (ours instanceof Float32Array) {
    const close = (value, i) => Math.abs(value - theirs[i]) <= 1e-5 * (1 + Math.abs(value));
    assert.ok(ours.length === theirs.length && ours.every(close), message);
  } else {
    assert.deepEqual(ours, theirs, message);
  }
}

async function time(work, side, first, count, answer) {
  const results = [];
  for (let call = first; call < first + count; call++) {
    const start = performance.now();
    const result = await work(side, call);
    results.push({ millis: performance.now() - start, answer: answer(result) });
  }
  return results;
}

/**
 * `work(side, call)` is timed `calls` times a round after two rounds of warm-up, with other inputs on each call.
 * `answer(result)` is what must be equal on both sides; floats may differ by rounding.
 */
export async function compare({ name, sides, calls, work, answer }) {
  const millis = { monodon: [], embedded: [] };
  for (let round = 0; round < ROUNDS + 2; round++) {
    const ours = await time(work, sides.monodon, round * calls, calls, answer);
    const theirs = await time(work, sides.embedded, round * calls, calls, answer);
    ours.forEach((result, call) => checkAlike(result.answer, theirs[call].answer, `${name} differs`));
    if (round >= 2) {
      millis.monodon.push(...ours.map((result) => result.millis));
      millis.embedded.push(...theirs.map((result) => result.millis));
    }
  }
  printRow(name, median(millis.monodon), median(millis.embedded));
}

export function printRow(name, ours, theirs) {
  console.log(`| ${name} | ${ours.toFixed(2)} | ${theirs.toFixed(2)} | ${(theirs / ours).toFixed(1)}x |`);
}

/** Gives `run` a fresh server, a connection to it and a folder. */
export async function withServer(run) {
  const folder = mkdtempSync(`${tmpdir()}/monodon-bench-`);
  const server = await startServer(`${folder}/server`);
  try {
    console.log(`Median milliseconds on ${availableParallelism()} ${machine()} cores\n`);
    await run(server, await lancedb.connect("db://bench", { hostOverride: server.url, apiKey: server.key }), folder);
  } finally {
    await server.stop();
    rmSync(folder, { recursive: true });
  }
}

/** Makes each side with `prepare(db)`, on a fresh server and embedded, and gives both and the server to `run`. */
export function withSides(prepare, run) {
  return withServer(async (server, db, folder) => {
    const sides = { monodon: await prepare(db), embedded: await prepare(await lancedb.connect(`${folder}/embedded`)) };
    console.log("| Work | Monodon | Embedded LanceDB | Ratio |\n|---|---|---|---|");
    await run(sides, server);
  });
}
