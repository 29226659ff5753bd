import { Badge, Button, Group, Modal, Stack, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { about, api, data } from "../api/client";
import { holds } from "../api/privileges";
import type { Diff } from "../api/types";
import { count, words } from "../format";
import { RowGrid } from "../rows/RowGrid";
import { Fields, IN_ROW } from "../ui/Dialog";
import { List } from "../ui/List";
import { Empty, Loaded } from "../ui/states";
import type { Table } from "./table";

const COLORS = { inserted: "teal", updated: "blue", deleted: "red" } as const;

/** A version of the branch that is shown, as a diff names it. Each Lance branch numbers its own. */
export function nameOf({ isLance, branch }: Table, version: string): string {
  return isLance && branch && version !== "0" ? `${branch}@${version}` : version;
}

interface Versions {
  from: string;
  to: string;
}

/** A button that shows what differs between two versions, which can then be changed. */
export function Compare({ table, label, ...first }: Versions & { table: Table; label: string }) {
  const [opened, { open, close }] = useDisclosure();
  if (!holds(table.entry, "read")) return null;
  return (
    <>
      <Button {...IN_ROW} onClick={open}>
        {label}
      </Button>
      <Modal opened={opened} onClose={close} title="Changes" size="80rem">
        <Comparison table={table} first={first} />
      </Modal>
    </>
  );
}

function Comparison({ table: { entry }, first }: { table: Table; first: Versions }) {
  const [versions, setVersions] = useState(first);
  const diff = useQuery({
    queryKey: ["table", entry.id, "diff", versions],
    queryFn: ({ signal }) => data(api.POST("/api/v1/tables/{id}/diff", { ...about(entry.id), body: versions, signal })),
  });
  return (
    <Stack gap="sm">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const fields = new Fields(new FormData(event.currentTarget));
          setVersions({ from: fields.text("from"), to: fields.text("to") });
        }}
      >
        <Group align="flex-end" gap="xs">
          <TextInput
            name="from"
            label="From"
            description="A version, tag, release or branch"
            defaultValue={first.from}
            required
          />
          <TextInput name="to" label="To" defaultValue={first.to} required />
          <Button type="submit" variant="default">
            Compare
          </Button>
        </Group>
      </form>
      <Loaded query={diff}>{(found) => <Summary diff={found} />}</Loaded>
    </Stack>
  );
}

export function Counts({ counts }: Pick<Diff, "counts">) {
  return (
    <Group gap="xs">
      {(["inserted", "updated", "deleted"] as const).map((kind) => (
        <Badge key={kind} color={counts[kind] > 0 ? COLORS[kind] : "gray"}>
          {count(counts[kind])} {kind}
        </Badge>
      ))}
    </Group>
  );
}

function Summary({ diff }: { diff: Diff }) {
  const show = (column: Diff["schema_changes"][number]["before"]) =>
    column && `${column.name}: ${column.type}${column.nullable ? "" : ", not null"}`;
  return (
    <>
      <Counts counts={diff.counts} />
      <List
        items={diff.schema_changes}
        fields={[
          { title: "Column", show: ({ change }) => words(change) },
          { title: "Before", show: ({ before }) => show(before) },
          { title: "After", show: ({ after }) => show(after) },
        ]}
      />
      <RowGrid
        rows={{ columns: [...diff.columns.slice(-1), ...diff.columns.slice(0, -1)], rows: diff.samples }}
        empty={<Empty title="No row differs" />}
      />
    </>
  );
}
