import { Badge, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { Gauge } from "lucide-react";
import { api } from "../api/client";
import { usePages } from "../api/hooks";
import { partsOf, ROOT } from "../api/names";
import { lance } from "../api/protocols";
import type { LoggedQuery } from "../api/types";
import { bytes, count, words } from "../format";
import { EntryLink, Time } from "../ui/bits";
import { Dialog, IN_ROW } from "../ui/Dialog";
import { instant, useFilters } from "../ui/filters";
import { Card, PageHeading } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";

const ORDERS = [
  { value: "", label: "Costliest: most time in all" },
  { value: "slowest", label: "Slowest: longest run" },
  { value: "largest", label: "Largest: most bytes" },
  { value: "latest", label: "Latest" },
];

const duration = (ms: number) =>
  ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${count(Number((ms / 1000).toFixed(1)))} s`;

export function QueriesPage() {
  return (
    <>
      <PageHeading title="Query log" note="Who ran what on which table, and the indexes that would help." />
      <Queries within={ROOT} />
    </>
  );
}

export function Queries({ within }: { within: string }) {
  const { values, field } = useFilters();
  const order = (values.order ?? "costliest") as "costliest" | "slowest" | "largest" | "latest";
  const query = { within, order, caller: values.caller, since: instant(values.since) };
  const queries = usePages(["queries", query], () => api.GET("/api/v1/queries", { params: { query } }));
  return (
    <Card
      title="Queries"
      note="The first 100. Those that differ only in their values are added up, and no value is kept."
    >
      <Group px="md" pb="sm" gap="xs">
        <NativeSelect label="Order" data={ORDERS} {...field("order")} />
        <TextInput label="Caller" placeholder="service:etl" {...field("caller")} />
        <TextInput label="Since" type="datetime-local" {...field("since")} miw={190} />
      </Group>
      <PagedList
        pages={queries}
        identify={({ caller, api, tables, text, outcome, last }) =>
          JSON.stringify([caller, api, tables, text, outcome, last])
        }
        empty={<Empty title="No query matches" icon={<Gauge />} />}
        fields={[
          { title: "Query", show: (query) => <Shape query={query} /> },
          { title: "Caller", show: (query) => query.caller },
          { title: "Runs", right: true, show: (query) => count(query.count) },
          { title: "In all", right: true, show: (query) => <span className="value">{duration(query.total_ms)}</span> },
          { title: "Longest", right: true, show: (query) => <span className="value">{duration(query.max_ms)}</span> },
          { title: "Rows", right: true, show: (query) => count(query.rows) },
          { title: "Bytes", right: true, show: (query) => <span className="value">{bytes(query.bytes)}</span> },
          { title: "Last", show: (query) => <Time at={query.last} /> },
        ]}
      />
    </Card>
  );
}

function Shape({ query }: { query: LoggedQuery }) {
  return (
    <Stack gap={4} miw={260}>
      <Text className="mono" size="xs" style={{ overflowWrap: "anywhere" }}>
        {query.text || "Its text was not kept"}
      </Text>
      <Group gap="xs">
        <Badge color="gray">{query.api === "sql" ? "SQL" : words(query.kind)}</Badge>
        {query.outcome !== "ok" && <Badge color="red">{words(query.outcome)}</Badge>}
        {query.tables.map((table) => (
          <EntryLink key={table} id={table} />
        ))}
        {query.suggested_indexes.map(({ table, ...body }) => (
          <Dialog
            key={JSON.stringify([table, body])}
            label={`Build ${body.index_type} on ${body.column}`}
            look={{ ...IN_ROW, variant: "light" }}
            confirm="Build"
            done="The index is being built"
            submit={() => api.POST("/v1/table/{id}/create_index", { ...lance(partsOf(table)), body })}
          >
            No index of {table} serves this query. One takes storage and upkeep, and helps a filter most if that keeps
            few rows.
          </Dialog>
        ))}
      </Group>
    </Stack>
  );
}
