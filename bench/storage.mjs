// S3Proxy on loopback, as the object store of a benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { JAVA, maven } from "./java.mjs";
import { freePort } from "./server.mjs";

export const KEYS = { AWS_ACCESS_KEY_ID: "bench", AWS_SECRET_ACCESS_KEY: "bench", AWS_REGION: "us-east-1" };

/** It has the bucket `tables`. */
export async function startS3(folder) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const settings = {
    "s3proxy.endpoint": url,
    "s3proxy.authorization": "none",
    "s3proxy.ignore-unknown-headers": true,
    "jclouds.provider": "filesystem-nio2",
    "jclouds.filesystem.basedir": folder,
  };
  mkdirSync(`${folder}/tables`, { recursive: true });
  const lines = Object.entries(settings).map((setting) => setting.join("="));
  writeFileSync(`${folder}.conf`, lines.join("\n"));
  const peers = resolve("target/peers");
  maven("dependency:copy", "-Dartifact=org.gaul:s3proxy:4.1.0:jar:jar-with-dependencies", `-DoutputDirectory=${peers}`);
  const jar = `${peers}/s3proxy-4.1.0-jar-with-dependencies.jar`;
  const server = spawn(JAVA, ["-XX:+UseSerialGC", "-jar", jar, "--properties", `${folder}.conf`], { stdio: "ignore" });
  const exited = once(server, "exit");
  while (!(await fetch(url).catch(() => null))) {
    if (server.exitCode !== null) throw new Error("S3Proxy did not start");
    await setTimeout(100);
  }
  return { url, stop: () => server.kill() && exited };
}

/** Another address for a server, at which each request takes so much longer. */
export async function delayed(target, millis) {
  const proxy = createServer(async (asked, reply) => {
    await setTimeout(millis);
    const relay = (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
    const passed = request(target + asked.url, { method: asked.method, headers: asked.headers }, relay);
    asked.pipe(passed.on("error", () => reply.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  return { url: `http://127.0.0.1:${proxy.address().port}`, stop: () => proxy.close().closeAllConnections() };
}
