// Starts a server for sql.py, which compares SQL with DuckDB, DataFusion and the search API.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { withFolder } from "./compare.mjs";
import { startServer } from "./server.mjs";

const python = `${execFileSync("scripts/install-python", { encoding: "utf8" }).trim()}/bin/python`;
const peers = "target/sql-peers";
const install = `pip install -q --no-deps --python ${python} --target ${peers} -r bench/sql-requirements.txt`;
execFileSync("target/uv/bin/uv", install.split(" "), { stdio: "inherit" });

const words = process.argv.slice(2);
await withFolder(async (folder, keep) => {
  const server = keep(await startServer(`${folder}/server`, words.includes("spill") ? { MONODON_MEMORY: "2G" } : {}));
  const env = { ...process.env, MONODON_URL: server.url, MONODON_KEY: server.key, PYTHONPATH: peers };
  const run = spawn(python, ["-B", "bench/sql.py", folder, ...words], { env, stdio: "inherit" });
  [process.exitCode] = await once(run, "exit");
});
