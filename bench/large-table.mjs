// Streams a table of vectors into a server with a small memory budget, streams it back out, and indexes it. The
// arguments are the millions of rows, their length, the budget and the kinds of index. Linux only.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import * as arrow from "apache-arrow";
import { figure, printHeader, withServer } from "./compare.mjs";
import { memory } from "./server.mjs";

const [millions = 10, length = 128, budget = "2G", ...named] = process.argv.slice(2);
const KINDS = named.length > 0 ? named : ["IVF_PQ"];
const DIMENSIONS = Number(length);
const BATCH_ROWS = 2048;
const BATCHES = Math.ceil((millions * 1e6) / BATCH_ROWS);
const END_MARKER_BYTES = 8;

const centers = Float32Array.from({ length: BATCH_ROWS * DIMENSIONS }, Math.random);
const noise = Float32Array.from({ length: centers.length + BATCHES }, () => Math.random() / 2);
/** Each place in a batch is a cluster, and no two rows are equal. */
const item = (batch, at) => Math.fround(centers[at] + noise[batch + at]);
const floats = new Float32Array(centers.length);
const type = new arrow.FixedSizeList(DIMENSIONS, new arrow.Field("item", new arrow.Float32(), true));
const child = arrow.makeData({ type: new arrow.Float32(), data: floats });
const vector = arrow.makeVector(arrow.makeData({ type, length: BATCH_ROWS, child }));

/** One Arrow stream, made of the batch messages of many short ones. */
function* upload() {
  for (let batch = 0; batch < BATCHES; batch++) {
    for (let at = 0; at < floats.length; at++) floats[at] = item(batch, at);
    const id = arrow.makeVector(Int32Array.from({ length: BATCH_ROWS }, (_, row) => batch * BATCH_ROWS + row));
    const bytes = arrow.tableToIPC(new arrow.Table({ id, vector }), "stream");
    const schemaBytes = 8 + new DataView(bytes.buffer, bytes.byteOffset).getInt32(4, true);
    yield bytes.subarray(batch === 0 ? 0 : schemaBytes, batch === BATCHES - 1 ? undefined : -END_MARKER_BYTES);
  }
}

async function post(server, route, body) {
  const headers = { "x-api-key": server.key, accept: "application/vnd.apache.arrow.stream" };
  const call = request(`${server.url}/v1/${route}`, { method: "POST", headers });
  const [[reply]] = await Promise.all([once(call, "response"), pipeline(body, call)]);
  assert.equal(reply.statusCode, 200);
  return reply;
}

async function scan(server) {
  let rows = 0;
  for await (const batch of await arrow.RecordBatchReader.from(await post(server, "table/large/query", ["{}"]))) {
    assert.equal(batch.getChild("id").get(0), rows);
    assert.equal(
      batch.getChild("vector").get(0).get(0),
      item(Math.floor(rows / BATCH_ROWS), (rows % BATCH_ROWS) * DIMENSIONS),
    );
    rows += batch.numRows;
  }
  assert.equal(rows, BATCHES * BATCH_ROWS);
}

async function index(server, kind) {
  const call = async (route, body) => json(await post(server, route, [JSON.stringify(body)]));
  const started = await call("table/large/create_index", { column: "vector", index_type: kind });
  let job;
  do {
    await setTimeout(200);
    job = await call("jobs/describe", started);
  } while (job.job_state === "IN_PROGRESS");
  assert.equal(job.job_state, "DONE", job.failure?.message);
}

async function search(server) {
  for (let row = 0; row < 100; row++) {
    const query = { vector: Array.from({ length: DIMENSIONS }, (_, i) => item(0, row * DIMENSIONS + i)), k: 10 };
    const found = await arrow.tableFromIPC(await post(server, "table/large/query", [JSON.stringify(query)]));
    assert.equal(found.getChild("id").get(0), row);
  }
}

async function measure(name, server, work) {
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, memory(server, "RssAnon"))), 50);
  const start = performance.now();
  await work().finally(() => clearInterval(sampler));
  console.log(`| ${name} | ${figure((performance.now() - start) / 1000)} | ${figure(peak)} |`);
}

async function run(server) {
  printHeader(`${millions} million x ${length}, under ${budget}`, "Seconds", "Most MiB");
  await measure("write", server, async () => (await post(server, "table/large/create", upload())).resume());
  await measure("scan", server, () => scan(server));
  for (const kind of KINDS) {
    await measure(`build ${kind}`, server, () => index(server, kind));
    await measure(`100 searches of ${kind}`, server, () => search(server));
  }
}

await withServer(run, { MONODON_MEMORY: budget });
