// Iceberg REST: Monodon against Iceberg's reference server, on one PostgreSQL and the same storage.
import { local, s3, withCatalogs } from "./catalogs.mjs";
import { isWanted, printHeader } from "./compare.mjs";
import { compareLoad } from "./load.mjs";
import { ask, send } from "./server.mjs";

const TABLES = 1000;
/** More requests than either side answers in a second. */
const PLENTY = 10_000;
const fields = Array.from({ length: 10 }, (_, i) => ({ id: i + 1, name: `c${i}`, type: "string", required: false }));

const many = (count, make) => Array.from({ length: count }, (_, call) => make(call));
const tables = (namespace) => `v1/namespaces/${namespace}/tables`;
const create = (namespace, name) => ["POST", tables(namespace), { name, schema: { type: "struct", fields } }];

/** Appends a table's next snapshot, as an engine does. */
function commit(namespace, table, location, number) {
  const snapshot = {
    "snapshot-id": number,
    "sequence-number": number,
    "timestamp-ms": Date.now(),
    "manifest-list": `${location}/metadata/snap-${number}.avro`,
    "schema-id": 0,
    summary: { operation: "append", "added-data-files": "1", "added-records": "1000" },
  };
  const updates = [
    { action: "add-snapshot", snapshot },
    { action: "set-snapshot-ref", "ref-name": "main", type: "branch", "snapshot-id": number },
  ];
  return ["POST", `${tables(namespace)}/${table}`, { requirements: [], updates }];
}

const addNamespace = (side, name) => send(side, "POST", "v1/namespaces", { namespace: [name] });

/** Gives the locations of the new tables t0, t1 and so on. */
async function fill(side, namespace, count) {
  await addNamespace(side, namespace);
  const locations = [];
  for (let first = 0; first < count; first += 8) {
    const replies = many(Math.min(8, count - first), (i) => ask(side, ...create(namespace, `t${first + i}`)));
    locations.push(...(await Promise.all(replies)).map((reply) => reply.metadata.location));
  }
  return locations;
}

function load(snapshots, count) {
  const namespace = `load${snapshots}`;
  return {
    name: `load, ${snapshots} ${snapshots > 1 ? "snapshots" : "snapshot"}`,
    async requests(side, round) {
      for (const [table, location] of round === 0 ? (await fill(side, namespace, count)).entries() : []) {
        for (let number = 1; number <= snapshots; number++) {
          await send(side, ...commit(namespace, `t${table}`, location, number));
        }
      }
      return many(count, (table) => ["GET", `${tables(namespace)}/t${table}`]);
    },
    answer: async (side) => (await ask(side, "GET", `${tables(namespace)}/t0`)).metadata.snapshots.length,
  };
}

const cases = [
  load(1, 100),
  load(200, 2),
  {
    name: "list 1,000 tables",
    async requests(side, round) {
      if (round === 0) await fill(side, "list", TABLES);
      return [["GET", tables("list")]];
    },
    answer: async (side) => (await ask(side, "GET", tables("list"))).identifiers.map(({ name }) => name).sort(),
  },
  {
    name: "create",
    async requests(side, round, seconds) {
      await addNamespace(side, `create${round}`);
      return many(PLENTY * seconds, (table) => create(`create${round}`, `t${table}`));
    },
    answer: async (side) => (await ask(side, "GET", `${tables("create2")}/t1`)).metadata.schemas,
  },
  {
    name: "commit",
    async requests(side, round, seconds) {
      side.locations ??= await fill(side, "commit", TABLES);
      return many(PLENTY * seconds, (call) => {
        const table = call % TABLES;
        return commit("commit", `t${table}`, side.locations[table], round * 1000 + Math.floor(call / TABLES) + 1);
      });
    },
    answer: async (side) => (await ask(side, "GET", `${tables("commit")}/t1`)).metadata.schemas,
  },
];

printHeader("Requests a second", "Monodon", "Iceberg's reference", "Ratio");
for (const [place, storage] of Object.entries({ "local disk": local, S3: s3 })) {
  const wanted = cases
    .map((each) => ({ ...each, name: `${place}: ${each.name}` }))
    .filter(({ name }) => isWanted(name));
  if (wanted.length === 0) continue;
  await withCatalogs(storage, async (sides, _, folder) => {
    for (const each of wanted) await compareLoad({ ...each, sides, folder });
  });
}
