// What the other suites leave out of the SDK, on a small and a large table: blobs, update and delete.
import * as lancedb from "@lancedb/lancedb";
import * as arrow from "apache-arrow";
import { compare, isWanted, warmUp, withSides } from "./compare.mjs";
import { pointRows, random } from "./data.mjs";

function changes(rows) {
  const some = (call) => `id % ${rows / 10} = ${call}`;
  const prepare = (db, name) => db.createTable(name, pointRows(0, rows, 32));
  const of = `of ${rows.toLocaleString("en")}`;
  return [
    {
      name: `update 10 rows ${of}`,
      prepare,
      work: (table, call) => table.update({ where: some(call), valuesSql: { key: "key + 1" } }),
      answer: (result) => result.rowsUpdated,
    },
    {
      name: `delete 10 rows ${of}`,
      prepare,
      work: (table, call) => table.delete(some(call)),
      answer: (result) => result.numDeletedRows,
    },
    {
      name: `update a tenth ${of}`,
      prepare,
      calls: 1,
      work: (table, call) => table.update({ where: `id % 10 = ${call % 10}`, valuesSql: { key: "key + 1" } }),
      answer: (result) => result.rowsUpdated,
    },
  ];
}

function blobs(count, bytes) {
  const schema = new arrow.Schema([new arrow.Field("id", new arrow.Int32()), lancedb.blob("media")]);
  const next = random(bytes);
  const media = () => Buffer.from(new Uint32Array(bytes / 4).map(() => next() * 2 ** 32).buffer);
  const data = Array.from({ length: count }, (_, id) => ({ id, media: media() }));
  const prepare = (db, name) => db.createTable(name, data, { schema });
  const size = `${count} blobs of ${bytes >> 10} KiB`;
  return [
    { name: `append ${size}`, prepare, calls: 1, work: (table) => table.add(data), answer: () => true },
    {
      name: `fetch ${size}`,
      prepare,
      calls: 2,
      work: (table) => table.fetchBlobs("media", Array.from(data.keys(), BigInt)),
      answer: (found) => found.map((blob) => blob.readUInt32LE(bytes - 4)),
    },
  ];
}

const cases = [...changes(10_000), ...changes(1_000_000), ...blobs(100, 16 << 10), ...blobs(8, 8 << 20)];

await withSides(
  (db) => db,
  async ({ monodon, embedded }) => {
    for (const [number, { prepare, ...each }] of cases.filter(({ name }) => isWanted(name)).entries()) {
      const pair = async (name) => ({ monodon: await prepare(monodon, name), embedded: await prepare(embedded, name) });
      await warmUp(await pair(`warm_up_${number}`), each.work);
      await compare({ calls: 10, ...each, sides: await pair(`t${number}`) });
    }
  },
);
