import { Badge, Button, Group, TextInput } from "@mantine/core";
import { GitBranch, History as HistoryIcon, Tag } from "lucide-react";
import { about, api } from "../api/client";
import { usePages } from "../api/hooks";
import { holds, isRestricted } from "../api/privileges";
import { createRef, deleteRef, restore } from "../api/protocols";
import { count, words } from "../format";
import { href } from "../route";
import { Time } from "../ui/bits";
import { Dialog, IN_ROW } from "../ui/Dialog";
import { Card } from "../ui/layout";
import { List, PagedList } from "../ui/List";
import { Empty } from "../ui/states";
import { HistoryChart, REF_COLORS, type TypedRef } from "./HistoryChart";
import { Consumers } from "./HistoryConsumers";
import { Compare, nameOf } from "./HistoryDiff";
import { Merge } from "./HistoryMerge";
import { versionLabel, type Table } from "./table";

export function History({ table }: { table: Table }) {
  const { entry, branch, isLance } = table;
  const versions = usePages(["table", entry.id, branch, "history"], (after) =>
    api.GET("/api/v1/tables/{id}/history", about(entry.id, { branch, after, limit: 50 })),
  );
  const refs: TypedRef[] = [
    ...table.tags.map((ref) => ({ ...ref, type: "tag" as const })),
    ...table.branches.map((ref) => ({ ...ref, type: "branch" as const })),
  ];
  // Each Lance branch numbers its own versions.
  const refsAt = (version: string) =>
    refs.filter((ref) => ref.version === version && (!isLance || ref.branch === branch));
  // The oldest that is listed is compared with the empty table.
  const previousOf = (version: string) =>
    versions.data?.[versions.data.findIndex((each) => each.version === version) + 1]?.version ?? "0";
  return (
    <>
      {versions.data && versions.data.length > 1 && !isRestricted(entry) && (
        <Card title="Rows by version">
          <HistoryChart table={table} versions={versions.data.toReversed()} refsAt={refsAt} />
        </Card>
      )}
      {refs.length > 0 && <Refs table={table} refs={refs} />}
      <Consumers table={table} />
      <Card title="Versions">
        <PagedList
          pages={versions}
          identify={({ version }) => version}
          empty={<Empty title="No commits yet" icon={<HistoryIcon />} />}
          fields={[
            {
              title: isLance ? "Version" : "Snapshot",
              show: ({ version }) => (
                <Group gap={6}>
                  <span className="mono">{version}</span>
                  {refsAt(version).map((ref) => (
                    <RefBadge key={ref.type + ref.name} of={ref} />
                  ))}
                </Group>
              ),
            },
            { title: "Operation", show: ({ operation }) => operation && words(operation) },
            { title: "Committed", show: ({ committed }) => <Time at={committed} /> },
            { title: "Rows", right: true, show: ({ rows }) => count(rows) },
            { title: isLance ? "Fragments" : "Data files", right: true, show: ({ fragments }) => count(fragments) },
            {
              title: "",
              right: true,
              show: ({ version }) => <Actions table={table} version={version} previous={previousOf(version)} />,
            },
          ]}
        />
      </Card>
    </>
  );
}

function RefBadge({ of: { type, name } }: { of: TypedRef }) {
  const Icon = type === "tag" ? Tag : GitBranch;
  return (
    <Badge color={REF_COLORS[type]} leftSection={<Icon role="img" aria-label={type} style={{ width: 12 }} />}>
      {name}
    </Badge>
  );
}

function Refs({ table, refs }: { table: Table; refs: TypedRef[] }) {
  return (
    <Card title="Tags and branches">
      <List
        items={refs}
        identify={(ref) => ref.type + ref.name}
        fields={[
          { title: "Name", show: (ref) => <RefBadge of={ref} /> },
          {
            title: "Version",
            show: ({ type, version, branch }) =>
              table.isLance ? (
                `${type === "tag" ? "At" : "Began at"} v${version} of ${branch ?? "main"}`
              ) : (
                <span className="mono">{version}</span>
              ),
          },
          {
            title: "",
            right: true,
            show: ({ type, name }) => (
              <Group gap={0} justify="flex-end" wrap="nowrap">
                <Compare
                  table={table}
                  label="Compare"
                  from={type === "tag" ? name : "main"}
                  to={type === "tag" ? (table.branch ?? "main") : name}
                />
                {table.writable && type === "branch" && name !== "main" && <Merge table={table} branch={name} />}
              </Group>
            ),
          },
          table.writable && {
            title: "",
            right: true,
            show: (ref) =>
              !(ref.type === "branch" && ref.name === table.branch) && (
                <Dialog
                  label="Delete"
                  title={`Delete the ${ref.type} ${ref.name}`}
                  look={IN_ROW}
                  confirm="Delete"
                  danger
                  submit={() => deleteRef(table.entry, ref.type, ref)}
                >
                  {ref.type === "tag"
                    ? "Cleanup may then remove its version."
                    : "The commits that only this branch has are lost."}
                </Dialog>
              ),
          },
        ]}
      />
    </Card>
  );
}

function Actions({ table, version, previous }: { table: Table; version: string; previous: string }) {
  const { entry, branch, version: head = "" } = table;
  const label = versionLabel(table, version);
  return (
    <Group gap={0} justify="flex-end" wrap="nowrap">
      {holds(entry, "read") && (
        <Button {...IN_ROW} component="a" href={href({ entry: entry.id, branch, tab: "rows", version })}>
          Rows
        </Button>
      )}
      <Compare table={table} label="Changes" from={nameOf(table, previous)} to={nameOf(table, version)} />
      {table.writable && (
        <>
          {(["tag", "branch"] as const).map((type) => (
            <Dialog
              key={type}
              label={words(type)}
              title={`New ${type} at ${label}`}
              look={IN_ROW}
              confirm="Create"
              submit={(fields) => createRef(entry, type, fields.text("name"), version, branch)}
            >
              <TextInput
                name="name"
                label="Name"
                description="Cleanup keeps the version for as long as this names it."
                required
                data-autofocus
              />
            </Dialog>
          ))}
          <Dialog
            label="Restore"
            title={`Restore ${label}`}
            look={{ ...IN_ROW, style: { visibility: version === head ? "hidden" : undefined } }}
            confirm="Restore"
            done={`Restored ${label}`}
            submit={() => restore(entry, head, version, branch)}
          >
            {table.isLance
              ? "A new version gets this one's rows and schema. The versions between stay in the history."
              : `The branch ${branch ?? "main"} is rolled back to this snapshot. Later snapshots leave its history, so tag the newest first to keep it.`}
          </Dialog>
        </>
      )}
    </Group>
  );
}
