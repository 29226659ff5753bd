import { Alert, Box, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ArrowRight, Workflow } from "lucide-react";
import { about, api, data } from "../api/client";
import { usePages } from "../api/hooks";
import type { Kind, Link } from "../api/types";
import { words } from "../format";
import { isActive, JobState, useJobs } from "../pages/JobsPage";
import type { Table } from "../table/table";
import { EntryLink, KindIcon, Time } from "../ui/bits";
import { Card, Note } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty, Loaded } from "../ui/states";
import { ExportToIceberg, NewView } from "./derive";
import { RowErrors, ViewCard } from "./ViewCard";

export function Lineage({ table }: { table: Table }) {
  const { id, kind, privileges } = table.entry;
  const lineage = useQuery({
    queryKey: ["table", id, "lineage"],
    queryFn: () => data(api.GET("/api/v1/entries/{id}/lineage", about(id))),
  });
  const last = useJobs(id).data?.find((job) => job.kind === "refresh_view" || job.kind === "export");
  const actions = privileges.includes("read") && (
    <>
      {last && isActive(last) && <JobState job={last} />}
      <NewView source={table} />
      {table.isLance && <ExportToIceberg table={table} />}
    </>
  );
  return (
    <>
      {last?.error && (
        <Alert color="red" title={`${words(last.kind)} failed`}>
          {last.error.message}
        </Alert>
      )}
      <Card title="Lineage" actions={actions}>
        <Loaded query={lineage}>
          {({ sources, derived }) =>
            sources.length + derived.length === 0 ? (
              <Empty title="Nothing is linked to this table" icon={<Workflow />}>
                A materialized view keeps a Lance table in step with it, and can cut and embed its text.
              </Empty>
            ) : (
              <Group justify="center" wrap="nowrap" p="xl" pt="md">
                <Neighbours links={sources} />
                {sources.length > 0 && <ArrowRight aria-label="gives" />}
                <Node id={id} kind={kind} note="This table" current />
                {derived.length > 0 && <ArrowRight aria-label="gives" />}
                <Neighbours links={derived} derived />
              </Group>
            )
          }
        </Loaded>
      </Card>
      {table.isLance && <ViewCard table={table} />}
      <Steps id={id} />
      {table.isLance && privileges.includes("read") && <RowErrors id={id} />}
    </>
  );
}

const MADE_BY = { refresh: "Materialized view", export: "Export", create: "Made by a query", write: "Written by SQL" };

function Neighbours({ links, derived }: { links: Link[]; derived?: boolean }) {
  const noteOf = (link: Link) => (derived ? MADE_BY[link.operation] : "Source");
  return (
    links.length > 0 && (
      <Stack gap="xs" miw={0}>
        {links.map((link) => (
          <Node key={link.id} id={link.id} kind={link.kind} note={noteOf(link)} />
        ))}
      </Stack>
    )
  );
}

function Node({ id, kind, note, current }: { id: string; kind: Kind; note: string; current?: boolean }) {
  return (
    <Group className="card" bg={current ? "var(--selected)" : "var(--canvas)"} px="md" py="xs" gap="sm" wrap="nowrap">
      <KindIcon kind={kind} />
      <Box miw={0}>
        <Text inherit fw={500} truncate>
          {current ? id : <EntryLink id={id} tab="lineage" />}
        </Text>
        <Note>{note}</Note>
      </Box>
    </Group>
  );
}

function Steps({ id }: { id: string }) {
  const steps = usePages(["table", id, "steps"], (after) =>
    api.GET("/api/v1/entries/{id}/lineage/steps", about(id, { after, limit: 25 })),
  );
  if (steps.data?.length === 0) return null;
  return (
    <Card title="Where each version came from">
      <PagedList
        pages={steps}
        fields={[
          { title: "Version", show: ({ version }) => <span className="mono">{version}</span> },
          { title: "Made by", show: ({ operation }) => words(operation) },
          {
            title: "Source",
            show: ({ source }) => (source ? <EntryLink id={source} /> : <Note>Dropped or hidden</Note>),
          },
          {
            title: "Source's version",
            show: (step) => (
              <span className="mono">{[step.source_version, step.source_branch].filter(Boolean).join(" of ")}</span>
            ),
          },
          { title: "Made", show: ({ created }) => <Time at={created} /> },
        ]}
      />
    </Card>
  );
}
