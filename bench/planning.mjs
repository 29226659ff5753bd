// Scans that a server plans for Iceberg's Java client, on S3: Monodon against Iceberg's reference server.
import { s3, startIceberg, withCatalogs } from "./catalogs.mjs";
import { printHeader } from "./compare.mjs";
import { send } from "./server.mjs";
import { compareCalls, onAll } from "./sides.mjs";

const FILES_A_DAY = 100;

await withCatalogs(s3, async (servers, storage, _, keep) => {
  async function client(server) {
    await send(server, "POST", "v1/namespaces", { namespace: ["plans"] });
    const properties = { uri: server.url, "header.x-api-key": server.key, "scan-planning-mode": "server" };
    const { ask, stop } = startIceberg("IcebergPlanner", { ...storage, warehouse: "", ...properties });
    return keep({ run: (calls) => ask({ calls }), stop });
  }
  const sides = { monodon: await client(servers[0]), reference: await client(servers[1]) };
  const plan = (table, days, before, calls) =>
    compareCalls({
      name: `plan ${(before * FILES_A_DAY).toLocaleString("en")} of ${(days * FILES_A_DAY).toLocaleString("en")} files`,
      sides,
      calls,
      repeatable: true,
      make: () => ({ table, before }),
    });
  printHeader("Work", "Monodon", "Iceberg's reference", "Ratio");
  await onAll(sides, { table: "small", days: 2 }, { table: "large", days: 200 });
  await plan("small", 2, 2, 10);
  await plan("large", 200, 1, 10);
  await plan("large", 200, 200, 1);
});
