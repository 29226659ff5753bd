// Builds an index through the SDK, on a server or embedded.
import { setTimeout } from "node:timers/promises";

export async function buildIndex(table, column, config) {
  await table.createIndex(column, { config });
  // waitForIndex looks once a second, which would round the time up.
  while ((await table.indexStats(`${column}_idx`))?.numUnindexedRows !== 0) await setTimeout(20);
}
