// Runs snippets that the Java tests send, one JSON line each, with the LanceDB SDK loaded.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createInterface } from "node:readline";
import * as lancedb from "@lancedb/lancedb";
import * as arrow from "apache-arrow";

// Arrow JS cannot hold every type, so these move Arrow IPC files in and out of the SDK without parsing them.
const raw = {
  async create(db, name, ipcFile, storageOptions = {}) {
    await db.inner.createTable(name, fs.readFileSync(ipcFile), "create", [], storageOptions);
    return db.openTable(name);
  },
  add: (table, ipcFile, mode = "append") => table.inner.add(fs.readFileSync(ipcFile), mode),
  /** Writes each batch of a query's result to an IPC file of its own, and returns their paths. */
  async save(query, prefix) {
    const batches = await query.nativeExecute();
    const paths = [];
    for (let bytes = await batches.next(); bytes; bytes = await batches.next()) {
      paths.push(`${prefix}-${paths.length}.arrow`);
      fs.writeFileSync(paths.at(-1), bytes);
    }
    return paths;
  },
};

const AsyncFunction = (async () => {}).constructor;
const scope = { lancedb, arrow, raw, assert, fs, state: {} };

function plain(_key, value) {
  if (typeof value === "bigint") return JSON.rawJSON?.(`${value}`) ?? Number(value);
  return ArrayBuffer.isView(value) ? Array.from(value) : value;
}

async function answer({ id, code, args }) {
  try {
    const snippet = new AsyncFunction(...Object.keys(scope), "args", code);
    return JSON.stringify({ id, result: (await snippet(...Object.values(scope), args)) ?? null }, plain);
  } catch (error) {
    return JSON.stringify({ id, error: `${error?.stack ?? error}` });
  }
}

// Standard output carries only the replies.
console.log = console.error;
createInterface({ input: process.stdin })
  .on("line", async (line) => process.stdout.write(`${await answer(JSON.parse(line))}\n`))
  .on("close", () => process.exit(0));
