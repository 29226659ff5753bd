// Starts a Monodon of its own for a benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";

async function freePort() {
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
    await setTimeout(100);
  }
  const key = process.env.MONODON_ADMIN_KEY ?? readFileSync(`${dataDir}/admin.key`, "utf8").trim();
  return { url, key, pid: server.pid, stop: () => server.kill() && exited };
}
