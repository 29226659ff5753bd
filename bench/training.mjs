// Times a shuffled epoch beside a sequential scan of the same rows, both over HTTP.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { isWanted, median, withServer } from "./compare.mjs";
import { passageRows, pointRows } from "./data.mjs";

const TABLES = {
  "200,000 x 768 floats": () => pointRows(0, 200_000, 768),
  "1,000,000 x 128 floats": () => pointRows(0, 1_000_000, 128),
  "500,000 texts of 350 characters": () => passageRows(0, 500_000, 350),
  "4,000,000 x 16 floats": () => pointRows(0, 4_000_000, 16).select(["id", "vector"]),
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
  for (const [name, rows] of Object.entries(TABLES).filter(([name]) => isWanted(name))) {
    const version = await (await db.createTable("t", rows(), { mode: "overwrite" })).version();
    const [scans, epochs] = [[], []];
    for (let epoch = 0; epoch < 15; epoch++) {
      scans.push(await drain(server, "v1/table/bench$t/query", {}));
      epochs.push(await drain(server, "api/v1/tables/bench.t/epoch", { version, epoch }));
    }
    const [scan, shuffled] = [median(scans.slice(8)), median(epochs.slice(8))];
    console.log(`| ${name} | ${scan.toFixed(0)} | ${shuffled.toFixed(0)} | ${(scan / shuffled).toFixed(2)} |`);
  }
});
