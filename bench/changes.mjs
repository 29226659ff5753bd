// Starts a server for changes.py, which compares the change feed with pylance's delta calls.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { withFolder } from "./compare.mjs";
import { startServer } from "./server.mjs";

const python = `${execFileSync("scripts/install-python", { encoding: "utf8" }).trim()}/bin/python`;

await withFolder(async (folder, keep) => {
  const server = keep(await startServer(`${folder}/server`));
  const env = { ...process.env, MONODON_URL: server.url, MONODON_KEY: server.key };
  const run = spawn(python, ["-B", "bench/changes.py", ...process.argv.slice(2)], { env, stdio: "inherit" });
  [process.exitCode] = await once(run, "exit");
});
