// Random rows from two million strings of 1,000 characters: Monodon's engine against Parquet files that DuckDB reads.
import { printHeader, withFolder } from "./compare.mjs";
import { passageRows, scattered } from "./data.mjs";
import { compareCalls, javaSide, onAll, save } from "./sides.mjs";

const ROWS = 2_000_000;
const FILE_ROWS = 500_000;
const BATCH_ROWS = 10_000;

await withFolder(async (folder, keep) => {
  const monodon = keep(javaSide("Monodon", [`${folder}/monodon`]));
  const peers = {
    "default settings": keep(javaSide("Parquet", [`${folder}/default`, "FORMAT parquet"])),
    "small groups, uncompressed": keep(
      javaSide("Parquet", [`${folder}/tuned`, "FORMAT parquet, ROW_GROUP_SIZE 2048, COMPRESSION uncompressed"]),
    ),
  };
  for (let first = 0; first < ROWS; first += FILE_ROWS) {
    const batch = (_, part) => passageRows(first + part * BATCH_ROWS, BATCH_ROWS, 1000);
    const file = save(`${folder}/rows.arrow`, Array.from({ length: FILE_ROWS / BATCH_ROWS }, batch));
    await onAll({ monodon, ...peers }, { do: first ? "append" : "create", table: "t", file });
  }
  printHeader("Work", "Monodon", "Parquet", "Ratio");
  for (const [name, parquet] of Object.entries(peers)) {
    for (const count of [20, 50]) {
      await compareCalls({
        name: `take ${count}, ${name}`,
        sides: { monodon, parquet },
        repeatable: true,
        make: (call) => ({ do: "read", table: "t", columns: ["id", "text"], offsets: scattered(call, count, ROWS) }),
      });
    }
  }
});
