// Starts the programs in bench/java, each in a process of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

// Outside the server its logger takes every level, and would have each byte from S3 formatted.
const FLAGS = `--add-modules jdk.incubator.vector --add-opens java.base/java.nio=ALL-UNNAMED
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:-SplitIfBlocks
  -Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider`.split(/\s+/);

export const JAVA = `${process.env.JAVA_HOME}/bin/java`;

export function maven(...words) {
  execFileSync("./mvnw", ["-B", "-q", "-f", "bench/java/pom.xml", ...words], { stdio: ["ignore", 2, 2] });
}

function classPath(program) {
  if (program === "Monodon" || program === "EventTriggers") {
    execFileSync("./monodon", ["--version"]);
    return ["app", "lib/main", "lib/boot"].map((folder) => `target/quarkus-app/${folder}/*`).join(":");
  }
  const file = resolve("target/peers/classpath");
  if (!existsSync(file)) maven("dependency:build-classpath", `-Dmdep.outputFile=${file}`);
  return readFileSync(file, "utf8");
}

/** `read()` gives the program's next line as JSON, and `ask(value)` sends it one first. */
export function startJava(program, args, environment = {}) {
  const options = process.env.JAVA_OPTS?.split(" ") ?? [];
  const words = [...FLAGS, ...options, "-cp", classPath(program), `bench/java/${program}.java`, ...args];
  const child = spawn(JAVA, words, { env: { ...process.env, ...environment } });
  const exited = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let errors = "";
  child.stderr.on("data", (text) => (errors = (errors + text).slice(-4000)));
  async function read() {
    const { value, done } = await lines.next();
    if (done) throw new Error(`${program} ended with ${await exited}\n${errors}`);
    return JSON.parse(value);
  }
  return {
    read,
    ask(value) {
      child.stdin.write(`${JSON.stringify(value)}\n`);
      return read();
    },
    stop: () => child.stdin.end() && exited,
  };
}
