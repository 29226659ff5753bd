// Times one piece of work on two sides, in turns, and checks that they answer alike.
import assert from "node:assert/strict";

const ROUNDS = 5;

function median(values) {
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
  const [ours, theirs] = [median(millis.monodon), median(millis.embedded)];
  console.log(`| ${name} | ${ours.toFixed(2)} | ${theirs.toFixed(2)} | ${(theirs / ours).toFixed(1)}x |`);
}
