// What the query log costs the quickest query: a server that keeps it against one that does not.
import * as arrow from "apache-arrow";
import { printHeader, withServer } from "./compare.mjs";
import { integers } from "./data.mjs";
import { compareLoad } from "./load.mjs";
import { send, startServer } from "./server.mjs";

const ROWS = 1000;
const lookup = (id) => ["POST", "v1/table/t/query", { k: 10, vector: {}, columns: ["id"], filter: `id = ${id}` }];

await withServer(async (server, _, folder, keep) => {
  const sides = [server, keep(await startServer(`${folder}/unlogged`, { MONODON_QUERY_LOG_RETENTION: "0" }))];
  const rows = arrow.tableToIPC(new arrow.Table({ id: integers(ROWS, (row) => row) }));
  for (const side of sides) await send(side, "POST", "v1/table/t/create", rows);
  printHeader("Requests a second", "With the log", "Without", "Ratio");
  await compareLoad({
    name: "filter of 1,000 rows",
    sides,
    folder,
    requests: () => Array.from({ length: ROWS }, (_, id) => lookup(id)),
    answer: (side) => send(side, ...lookup(7)),
  });
});
