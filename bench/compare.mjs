// Times one piece of work on several sides, in turns, and checks that they answer alike.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import * as lancedb from "@lancedb/lancedb";
import { startServer } from "./server.mjs";

const ROUNDS = 5;
/** The first work that a side does also has its JIT compile all that requests share. A server has more to compile. */
const WARM_UP_MILLIS = { first: 12_000, server: 10_000, engine: 2500 };
const warmed = new Set();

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

/** Whether the command line names no case, or a word of this one. */
export function isWanted(name) {
  const words = process.argv.slice(2);
  return words.length === 0 || words.some((word) => name.includes(word));
}

export async function timed(work) {
  const start = performance.now();
  const answer = await work();
  return { millis: performance.now() - start, answer };
}

/** Has each side repeat `run(side, round)` for the same time. */
export async function warmUp(sides, run) {
  const later = "embedded" in sides ? WARM_UP_MILLIS.server : WARM_UP_MILLIS.engine;
  for (const [label, side] of Object.entries(sides)) {
    const end = performance.now() + (warmed.has(label) ? later : WARM_UP_MILLIS.first);
    warmed.add(label);
    for (let round = 0; performance.now() < end; round++) await run(side, round);
  }
}

/**
 * The sides, with Monodon first, take turns at `run(side, round)`, which gives the time and the answer of each call.
 * Answers must be equal on all sides, but for the rounding of floats. Work that leaves a table as it would once is
 * `repeatable`, and first warms each side up for the same time.
 */
export async function compareRounds({ name, sides, run, repeatable, rounds = ROUNDS, warmUps = repeatable ? 0 : 2 }) {
  const millis = Object.values(sides).map(() => []);
  if (repeatable) await warmUp(sides, (side, round) => run(side, rounds + round));
  for (let round = 0; round < warmUps + rounds; round++) {
    const results = [];
    for (const side of Object.values(sides)) results.push(await run(side, round));
    results.forEach((calls, side) => {
      calls.forEach(
        ({ answer }, call) => answer === undefined || checkAlike(results[0][call].answer, answer, `${name} differs`),
      );
      if (round >= warmUps) millis[side].push(...calls.map((result) => result.millis));
    });
  }
  printRow(name, ...millis.map(median));
}

/** Times `work(side, call)` here, `calls` times a round, and compares `answer(result)`. */
export function compare({ calls, work, answer, ...options }) {
  async function run(side, round) {
    const results = [];
    for (let call = round * calls; call < (round + 1) * calls; call++) {
      const result = await timed(() => work(side, call));
      results.push({ ...result, answer: answer(result.answer) });
    }
    return results;
  }
  return compareRounds({ ...options, run });
}

export function printHeader(...columns) {
  console.log(`| ${columns.join(" | ")} |\n|${columns.map(() => "---|").join("")}`);
}

export const figure = (value) => (value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3));

/** The ratio is to the fastest peer. */
export function printRow(name, ours, ...theirs) {
  const ratio = Math.min(...theirs) / ours;
  console.log(`| ${name} | ${[ours, ...theirs].map(figure).join(" | ")} | ${ratio.toFixed(1)}x |`);
}

/** Gives `run` a new folder, and a function that keeps what it is given and stops it at the end. */
export async function withFolder(run) {
  const folder = mkdtempSync(`${tmpdir()}/monodon-bench-`);
  const started = [];
  try {
    await run(folder, (program) => started.unshift(program) && program);
  } finally {
    for (const program of started) await program.stop();
    rmSync(folder, { recursive: true });
  }
}

export const connect = (server) => lancedb.connect("db://bench", { hostOverride: server.url, apiKey: server.key });

/** Gives `run` a fresh server, a connection to it, and what `withFolder` gives. */
export function withServer(run, environment) {
  return withFolder(async (folder, keep) => {
    const server = keep(await startServer(`${folder}/server`, environment));
    await run(server, await connect(server), folder, keep);
  });
}

/** Makes each side with `prepare(db)`, on a fresh server and embedded, and gives both and the server to `run`. */
export function withSides(prepare, run) {
  return withServer(async (server, db, folder) => {
    const sides = { monodon: await prepare(db), embedded: await prepare(await lancedb.connect(`${folder}/embedded`)) };
    printHeader("Work", "Monodon", "Embedded LanceDB", "Ratio");
    await run(sides, server);
  });
}
