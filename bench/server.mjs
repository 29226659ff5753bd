// Starts a Monodon of its own for a benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export async function startServer(dataDir, environment = {}) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = spawn("./monodon", ["serve", "--port", port, "--data-dir", dataDir], {
    env: { ...process.env, ...environment },
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(server, "exit");
  while (!(await fetch(`${url}/q/health/ready`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error("The server did not start");
    await setTimeout(20);
  }
  const key = process.env.MONODON_ADMIN_KEY ?? readFileSync(`${dataDir}/admin.key`, "utf8").trim();
  return { url, key, dataDir, pid: server.pid, stop: () => server.kill() && exited };
}

/** Sends JSON, or bytes as Arrow, and gives the reply's bytes. */
export async function send({ url, key }, method, path, body) {
  const bytes = body instanceof Uint8Array;
  const reply = await fetch(`${url}/${path}`, {
    method,
    headers: { "x-api-key": key, "content-type": bytes ? "application/vnd.apache.arrow.stream" : "application/json" },
    body: bytes ? body : JSON.stringify(body),
  });
  if (!reply.ok) throw new Error(`${method} ${path} gave ${reply.status}: ${await reply.text()}`);
  return Buffer.from(await reply.arrayBuffer());
}

export const ask = async (...request) => JSON.parse(await send(...request));

export async function awaitJob(server, { id }) {
  let job;
  while (!(job = await ask(server, "GET", `api/v1/jobs/${id}`)).ended) await setTimeout(20);
  if (job.error) throw new Error(`The job failed: ${JSON.stringify(job.error)}`);
}

/** The memory of the server's JVM in MiB, on Linux: `VmRSS` for all, or `RssAnon` without the files that it maps. */
export const memory = ({ pid }, kind) =>
  new RegExp(`${kind}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;

/** The server as a service sees it that has these privileges on everything. Unlike the admin key's, they are looked up. */
export async function asService(server, ...privileges) {
  await send(server, "PUT", "api/v1/subjects/service:bench");
  for (const privilege of privileges) await send(server, "PUT", `api/v1/entries/$/grants/service:bench/${privilege}`);
  return { ...server, key: (await ask(server, "POST", "api/v1/subjects/service:bench/keys", {})).secret };
}
