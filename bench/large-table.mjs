// Streams a 10 GB table into a server with a 1 GiB memory budget and a 256 MiB heap, and back out. Linux only.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { pipeline } from "node:stream/promises";
import * as arrow from "apache-arrow";
import { startServer } from "./server.mjs";

const DIMENSIONS = 768;
const BATCH_ROWS = 2048;
const BATCHES = Math.ceil(10e9 / (BATCH_ROWS * DIMENSIONS * 4));
const END_MARKER_BYTES = 8;

const floats = Float32Array.from({ length: BATCH_ROWS * DIMENSIONS }, Math.random);
const type = new arrow.FixedSizeList(DIMENSIONS, new arrow.Field("item", new arrow.Float32(), true));
const child = arrow.makeData({ type: new arrow.Float32(), data: floats });
const vector = arrow.makeVector(arrow.makeData({ type, length: BATCH_ROWS, child }));

/** One Arrow stream, made of the batch messages of many short ones. */
function* upload() {
  for (let batch = 0; batch < BATCHES; batch++) {
    const id = arrow.makeVector(Int32Array.from({ length: BATCH_ROWS }, (_, row) => batch * BATCH_ROWS + row));
    const bytes = arrow.tableToIPC(new arrow.Table({ id, vector }), "stream");
    const schemaBytes = 8 + new DataView(bytes.buffer, bytes.byteOffset).getInt32(4, true);
    yield bytes.subarray(batch === 0 ? 0 : schemaBytes, batch === BATCHES - 1 ? undefined : -END_MARKER_BYTES);
  }
}

async function post(server, route, body) {
  const headers = { "x-api-key": server.key, accept: "application/vnd.apache.arrow.stream" };
  const call = request(`${server.url}/v1/table/large/${route}`, { method: "POST", headers });
  const [[reply]] = await Promise.all([once(call, "response"), pipeline(body, call)]);
  assert.equal(reply.statusCode, 200);
  return reply;
}

async function scan(server) {
  let rows = 0;
  for await (const batch of await arrow.RecordBatchReader.from(await post(server, "query", ["{}"]))) {
    assert.equal(batch.getChild("id").get(0), rows);
    assert.equal(batch.getChild("vector").get(0).get(0), floats[(rows % BATCH_ROWS) * DIMENSIONS]);
    rows += batch.numRows;
  }
  assert.equal(rows, BATCHES * BATCH_ROWS);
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
  await measure("write 10 GB", server, async () => (await post(server, "create", upload())).resume());
  await measure("scan 10 GB", server, () => scan(server));
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
