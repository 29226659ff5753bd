// Compares how many requests a second two servers answer, under wrk with 8 connections.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { figure, isWanted, median } from "./compare.mjs";

/** The JIT shares the cores with the load, and takes this long to finish with a write. */
const WARM_UP_SECONDS = [6, 6, 6, 6];
const ROUND_SECONDS = [1, 1, 1, 1, 1];

function encode({ url, key }, [method, path, body]) {
  const bytes = body instanceof Uint8Array ? body : Buffer.from(JSON.stringify(body) ?? "");
  const type = body instanceof Uint8Array ? "application/vnd.apache.arrow.stream" : "application/json";
  const { host, pathname } = new URL(url);
  const head = Buffer.from(
    `${method} ${pathname.replace(/\/?$/, "/")}${path} HTTP/1.1\r\nHost: ${host}\r\nx-api-key: ${key}\r\n` +
      `Content-Type: ${type}\r\nContent-Length: ${bytes.length}\r\n\r\n`,
  );
  return [Buffer.from(`${head.length + bytes.length}\n`), head, bytes];
}

export async function rate(side, requests, seconds, file, connections = 8) {
  writeFileSync(file, Buffer.concat(requests.flatMap((request) => encode(side, request))));
  const words = [
    "-t1",
    `-c${connections}`,
    `-d${seconds}s`,
    "--timeout",
    "30s",
    "-s",
    "bench/requests.lua",
    side.url,
    "--",
    file,
  ];
  const report = JSON.parse((await promisify(execFile)("wrk", words)).stdout.trim().split("\n").at(-1));
  assert.equal(report.failed, 0, `${side.url} failed ${report.failed} of ${report.requests} requests`);
  return (report.requests * 1e6) / report.micros;
}

/**
 * `requests(side, round, seconds)` gives a round's requests as `[method, path, body]`. `answer(side)` must then be
 * equal on both sides.
 */
export async function compareLoad({ name, sides, folder, requests, answer }) {
  if (!isWanted(name)) return;
  const rates = sides.map(() => []);
  for (const [round, seconds] of [...WARM_UP_SECONDS, ...ROUND_SECONDS].entries()) {
    for (const [i, side] of sides.entries()) {
      rates[i].push(await rate(side, await requests(side, round, seconds), seconds, `${folder}/requests`));
    }
  }
  assert.deepEqual(await answer(sides[0]), await answer(sides[1]), `${name} differs`);
  const [ours, theirs] = rates.map((all) => median(all.slice(WARM_UP_SECONDS.length)));
  console.log(`| ${name} | ${figure(ours)} | ${figure(theirs)} | ${(ours / theirs).toFixed(1)}x |`);
}
