import { Badge, Button, NumberInput, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { about, api, data } from "../api/client";
import { findCaller, ME, useAction } from "../api/hooks";
import type { Entry, Usage } from "../api/types";
import { bytes, count, fromNow, plural } from "../format";
import { EntryLink, Share } from "../ui/bits";
import { Dialog } from "../ui/Dialog";
import { Card, Columns } from "../ui/layout";
import { Facts, List } from "../ui/List";
import { Empty, Loaded } from "../ui/states";
import { Queries } from "./Queries";

const USAGE = "/api/v1/entries/{id}/usage";
const GIB = 1024 ** 3;

const HOLDERS: Record<keyof Usage["held_by"], string> = {
  tags: "Tags",
  branches: "Branches",
  clones: "Clones",
  history: "History",
  dropped_tables: "Dropped tables",
  other: "Uploads and unused files",
};

export function UsageTab({ entry }: { entry: Entry }) {
  const usage = useQuery({
    queryKey: ["usage", entry.id],
    queryFn: () => data(api.GET(USAGE, about(entry.id))),
    refetchInterval: ({ state }) => (state.data?.stale_tables ? 5000 : false),
  });
  const isNamespace = entry.kind === "namespace";
  return (
    <>
      <Loaded query={usage}>
        {(found) => (
          <Columns>
            <Storage entry={entry} usage={found} />
            {(isNamespace || found.quotas.length > 0) && <Quotas entry={entry} usage={found} />}
            {found.largest.length > 0 && <Largest usage={found} />}
          </Columns>
        )}
      </Loaded>
      <Queries within={entry.id} />
    </>
  );
}

function Storage({ entry, usage }: { entry: Entry; usage: Usage }) {
  const recount = useAction(() => api.GET(USAGE, about(entry.id, { fresh: true })));
  const holders = Object.entries(HOLDERS).map(([key, name]) => ({
    name,
    size: usage.held_by[key as keyof typeof HOLDERS],
  }));
  const parts = [{ name: "Live", size: usage.live_bytes }, ...holders.filter(({ size }) => size > 0)];
  const note = [
    usage.counted && `Counted ${fromNow(usage.counted)}.`,
    usage.stale_tables > 0 && `${plural(usage.stale_tables, "table")} still to be counted anew.`,
  ];
  const button = (
    <Button
      variant="default"
      size="xs"
      leftSection={<RefreshCw />}
      loading={recount.isPending}
      onClick={() => recount.mutate()}
    >
      Count anew
    </Button>
  );
  return (
    <Card title="Storage" note={note.filter(Boolean).join(" ")} actions={button}>
      <Facts
        facts={[
          ["Tables", entry.kind === "namespace" ? count(usage.tables) : undefined],
          ["Rows", count(usage.rows)],
          ["Stored", `${bytes(usage.stored_bytes)} in ${plural(usage.stored_files, "file")}`],
        ]}
      />
      <List
        items={parts}
        fields={[
          { title: "Held by", show: ({ name }) => name },
          { title: "Size", right: true, show: ({ size }) => bytes(size) },
          {
            title: "Share",
            show: ({ name, size }) => <Share share={Math.min(1, size / (usage.stored_bytes || 1))} label={name} />,
          },
        ]}
      />
    </Card>
  );
}

function Quotas({ entry, usage }: { entry: Entry; usage: Usage }) {
  const me = useQuery({ queryKey: ME, queryFn: findCaller, staleTime: Infinity }).data;
  const own = usage.quotas.find(({ on }) => on === entry.id);
  const edit = me?.administrator && entry.kind === "namespace" && (
    <Dialog
      label="Set quota"
      confirm="Save"
      submit={(fields) => {
        const gib = fields.number("bytes");
        const body = {
          max_bytes: gib === undefined ? undefined : Math.round(gib * GIB),
          max_tables: fields.number("tables"),
        };
        return api.PUT("/api/v1/entries/{id}/quota", { ...about(entry.id), body });
      }}
    >
      An empty field has no limit. Old versions and dropped tables count until their files are deleted.
      <NumberInput
        name="bytes"
        label="Stored GiB"
        min={0}
        defaultValue={own?.max_bytes === undefined ? "" : own.max_bytes / GIB}
      />
      <NumberInput name="tables" label="Tables and views" min={0} allowDecimal={false} defaultValue={own?.max_tables} />
    </Dialog>
  );
  const bound = (on: string, most: number | undefined, used: number, show: (value: number) => string) => {
    if (most === undefined) return "No limit";
    if (on !== entry.id) return show(most);
    return (
      <>
        <Text size="sm">{show(most)}</Text>
        <Share share={most ? used / most : 1} label="Used" color={used >= most ? "red" : undefined} />
      </>
    );
  };
  return (
    <Card title="Quotas" note="Past one, nothing can be added. Deleting always works." actions={edit}>
      <List
        items={usage.quotas}
        empty={<Empty title="No quota holds here" />}
        fields={[
          {
            title: "Set on",
            show: ({ on }) => (on === entry.id ? "This namespace" : <EntryLink id={on} tab="usage" />),
          },
          { title: "Stored", show: ({ on, max_bytes }) => bound(on, max_bytes, usage.stored_bytes, bytes) },
          { title: "Tables", show: ({ on, max_tables }) => bound(on, max_tables, usage.tables, count) },
        ]}
      />
    </Card>
  );
}

function Largest({ usage }: { usage: Usage }) {
  return (
    <Card title="Largest tables">
      <List
        items={usage.largest}
        fields={[
          {
            title: "Table",
            show: ({ id, dropped }) =>
              dropped ? (
                <>
                  {id} <Badge color="gray">Dropped or staged</Badge>
                </>
              ) : (
                <EntryLink id={id} tab="usage" />
              ),
          },
          { title: "Stored", right: true, show: (table) => bytes(table.stored_bytes) },
          { title: "Live", right: true, show: (table) => bytes(table.live_bytes) },
        ]}
      />
    </Card>
  );
}
