import { Badge, Button, Drawer, SegmentedControl, Stack, Text } from "@mantine/core";
import { Activity } from "lucide-react";
import { useEffect, useState } from "react";
import { api, data } from "../api/client";
import { reload, useAction, usePages } from "../api/hooks";
import type { Job } from "../api/types";
import { words } from "../format";
import { EntryLink, Share, Snippet, Time } from "../ui/bits";
import { IN_ROW } from "../ui/Dialog";
import { Card, PageHeading } from "../ui/layout";
import { Facts, PagedList } from "../ui/List";
import { Empty } from "../ui/states";

const COLORS = { queued: "gray", running: "indigo", done: "teal", failed: "red", cancelled: "yellow" };

export const isActive = (job: Job) => job.state === "queued" || job.state === "running";

export function JobsPage() {
  const [state, setState] = useState("all");
  const states = ["all", ...Object.keys(COLORS)].map((value) => ({ value, label: words(value) }));
  return (
    <>
      <PageHeading
        title="Jobs"
        note="Work that the server does in the background, as it happens."
        actions={<SegmentedControl aria-label="State" size="xs" data={states} value={state} onChange={setState} />}
      />
      <Card>
        <Jobs state={state === "all" ? undefined : (state as Job["state"])} />
      </Card>
    </>
  );
}

/** Follows jobs, and reads their table again when one of them ends. */
export function useJobs(entry?: string, state?: Job["state"]) {
  const jobs = usePages(
    ["jobs", entry, state],
    (after) => api.GET("/api/v1/jobs", { params: { query: { entry, state, after, limit: 25 } } }),
    (items) => (items.some(isActive) ? 1000 : 5000),
  );
  const ended = jobs.data
    ?.filter((job) => !isActive(job))
    .map((job) => job.number)
    .join();

  useEffect(() => {
    if (entry && ended) void reload(["table", entry]);
  }, [entry, ended]);
  return jobs;
}

/** Shows an entry anew once a job on it has ended, whichever page is open by then. */
export async function reloadAfter(started: Job, entry: string) {
  let job = started;
  while (isActive(job)) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    job = await data(api.GET("/api/v1/jobs/{job}", { params: { path: { job: job.id } } }));
  }
  await reload(["table", entry]);
}

export function JobState({ job }: { job: Job }) {
  return job.state === "running" ? (
    <Share share={job.progress} label="Progress" animated />
  ) : (
    <Badge color={COLORS[job.state]}>{words(job.state)}</Badge>
  );
}

export function Jobs({ entry, state }: { entry?: string; state?: Job["state"] }) {
  const jobs = useJobs(entry, state);
  const [opened, setOpened] = useState<string>();
  const shown = jobs.data?.find((job) => job.id === opened);
  const cancel = useAction((job: string) => api.POST("/api/v1/jobs/{job}/cancel", { params: { path: { job } } }));
  return (
    <>
      <PagedList
        pages={jobs}
        identify={(job) => job.id}
        empty={
          <Empty title={`No ${state ?? ""} jobs`} icon={<Activity />}>
            Index builds, maintenance and checks appear here.
          </Empty>
        }
        fields={[
          { title: "Job", show: (job) => words(job.kind) },
          !entry && { title: "Table", show: (job) => <EntryLink id={job.table} /> },
          {
            title: "State",
            show: (job) => (
              <>
                <JobState job={job} />
                <Text c="red" size="xs" lineClamp={2} maw={320}>
                  {job.error?.message}
                </Text>
              </>
            ),
          },
          { title: "Asked by", show: (job) => job.caller },
          { title: "Asked", show: (job) => <Time at={job.created} /> },
          {
            title: "Ended after",
            right: true,
            show: (job) => job.ended && `${((Date.parse(job.ended) - Date.parse(job.created)) / 1000).toFixed(1)} s`,
          },
          {
            title: "",
            right: true,
            width: 160,
            show: (job) => (
              <>
                {isActive(job) && (
                  <Button {...IN_ROW} color="red" onClick={() => cancel.mutate(job.id)}>
                    Cancel
                  </Button>
                )}
                <Button {...IN_ROW} onClick={() => setOpened(job.id)}>
                  Details
                </Button>
              </>
            ),
          },
        ]}
      />
      <Drawer opened={shown !== undefined} onClose={() => setOpened(undefined)} position="right" size="lg" title="Job">
        {shown && (
          <Stack>
            <Facts
              facts={[
                ["Id", shown.id],
                ["Kind", words(shown.kind)],
                ["Table", shown.table],
                ["State", <JobState job={shown} />],
                ["Attempt", shown.attempt],
                ["Error", shown.error?.message],
              ]}
            />
            <Snippet>{JSON.stringify({ spec: shown.spec, result: shown.result }, null, 2)}</Snippet>
          </Stack>
        )}
      </Drawer>
    </>
  );
}
