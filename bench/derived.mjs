// Times computed columns and materialized views through the SDK, on a million rows.
import * as arrow from "apache-arrow";
import { compare, withSides } from "./compare.mjs";

const ROWS = 1_000_000;

function rows(first, length) {
  const ids = Int32Array.from({ length }, (_, row) => first + row);
  const texts = Array.from(ids, (id) => `item ${(id * 7919) % 100_003} of lot ${id % 977}`);
  return new arrow.Table({ id: arrow.makeVector(ids), text: arrow.vectorFromArray(texts, new arrow.Utf8()) });
}

const data = rows(0, ROWS);
const definition = { select: ["id", ["loud", "upper(text)"]], where: "id % 10 <> 0" };

async function prepare(db) {
  const storageOptions = { newTableEnableStableRowIds: "true" };
  const source = await db.createTable("source", data, { storageOptions });
  return { db, source, view: await db.createMaterializedView("view", "source", definition) };
}

await withSides(prepare, async (sides) => {
  const time = (name, work) => compare({ name, sides, calls: 1, work, answer: (count) => count });
  await time("make a view", async ({ db }, call) =>
    (await db.createMaterializedView(`view${call}`, "source", definition)).table().countRows(),
  );
  await time("append 100 rows and refresh", async ({ source, view }, call) => {
    await source.add(rows(ROWS + 100 * call, 100));
    await view.refresh();
    return view.table().countRows();
  });
  await time("update 100 rows and refresh", async ({ source, view }, call) => {
    await source.update({ where: `id % 10000 = ${call + 1}`, values: { text: "changed" } });
    await view.refresh();
    return view.table().countRows("loud = 'CHANGED'");
  });
  await time("add and fill a computed column", async ({ source }, call) => {
    await source.addColumns({ computed: [{ name: "loud", valueSql: `upper(text) || '${call}'` }] });
    await (await source.refreshColumnAsync("loud")).wait();
    const filled = await source.countRows("loud IS NOT NULL");
    await source.dropColumns(["loud"]);
    return filled;
  });
});
