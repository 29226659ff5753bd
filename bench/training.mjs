// Times a shuffled epoch beside a sequential scan of the same rows, both over HTTP.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import * as arrow from "apache-arrow";
import { median, withServer } from "./compare.mjs";

function vectors(rows, length) {
  const type = new arrow.FixedSizeList(length, new arrow.Field("item", new arrow.Float32(), true));
  const child = arrow.makeData({ type: new arrow.Float32(), data: new Float32Array(rows * length).map(Math.random) });
  return arrow.makeVector(arrow.makeData({ type, length: rows, child }));
}

const word = () => Math.random().toString(36).slice(2, 8);
const texts = (rows, words) =>
  arrow.vectorFromArray(
    Array.from({ length: rows }, () => Array.from({ length: words }, word).join(" ")),
    new arrow.Utf8(),
  );
const ids = (rows) => arrow.makeVector(new Int32Array(rows).map((_, row) => row));
const TABLES = {
  "200,000 x 768 floats": () => ({ id: ids(200_000), vector: vectors(200_000, 768) }),
  "500,000 texts of 350 characters": () => ({ id: ids(500_000), text: texts(500_000, 50) }),
  "4,000,000 x 16 floats": () => ({ id: ids(4_000_000), vector: vectors(4_000_000, 16) }),
};

async function drain(server, route, body) {
  const start = performance.now();
  const headers = { "x-api-key": server.key, "content-type": "application/json" };
  const call = request(`${server.url}/${route}`, { method: "POST", headers }).end(JSON.stringify(body));
  const [reply] = await once(call, "response");
  assert.equal(reply.statusCode, 200);
  await once(reply.resume(), "end");
  return performance.now() - start;
}

await withServer(async (server, db) => {
  console.log("| Table | Scan | Epoch | Share of the scan's throughput |\n|---|---|---|---|");
  for (const [name, columns] of Object.entries(TABLES)) {
    const version = await (await db.createTable("t", new arrow.Table(columns()), { mode: "overwrite" })).version();
    const [scans, epochs] = [[], []];
    for (let epoch = 0; epoch < 7; epoch++) {
      scans.push(await drain(server, "v1/table/bench$t/query", {}));
      epochs.push(await drain(server, "api/v1/tables/bench.t/epoch", { version, epoch }));
    }
    const [scan, shuffled] = [median(scans.slice(2)), median(epochs.slice(2))];
    console.log(`| ${name} | ${scan.toFixed(0)} | ${shuffled.toFixed(0)} | ${(scan / shuffled).toFixed(2)} |`);
  }
});
