import { Alert, Box, SegmentedControl } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { useState } from "react";
import { search } from "../api/client";
import type { SearchBody } from "../api/types";
import { plural } from "../format";
import { useRoute } from "../route";
import { RowGrid } from "../rows/RowGrid";
import { curl } from "../table/snippets";
import { isVector, type Table } from "../table/table";
import { Snippet } from "../ui/bits";
import { Card } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { SearchForm } from "./SearchForm";

export function Playground({ table }: { table: Table }) {
  const { like } = useRoute();
  return <Searches key={like} table={table} like={like} />;
}

function Searches({ table, like }: { table: Table; like?: string }) {
  const { entry, branch } = table;
  const column = table.columns.find(isVector)?.name;
  // Each submission has a key of its own, so that the same search can be timed again.
  const [asked, setAsked] = useState<{ key: number; request: () => SearchBody } | undefined>(() =>
    like ? { key: performance.now(), request: () => ({ vector: { like, column } }) } : undefined,
  );
  const [view, setView] = useState("Rows");
  const result = useQuery({
    queryKey: ["search", asked?.key],
    async queryFn({ signal }) {
      const body = { ...asked?.request(), branch };
      return { body, page: await search(entry.id, body, signal) };
    },
    enabled: asked !== undefined,
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <>
      <SearchForm
        table={table}
        like={like}
        busy={result.isFetching}
        search={(request) => setAsked({ key: performance.now(), request })}
      />
      {!asked && (
        <Empty title="Search this table" icon={<Search />}>
          Each result comes with its time, its plan and the request that gives it.
        </Empty>
      )}
      {result.error && <Alert color="red">{result.error.message}</Alert>}
      {asked && !result.error && (
        <Loaded query={result}>
          {({ body, page }) => (
            <Card
              title={`${plural(page.rows.length, "row")} in ${page.elapsed_ms.toFixed(1)} ms`}
              actions={
                <SegmentedControl
                  aria-label="Show"
                  size="xs"
                  data={["Rows", "Plan", "Request"]}
                  value={view}
                  onChange={setView}
                />
              }
            >
              {view === "Rows" ? (
                <RowGrid table={table} rows={page} empty={<Empty title="No row matches" icon={<SearchX />} />} />
              ) : (
                <Box px="md" pb="md">
                  <Snippet>{view === "Plan" ? page.plan : curl(entry.id, body)}</Snippet>
                </Box>
              )}
            </Card>
          )}
        </Loaded>
      )}
    </>
  );
}
