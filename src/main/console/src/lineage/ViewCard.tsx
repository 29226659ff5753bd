import { Box, Button, Switch } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { about, api, ApiError, data } from "../api/client";
import { useAction, usePages } from "../api/hooks";
import { reloadAfter } from "../pages/JobsPage";
import type { Table } from "../table/table";
import { Snippet, Time } from "../ui/bits";
import { Card, Note } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Loaded } from "../ui/states";
import { ChangeQuery } from "./derive";

/** The definition of a materialized view, and nothing for any other table. */
export function ViewCard({ table }: { table: Table }) {
  const { id, privileges } = table.entry;
  const view = useQuery({
    queryKey: ["table", id, "view"],
    queryFn: () => data(api.GET("/api/v1/materialized-views/{id}", about(id))),
  });

  const refresh = useAction(async () => {
    const job = await data(api.POST("/api/v1/materialized-views/{id}/refresh", { ...about(id), body: {} }));
    // If the job cannot be followed, the list of jobs still shows how it ended.
    reloadAfter(job, id).catch(() => undefined);
  });
  const follow = useAction((auto_refresh: boolean) =>
    api.PUT("/api/v1/materialized-views/{id}/settings", { ...about(id), body: { auto_refresh } }),
  );
  if (view.isPending || (view.error instanceof ApiError && [400, 404].includes(view.error.status))) return null;
  return (
    <Loaded query={view}>
      {({ query, owner, sources, incremental, auto_refresh, refreshed }) => (
        <Card
          title="Materialized view"
          note={
            <>
              Reads its {sources.length > 1 ? "sources" : "source"} as {owner}.{" "}
              {!incremental && "Each refresh runs the whole query. "}
              {refreshed ? (
                <>
                  Refreshed <Time at={refreshed.created} />.
                </>
              ) : (
                "Not refreshed yet."
              )}
            </>
          }
          actions={
            <>
              <Switch
                label={sources.length > 1 ? "Follow the sources" : "Follow the source"}
                checked={auto_refresh}
                disabled={!privileges.includes("manage")}
                onChange={(event) => follow.mutate(event.target.checked)}
              />
              {query !== undefined && privileges.includes("manage") && <ChangeQuery id={id} query={query} />}
              {table.writable && (
                <Button
                  variant="default"
                  size="xs"
                  leftSection={<RefreshCw />}
                  loading={refresh.isPending}
                  onClick={() => refresh.mutate()}
                >
                  Refresh
                </Button>
              )}
            </>
          }
        >
          <Box px="md" pb="md">
            {query === undefined ? (
              <Note>The query is shown to those who may read its sources or manage the view.</Note>
            ) : (
              <Snippet>{query}</Snippet>
            )}
          </Box>
        </Card>
      )}
    </Loaded>
  );
}

export function RowErrors({ id }: { id: string }) {
  const errors = usePages(["table", id, "errors"], (after) =>
    api.GET("/api/v1/tables/{id}/errors", about(id, { after, limit: 25 })),
  );
  if (!errors.error && !errors.data?.length) return null;
  return (
    <Card title="Rows that could not be computed">
      <PagedList
        pages={errors}
        fields={[
          { title: "Column", show: ({ column }) => column || "The filter" },
          { title: "Place", show: (error) => `Fragment ${error.fragment_id}, row ${error.row_offset}` },
          { title: "Error", show: ({ message }) => message },
          { title: "When", show: ({ created }) => <Time at={created} /> },
        ]}
      />
    </Card>
  );
}
