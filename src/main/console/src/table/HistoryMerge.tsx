import { Alert, Button, Group, Modal, NativeSelect, Stack, Text, Textarea } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { about, api, data } from "../api/client";
import { reload } from "../api/hooks";
import type { MergeResult } from "../api/types";
import { count } from "../format";
import { IN_ROW } from "../ui/Dialog";
import { List } from "../ui/List";
import { Counts } from "./HistoryDiff";
import type { Table } from "./table";

const POLL_MS = 300;

const OUTCOMES: Record<MergeResult["status"], [color: string, text: string]> = {
  merged: ["teal", "Merged."],
  ready: ["teal", "Ready to merge."],
  up_to_date: ["gray", "Main has all that the branch has changed."],
  refused: ["red", "The branch cannot be merged."],
  conflicts: ["red", "Main and the branch have changed the same rows. Choose which side wins."],
  checks_failed: ["red", "The merged table fails a check."],
};

export function Merge({ table, branch }: { table: Table; branch: string }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button {...IN_ROW} onClick={open}>
        Merge
      </Button>
      <Modal opened={opened} onClose={close} title={`Merge ${branch} into main`} size="xl">
        <MergeForm id={table.entry.id} branch={branch} />
      </Modal>
    </>
  );
}

function MergeForm({ id, branch }: { id: string; branch: string }) {
  const [winner, setWinner] = useState<"" | "main" | "branch">("");
  const [checks, setChecks] = useState("");
  const start = useMutation({
    mutationFn: (dry_run: boolean) =>
      data(
        api.POST("/api/v1/tables/{id}/merge", {
          ...about(id),
          body: {
            from_branch: branch,
            on_conflict: winner || undefined,
            checks: checks.split(/\n\s*\n/).filter((check) => check.trim()),
            dry_run,
          },
        }),
      ),
  });
  const job = useQuery({
    queryKey: ["merge", start.data?.id],
    async queryFn() {
      const now = await data(api.GET("/api/v1/jobs/{job}", { params: { path: { job: start.data?.id ?? "" } } }));
      if (now.ended) void reload(["table", id]);
      return now;
    },
    enabled: start.isSuccess,
    refetchInterval: ({ state }) => !state.data?.ended && !state.error && POLL_MS,
  });
  const busy = start.isPending || (start.isSuccess && !job.data?.ended && !job.error);
  const result = job.data?.ended ? (job.data.result as MergeResult | undefined) : undefined;
  const error = start.error ?? job.error ?? (job.data?.ended && !result ? job.data.error : undefined);
  return (
    <Stack gap="sm" fz="sm">
      <NativeSelect
        label="A row that both have changed"
        value={winner}
        onChange={(event) => setWinner(event.currentTarget.value as typeof winner)}
        data={[
          { value: "", label: "Fails the merge" },
          { value: "main", label: "Stays as it is on main" },
          { value: "branch", label: "Becomes as it is on the branch" },
        ]}
      />
      <Textarea
        label="Checks"
        description="Queries that must give no row of the merged table, with an empty line between them."
        classNames={{ input: "mono" }}
        autosize
        minRows={2}
        value={checks}
        onChange={(event) => setChecks(event.currentTarget.value)}
      />
      {error && <Alert color="red">{error.message}</Alert>}
      {result && <Outcome result={result} />}
      <Group justify="flex-end" gap="xs">
        <Button variant="default" disabled={busy} loading={busy && start.variables} onClick={() => start.mutate(true)}>
          Dry run
        </Button>
        <Button disabled={busy} loading={busy && !start.variables} onClick={() => start.mutate(false)}>
          Merge
        </Button>
      </Group>
    </Stack>
  );
}

function Outcome({ result }: { result: MergeResult }) {
  const [color, text] = OUTCOMES[result.status];
  const notes = [
    ...result.refusals.map(({ message }) => message),
    ...result.failed_checks.map(({ check, message }) => `Check ${check} ${message}`),
    ...result.added_columns.map((column) => `Adds the column ${column}`),
    ...(result.conflict_count > 0 ? [`Rows that both have changed: ${count(result.conflict_count)}`] : []),
  ];
  return (
    <>
      <Alert color={color} title={text}>
        {notes.map((note) => (
          <Text key={note} size="sm">
            {note}
          </Text>
        ))}
      </Alert>
      <Counts counts={result.counts} />
      <List
        items={result.conflicts}
        fields={[
          { title: "On main", show: ({ main }) => main },
          { title: "On the branch", show: ({ branch }) => branch },
          { title: "Row", show: ({ row }) => <span className="value mono">{JSON.stringify(row)}</span> },
        ]}
      />
    </>
  );
}
