// Starts a server and a distant object store for loader.py, which compares the PyTorch loaders.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { withFolder } from "./compare.mjs";
import { startServer } from "./server.mjs";
import { KEYS, delayed, startS3 } from "./storage.mjs";

const python = `${execFileSync("scripts/install-python", { encoding: "utf8" }).trim()}/bin/python`;

await withFolder(async (folder, keep) => {
  const { url } = keep(await delayed(keep(await startS3(`${folder}/s3`)).url, 20));
  const root = { MONODON_STORAGE_S3_LOCATION: "s3://tables/monodon", MONODON_STORAGE_S3_ENDPOINT: url };
  const server = keep(await startServer(`${folder}/server`, { ...KEYS, ...root }));
  const env = {
    ...process.env,
    ...KEYS,
    AWS_ENDPOINT: url,
    AWS_ALLOW_HTTP: "true",
    MONODON_URL: server.url,
    MONODON_KEY: server.key,
    PYTHONPATH: "clients/python/src",
  };
  const run = spawn(python, ["-B", "bench/loader.py", folder, ...process.argv.slice(2)], { env, stdio: "inherit" });
  [process.exitCode] = await once(run, "exit");
});
