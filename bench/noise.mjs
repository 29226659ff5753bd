// A quiet caller's latency while another caller sends as much as it can, against its latency alone.
import assert from "node:assert/strict";
import { Agent, request } from "node:http";
import { setTimeout } from "node:timers/promises";
import * as arrow from "apache-arrow";
import { figure, isWanted, printHeader, withServer } from "./compare.mjs";
import { integers, keyOf, pointRows, points, strings } from "./data.mjs";
import { rate } from "./load.mjs";
import { asService, ask, send } from "./server.mjs";

const POINTS = 20_000;
const LENGTH = 128;
const LOG_ROWS = 1_000_000;
const CONNECTIONS = 64;
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const ROUND_SECONDS = 4;
const PAUSE_MS = 5;
/** After this long, the server has forgotten a caller. */
const FORGOTTEN_MS = 3100;

const route = (table, action) => `v1/table/bench$${table}/${action}`;
const query = (table, body) => ["POST", route(table, "query"), { k: 10, vector: {}, ...body }];
const lookup = (call) => query("points", { filter: `key = ${keyOf(call % POINTS)}`, columns: ["id"] });
const search = (call, options) =>
  query("points", { vector: { single_vector: [...points(POINTS + call, 1, LENGTH)] }, columns: ["id"], ...options });
const scan = ["POST", route("log", "count_rows"), { predicate: "line LIKE '%77 of%'" }];
const many = (count, make) => Array.from({ length: count }, (_, call) => make(call));
const lines = (rows) =>
  arrow.tableToIPC(
    new arrow.Table({
      id: integers(rows, (row) => row),
      line: strings(many(rows, (row) => `line ${keyOf(row)} of the log`)),
    }),
  );

const noises = [
  { name: "lookups", requests: many(1000, lookup) },
  { name: "exact vector searches", requests: many(100, (call) => search(call, { bypass_vector_index: true })) },
  { name: "filtered counts", requests: [scan] },
  { name: "filtered counts, one at a time", requests: [scan], connections: 1 },
  { name: "whole scans", requests: [query("log", { k: LOG_ROWS })] },
  { name: "inserts", requests: [["POST", route("inserted", "insert"), lines(10)]] },
  {
    name: "SQL",
    requests: [["POST", "api/v1/sql", { query: "SELECT id % 1000, count(DISTINCT line) FROM bench.log GROUP BY 1" }]],
  },
];

const agent = new Agent({ keepAlive: true });

/** `fetch` takes longer than the server does. */
function time({ url, key }, [method, path, body]) {
  const text = JSON.stringify(body);
  const start = performance.now();
  return new Promise((resolve, reject) => {
    const headers = { "x-api-key": key, "content-type": "application/json" };
    request(`${url}/${path}`, { method, agent, headers }, (reply) => {
      assert.equal(reply.statusCode, 200);
      reply.resume().on("end", () => resolve(performance.now() - start));
    })
      .on("error", reject)
      .end(text);
  });
}

/** Looks up and searches in turn, for as long as `goesOn(calls)` says. */
async function ordinary(caller, goesOn) {
  const times = [];
  for (let call = 0; goesOn(call); call++) {
    times.push(await time(caller, call % 2 ? search(call) : lookup(call)));
    await setTimeout(PAUSE_MS);
  }
  return times;
}

function ordinaryFor(caller, seconds) {
  const end = performance.now() + seconds * 1000;
  return ordinary(caller, () => performance.now() < end);
}

const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)];

async function measure({ name, requests, connections = CONNECTIONS }, quiet, noisy, file) {
  const flood = (seconds) => rate(noisy, requests, seconds, file, connections);
  await setTimeout(FORGOTTEN_MS);
  await flood(ROUND_SECONDS);
  const unshared = await flood(ROUND_SECONDS);
  const [arrival] = await Promise.all([
    setTimeout(1000).then(() => ordinary(quiet, (call) => call < 100)),
    flood(ROUND_SECONDS),
  ]);
  const [alone, beside, rates] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    // What the flood has left running ends first.
    await ordinaryFor(quiet, 1);
    alone.push(...(await ordinaryFor(quiet, ROUND_SECONDS)));
    const [times, shared] = await Promise.all([ordinaryFor(quiet, ROUND_SECONDS), flood(ROUND_SECONDS)]);
    beside.push(...times);
    rates.push(shared);
  }
  const pair = (share) => `${figure(quantile(alone, share))}, ${figure(quantile(beside, share))}`;
  const ratio = (quantile(beside, 0.99) / quantile(alone, 0.99)).toFixed(1);
  const kept = `${figure(unshared)}, ${figure(quantile(rates, 0.5))}`;
  console.log(`| ${name} | ${pair(0.5)} | ${pair(0.99)} | ${ratio}x | ${figure(quantile(arrival, 1))} | ${kept} |`);
}

await withServer(async (server, _, folder) => {
  await send(server, "POST", "v1/namespace/bench/create", {});
  await send(server, "POST", route("points", "create"), arrow.tableToIPC(pointRows(0, POINTS, LENGTH)));
  await send(server, "POST", route("log", "create"), lines(LOG_ROWS));
  await send(server, "POST", route("inserted", "create"), lines(1));
  await send(server, "POST", route("points", "create_index"), { column: "vector", index_type: "IVF_SQ" });
  await send(server, "POST", route("points", "create_scalar_index"), { column: "key", index_type: "BTREE" });
  const building = async () =>
    (await ask(server, "GET", "api/v1/jobs")).items.some((job) => job.kind === "create_index" && !job.ended);
  while (await building()) await setTimeout(100);

  const quiet = await asService(server, "read");
  await send(server, "PUT", "api/v1/subjects/service:noisy");
  await send(server, "PUT", "api/v1/entries/bench/grants/service:noisy/write");
  const noisy = { ...server, key: (await ask(server, "POST", "api/v1/subjects/service:noisy/keys", {})).secret };
  await rate(
    quiet,
    many(1000, (call) => (call % 2 ? search(call) : lookup(call))),
    30,
    `${folder}/requests`,
    2,
  );

  printHeader(
    "Noise",
    "Median alone, beside it",
    "p99 alone, beside it",
    "Ratio",
    "Slowest of the first 100",
    "Its requests a second alone, beside",
  );
  for (const noise of noises.filter(({ name }) => isWanted(name)))
    await measure(noise, quiet, noisy, `${folder}/requests`);
});
