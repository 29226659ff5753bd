import { Alert, Box, SegmentedControl } from "@mantine/core";
import { useState } from "react";
import type { SqlResult } from "../api/types";
import { count, plural } from "../format";
import { RowGrid } from "../rows/RowGrid";
import { Snippet } from "../ui/bits";
import { Card } from "../ui/layout";
import { Empty } from "../ui/states";
import { Chart } from "./Chart";
import { beginsAsQuery } from "./dialect";
import { DownloadResult } from "./DownloadResult";

export function Result({ statement, result }: { statement: string; result: SqlResult }) {
  const [view, setView] = useState("Rows");
  const { rows, truncated, changed_rows: changed } = result;
  const time = `in ${count(Math.round(result.elapsed_ms))} ms`;
  // Only a query is offered for download, which runs it again.
  if (changed !== undefined || !beginsAsQuery(statement)) {
    return (
      <Alert color="teal" role="status">
        {changed === undefined || rows.length === 0 ? "Done" : `Changed ${plural(changed, "row")}`} {time}.
      </Alert>
    );
  }
  const plan = rows.filter((row) => row.explain_key).map((row) => `${row.explain_key}\n${row.explain_value}`);
  return (
    <Card
      title={`${truncated ? "The first " : ""}${plural(rows.length, "row")} ${time}`}
      note={<span role="status">{truncated && "The result has more rows. Download it to get them all."}</span>}
      actions={
        <>
          <SegmentedControl aria-label="Show" size="xs" data={["Rows", "Chart"]} value={view} onChange={setView} />
          <DownloadResult query={statement} />
        </>
      }
    >
      {view === "Chart" ? (
        <Chart result={result} />
      ) : plan.length > 0 ? (
        <Box px="md" pb="md">
          <Snippet>{plan.join("\n\n")}</Snippet>
        </Box>
      ) : (
        <RowGrid rows={result} empty={<Empty title="No rows" />} />
      )}
    </Card>
  );
}
