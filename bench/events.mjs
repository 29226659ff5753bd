// What recording events costs a commit, and how soon an event reaches a reader that waits on another replica.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import * as arrow from "apache-arrow";
import { figure, isWanted, median, printHeader, timed, withServer } from "./compare.mjs";
import { pointRows } from "./data.mjs";
import { startJava } from "./java.mjs";
import { asService, ask, send, startServer } from "./server.mjs";

const WARM_UPS = 6;
const ROUNDS = 21;
const CALLS = 50;
const ROW = arrow.tableToIPC(pointRows(0, 1, 32));
const SCHEMA = { type: "struct", fields: [{ id: 1, name: "id", type: "long", required: false }] };
const ICEBERG = "iceberg/v1/namespaces/bench/tables";

const formats = {
  Lance: {
    create: (server, table) => send(server, "POST", `v1/table/bench$${table}/create`, ROW),
    commit: (server, table) => send(server, "POST", `v1/table/bench$${table}/insert`, ROW),
  },
  Iceberg: {
    create: (server, name) => send(server, "POST", ICEBERG, { name, schema: SCHEMA }),
    commit: (server, table, call) =>
      send(server, "POST", `${ICEBERG}/${table}`, {
        requirements: [],
        updates: [{ action: "set-properties", updates: { call: `${call}` } }],
      }),
  },
};

const eventsOf = (server, table, query) => ask(server, "GET", `api/v1/events?type=table&entry=bench.${table}&${query}`);
let tables = 0;

async function newTable(server, format) {
  const table = `t${tables++}`;
  await format.create(server, table);
  return { table, after: (await eventsOf(server, table, "after=now")).next };
}

async function readAll(server, { table, after }) {
  for (let count = 0; count < CALLS;) {
    const page = await eventsOf(server, table, `after=${after}&wait=30`);
    assert.ok(page.items.length > 0, "An event is missing");
    [count, after] = [count + page.items.length, page.next];
  }
}

/** The sides take turns on one server, each round on a new table. Means count the commits that a reader delays. */
async function cost(server, triggers, name, format) {
  const sides = [{ recorded: false }, { recorded: true }, { recorded: true, followed: true }];
  const results = sides.map(() => ({ means: [], bytes: [] }));
  for (let round = -WARM_UPS; round < ROUNDS; round++) {
    for (let turn = 0; turn < sides.length; turn++) {
      const side = (turn + round + WARM_UPS) % sides.length;
      const { recorded, followed } = sides[side];
      const start = await newTable(server, format);
      const before = await triggers.ask(recorded);
      await format.commit(server, start.table, "first");
      const reading = followed && readAll(server, start);
      const { millis } = await timed(async () => {
        for (let call = 0; call < CALLS; call++) await format.commit(server, start.table, call);
      });
      await reading;
      const bytes = (await triggers.ask(true)) - before;
      if (round >= 0) {
        results[side].means.push(millis / CALLS);
        results[side].bytes.push(bytes / (CALLS + 1));
      }
    }
  }
  const [plain] = results;
  const cells = results.map(({ means, bytes }, side) => {
    const share = 100 * (median(means.map((mean, round) => mean / plain.means[round])) - 1);
    return `${figure(median(means))} ms${side ? ` (${share.toFixed(1)}% more)` : ""}, ${figure(median(bytes))} B`;
  });
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}

/** From the commit's reply to the reader's. */
async function delays(writer, reader, format, calls) {
  let { table, after } = await newTable(writer, format);
  const millis = [];
  for (let call = 0; call < calls; call++) {
    const waiting = eventsOf(reader, table, `after=${after}&wait=30`).then((page) => [page, performance.now()]);
    await setTimeout(10 + Math.random() * 30);
    await format.commit(writer, table, call);
    const committed = performance.now();
    const [page, arrived] = await waiting;
    assert.equal(page.items.length, 1);
    millis.push(Math.max(0, arrived - committed));
    after = page.next;
  }
  return millis.toSorted((a, b) => a - b);
}

await withServer(async (admin, _, folder, keep) => {
  const database = {
    MONODON_DATABASE_URL: `jdbc:postgresql://127.0.0.1:${readFileSync(`${admin.dataDir}/postgres/cluster/postmaster.pid`, "utf8").split("\n")[3]}/postgres`,
    MONODON_DATABASE_USER: "monodon",
    MONODON_DATABASE_PASSWORD: readFileSync(`${admin.dataDir}/postgres/password`, "utf8").trim(),
  };
  await send(admin, "POST", "v1/namespace/bench/create", {});
  await send(admin, "PUT", "api/v1/entries/bench/policy", { enabled: false });
  const server = await asService(admin, "CREATE");

  if (isWanted("delay")) {
    const storage = { MONODON_STORAGE_DEFAULT_LOCATION: `${admin.dataDir}/warehouse` };
    const replica = await startServer(`${folder}/replica`, { ...database, ...storage });
    try {
      printHeader("Milliseconds from a commit to a reader on another replica", "Median", "99th percentile", "Longest");
      for (const [name, format, calls] of [
        ["Lance, the first 100", formats.Lance, 100],
        ["Lance", formats.Lance, 300],
        ["Iceberg", formats.Iceberg, 300],
      ]) {
        const millis = await delays(server, { ...replica, key: server.key }, format, calls);
        const figures = [median(millis), millis[Math.ceil(calls * 0.99) - 1], millis.at(-1)];
        console.log(`| ${name} | ${figures.map(figure).join(" | ")} |`);
      }
      console.log();
    } finally {
      await replica.stop();
    }
  }
  const costs = [
    ["Append one row to Lance", formats.Lance],
    ["Set an Iceberg property", formats.Iceberg],
  ].filter(([name]) => isWanted(name));
  if (costs.length > 0) {
    const triggers = keep(startJava("EventTriggers", [], database));
    printHeader("A commit's time and database log", "Without events", "With events", "And a waiting reader");
    for (const [name, format] of costs) await cost(server, triggers, name, format);
  }
});
