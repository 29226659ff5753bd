// Streams a large table into a server with a 1 GiB memory budget and a 256 MiB heap, streams it back out, and indexes
// it. Linux only.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import * as arrow from "apache-arrow";
import { startServer } from "./server.mjs";

const [GIGABYTES = 10, ...kinds] = process.argv.slice(2);
const DIMENSIONS = 768;
const BATCH_ROWS = 2048;
const BATCHES = Math.ceil((GIGABYTES * 1e9) / (BATCH_ROWS * DIMENSIONS * 4));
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
  // Mapped files are the kernel's to evict, so only the server's own memory counts.
  const own = () => /RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1] / 1024;
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, own())), 50);
  const start = performance.now();
  await work().finally(() => clearInterval(sampler));
  console.log(`${name}: ${((performance.now() - start) / 1000).toFixed(1)} s, at most ${peak.toFixed(0)} MiB`);
}

const folder = mkdtempSync(`${tmpdir()}/monodon-bench-`);
const server = await startServer(folder, { MONODON_MEMORY: "1G", JAVA_OPTS: "-Xmx256m" });
try {
  await measure(`write ${GIGABYTES} GB`, server, async () =>
    (await post(server, "table/large/create", upload())).resume(),
  );
  await measure(`scan ${GIGABYTES} GB`, server, () => scan(server));
  for (const kind of kinds) {
    await measure(`build ${kind}`, server, () => index(server, kind));
    await measure(`100 searches of ${kind}`, server, () => search(server));
  }
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
