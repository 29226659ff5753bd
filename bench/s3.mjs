// Monodon's engine against Lance 13 on an object store that answers after 20 ms. A cold call has no cache, and opens
// its table too. Warm calls go round a working set, and the others ask an open table for something new.
import { printHeader, withFolder } from "./compare.mjs";
import { pointRows, points, scattered } from "./data.mjs";
import { compareCalls, javaSide, lance13, onAll, save } from "./sides.mjs";
import { KEYS, delayed, startS3 } from "./storage.mjs";

const ROWS = 100_000;
const LENGTH = 128;
const WORKING_SET = 16;

await withFolder(async (folder, keep) => {
  const { url } = keep(await delayed(keep(await startS3(`${folder}/s3`)).url, 20));
  const environment = { ...KEYS, AWS_ENDPOINT: url };
  const options = Object.fromEntries(Object.entries(environment).map(([name, value]) => [name.toLowerCase(), value]));
  const sides = {
    monodon: keep(javaSide("Monodon", ["s3://tables/monodon"], environment)),
    lance13: lance13("s3://tables/lance13", { ...options, allow_http: "true" }),
  };
  const file = save(`${folder}/rows.arrow`, [pointRows(0, ROWS, LENGTH)]);
  await onAll(sides, { do: "create", table: "t", file }, { do: "index", table: "t", column: "vector", kind: "IVF_RQ" });
  const reads = {
    "take 20": (call) => ({ offsets: scattered(call, 20, ROWS) }),
    "search IVF_RQ": (call) => ({ vector: Array.from(points(ROWS + call, 1, LENGTH)), refine: 5 }),
  };
  printHeader("Work", "Monodon", "Lance 13", "Ratio");
  for (const [name, fields] of Object.entries(reads)) {
    for (const [state, different] of Object.entries({ cold: Infinity, "new rows": Infinity, warm: WORKING_SET })) {
      const make = (call) => ({
        do: "read",
        table: "t",
        columns: ["id", "vector"],
        cold: state === "cold",
        ...fields(call % different),
      });
      await compareCalls({ name: `${name}, ${state}`, sides, make, calls: 4, repeatable: true });
    }
  }
});
