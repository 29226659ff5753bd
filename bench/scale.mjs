// How Monodon's times grow with ten times the usual size, under maintenance, and from a start. It has no peer.
import { setTimeout } from "node:timers/promises";
import * as lancedb from "@lancedb/lancedb";
import * as arrow from "apache-arrow";
import { connect, figure, isWanted, median, printHeader, timed, withFolder, withServer } from "./compare.mjs";
import { glosses, integers, pointRows, points } from "./data.mjs";
import { buildIndex } from "./indexes.mjs";
import { ask, memory, send, startServer } from "./server.mjs";

async function times(calls, work) {
  const millis = [];
  for (let call = 0; call < calls; call++) millis.push((await timed(() => work(call))).millis);
  return millis;
}

async function inParallel(from, to, work) {
  let next = from;
  async function drain() {
    while (next < to) await work(next++);
  }
  await Promise.all(Array.from({ length: 8 }, drain));
}

/** Times each piece of work that `grow(from, to)` gives, at a tenth of the size and at all of it. */
async function growth(title, size, grow) {
  const rows = {};
  for (const [from, to] of [
    [0, size / 10],
    [size / 10, size],
  ]) {
    for (const [name, work] of Object.entries(await grow(from, to))) {
      (rows[name] ??= []).push(median(await times(size > 1000 && name.includes("all") ? 5 : 15, work)));
    }
  }
  for (const [name, [small, large]] of Object.entries(rows)) {
    console.log(`| ${size.toLocaleString("en")} ${title}: ${name} | ${figure(small)} | ${figure(large)} |`);
  }
}

const declare = (server, name) => send(server, "POST", `v1/table/many$${name}/declare`, {});

const GROWTH = {
  async tables(server) {
    await send(server, "POST", "v1/namespace/many/create", {});
    await growth("tables", 100_000, async (from, to) => {
      await inParallel(from, to, (table) => declare(server, `t${table}`));
      return {
        declare: (call) => declare(server, `more${to + call}`),
        describe: (call) => send(server, "POST", `v1/table/many$t${call * 600}/describe`, {}),
        "list all": () => send(server, "GET", "v1/namespace/many/table/list?include_declared=true"),
        "a page of the console's tree": () => send(server, "GET", "api/v1/entries/many/children"),
        "the console's search": (call) => send(server, "GET", `api/v1/names?query=t99${call}`),
      };
    });
  },
  async versions(server, db) {
    const table = await db.createTable("versions", pointRows(0, 1, 8));
    await growth("versions", 10_000, async (_, to) => {
      for (let version = 0; version < to;) ({ version } = await table.add(pointRows(version, 1, 8)));
      return {
        append: () => table.add(pointRows(0, 1, 8)),
        count: () => table.countRows("id > 5"),
        "read an old version": (call) => send(server, "POST", "v1/table/bench$versions/query", { version: 50 + call }),
        "list all": () => table.listVersions(),
      };
    });
  },
  columns(server) {
    return growth("columns", 10_000, async (_, to) => {
      const column = (_, i) => [`c${i}`, integers(100, (row) => row * i)];
      const rows = arrow.tableToIPC(new arrow.Table(Object.fromEntries(Array.from({ length: to }, column))));
      const route = `v1/table/bench$columns${to}`;
      await send(server, "POST", `${route}/create`, rows);
      return {
        "read one": (call) => send(server, "POST", `${route}/query`, { columns: { column_names: [`c${call}`] } }),
        "read all": () => send(server, "POST", `${route}/query`, { filter: "c1 = 7" }),
        "describe all": () => send(server, "POST", `${route}/describe`, {}),
        "append to all": () => send(server, "POST", `${route}/insert`, rows),
      };
    });
  },
  import(server) {
    return growth("records to import", 1_000_000, (_, to) => {
      const record = (_, id) => JSON.stringify({ id, text: glosses()[id % glosses().length] });
      const body = Buffer.from(Array.from({ length: to }, record).join("\n"));
      const headers = { "x-api-key": server.key, "content-type": "application/octet-stream" };
      const url = `${server.url}/api/v1/tables/bench.imported/import?name=rows.jsonl&mode=overwrite`;
      return {
        "all, as JSON Lines": () =>
          fetch(url, { method: "POST", headers, body })
            .then((reply) => reply.json())
            .then(({ error }) => {
              if (error) throw new Error(error);
            }),
      };
    });
  },
};

async function underMaintenance(server, db) {
  const searched = await db.createTable("searched", pointRows(0, 100_000, 128));
  await buildIndex(searched, "vector", lancedb.Index.ivfPq());
  const search = (call) =>
    searched
      .vectorSearch(points(call, 1, 128))
      .limit(10)
      .toArrow();
  const p99 = (millis) => millis.toSorted((a, b) => a - b)[Math.floor(millis.length * 0.99)];

  const tended = await db.createTable("tended", pointRows(0, 20_000, 256));
  await ask(server, "PUT", "api/v1/entries/bench.tended/policy", { enabled: false });
  await buildIndex(tended, "vector", lancedb.Index.ivfPq());
  for (let part = 1; part < 20; part++) await tended.add(pointRows(part * 20_000, 20_000, 256));
  await times(10_000, search);
  const idle = p99(await times(3000, search));

  // The next commit has the server compact the table and index its new rows.
  await ask(server, "PUT", "api/v1/entries/bench.tended/policy", { enabled: true });
  await tended.add(pointRows(0, 1, 256));
  await setTimeout(1500);
  const busy = [];
  while ((await tended.indexStats("vector_idx")).numUnindexedRows > 1) busy.push(...(await times(100, search)));
  console.log(
    `| p99 of a search, idle and while ${busy.length} ran beside maintenance | ${figure(idle)} | ${figure(p99(busy))} |`,
  );
}

async function start(folder, keep) {
  const first = await timed(() => startServer(`${folder}/server`));
  const table = await (await connect(first.answer)).createTable("t", pointRows(0, 100_000, 128));
  await buildIndex(table, "vector", lancedb.Index.ivfPq());
  await first.answer.stop();

  const { millis, answer: server } = await timed(() => startServer(`${folder}/server`));
  keep(server);
  await setTimeout(5000);
  const idle = memory(server, "VmRSS");
  const search = (call) => send(server, "POST", "v1/table/bench$t/query", { vector: [...points(call, 1, 128)], k: 10 });
  const searches = await times(10_000, search);
  const around = [100, 1000, 10_000].map((calls) => figure(median(searches.slice(calls - 50, calls))));
  printHeader("Start", "Figure");
  console.log(
    `| Ready with a new data dir, and with a used one | ${figure(first.millis / 1000)} s, ${figure(millis / 1000)} s |`,
  );
  console.log(`| Memory when idle | ${figure(idle)} MiB |`);
  console.log(`| The first indexed search | ${figure(searches[0])} ms |`);
  console.log(`| The same after 100, 1,000 and 10,000 | ${around.join(", ")} ms |\n`);
}

if (isWanted("start")) await withFolder(start);
await withServer(async (server, db) => {
  await send(server, "POST", "v1/namespace/bench/create", {});
  printHeader("Milliseconds", "A tenth, or idle", "All, or busy");
  for (const [name, run] of Object.entries({ maintenance: underMaintenance, ...GROWTH })) {
    if (isWanted(name)) await run(server, db);
  }
});
