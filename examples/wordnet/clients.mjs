// The story's three ways into one catalog: Spark SQL, the LanceDB SDK and the admin API.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import * as lancedb from "@lancedb/lancedb";

const { MONODON_URL: url, MONODON_KEY: key } = process.env;

export const connect = (namespace) => lancedb.connect(`db://${namespace}`, { hostOverride: url, apiKey: key });

export async function api(method, path, body) {
  const headers = { "x-api-key": key, "content-type": "application/json" };
  const reply = await fetch(`${url}/api/v1/${path}`, { method, headers, body: body && JSON.stringify(body) });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

export async function until(condition) {
  for (const start = Date.now(); Date.now() - start < 600_000; await setTimeout(250)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Not within ten minutes: ${condition}`);
}

/** Starts a job, and returns its result. */
export async function job(path, body) {
  const { id } = await api("POST", path, body);
  const ended = await until(() => api("GET", `jobs/${id}`).then((now) => now.ended && now));
  if (ended.state !== "done") throw new Error(JSON.stringify(ended));
  return ended.result;
}

/** Starts a command that answers each line of Spark SQL with a line of JSON rows. */
export async function startSpark([command, ...options]) {
  const shell = spawn(command, options, { stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface({ input: shell.stdout })[Symbol.asyncIterator]();
  const sql = async (statement) => {
    shell.stdin.write(`${statement.replaceAll("\n", " ")}\n`);
    const { value } = await replies.next();
    if (!value?.startsWith("[")) throw new Error(`Spark failed: ${value}`);
    return JSON.parse(value);
  };
  const catalog = {
    "": "org.apache.iceberg.spark.SparkCatalog",
    ".type": "rest",
    ".uri": `${url}/iceberg`,
    ".token": key,
    ".cache-enabled": false,
    ".rest-catalog-purge": true,
  };
  for (const [name, value] of Object.entries(catalog)) await sql(`SET \`spark.sql.catalog.monodon${name}\`=${value}`);
  await sql("USE monodon");
  return { sql, stop: () => shell.stdin.end() };
}
