import { ActionIcon, Button } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { about, api, data, search } from "../api/client";
import type { Rows } from "../api/types";
import { Download } from "../files/Download";
import { count } from "../format";
import { href, useRoute } from "../route";
import { RowGrid } from "../rows/RowGrid";
import { Card } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { versionLabel, type Table } from "./table";

const LIMIT = 25;

export function Preview({ table }: { table: Table }) {
  const asked = useRoute().version;
  const version = asked ?? table.version;
  if (!version) {
    return (
      <Card>
        <Empty title="No rows">Nothing has been written to this table.</Empty>
      </Card>
    );
  }
  return <Page table={table} version={version} />;
}

function Page({ table, version }: { table: Table; version: string }) {
  const { entry, branch, isLance } = table;
  const [offset, setOffset] = useState(0);
  const page = useQuery({
    queryKey: ["rows", entry.uuid, branch, version, offset],
    queryFn: ({ signal }): Promise<Rows & { next_offset?: number }> =>
      isLance
        ? search(entry.id, { branch, version: Number(version), offset, limit: LIMIT }, signal)
        : data(api.GET("/api/v1/tables/{id}/preview", about(entry.id, { version, limit: 2 * LIMIT }))),
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
  const shown = page.data?.rows.length ?? 0;
  return (
    <Card
      title={shown ? `Rows ${count(offset + 1)} to ${count(offset + shown)}` : "Rows"}
      note={`As of ${versionLabel(table, version)}`}
      actions={
        <>
          {version !== table.version && (
            <Button component="a" href={href({ entry: entry.id, branch, tab: "rows" })} variant="light" size="xs">
              Show the newest
            </Button>
          )}
          {isLance && <Download table={table} version={version} />}
          {isLance && (
            <ActionIcon.Group>
              <ActionIcon
                variant="default"
                aria-label="Previous rows"
                disabled={offset === 0}
                onClick={() => setOffset(offset - LIMIT)}
              >
                <ChevronLeft />
              </ActionIcon>
              <ActionIcon
                variant="default"
                aria-label="Next rows"
                disabled={!page.data?.next_offset}
                onClick={() => setOffset(offset + LIMIT)}
              >
                <ChevronRight />
              </ActionIcon>
            </ActionIcon.Group>
          )}
        </>
      }
    >
      <Loaded query={page}>{(rows) => <RowGrid table={table} rows={rows} empty={<Empty title="No rows" />} />}</Loaded>
    </Card>
  );
}
