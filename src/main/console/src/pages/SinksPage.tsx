import { Alert, Badge, Button, MultiSelect, SegmentedControl, Text, TextInput } from "@mantine/core";
import { Plus, Webhook } from "lucide-react";
import { useState } from "react";
import { api, data } from "../api/client";
import { useAction, usePages } from "../api/hooks";
import { ROOT } from "../api/names";
import type { Sink } from "../api/types";
import { count, words } from "../format";
import { Snippet, Time } from "../ui/bits";
import { Dialog, IN_ROW, PRIMARY, type Fields } from "../ui/Dialog";
import { Card, Note, PageHeading } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";

const COLORS = { active: "teal", failing: "red", paused: "gray" };
const GROUPS = [
  { value: "table", label: "Commits" },
  { value: "entry", label: "Names" },
  { value: "grant", label: "Grants" },
  { value: "release", label: "Releases" },
  { value: "job", label: "Jobs" },
];

const about = ({ name }: Sink) => ({ params: { path: { name } } });

export function SinksPage() {
  const sinks = usePages(
    ["sinks"],
    () => api.GET("/api/v1/sinks"),
    () => 3000,
  );
  const [made, setMade] = useState<Sink>();
  async function create(fields: Fields) {
    const body = {
      name: fields.text("name"),
      url: fields.optional("url"),
      topic: fields.optional("topic"),
      entry: fields.optional("entry"),
      types: fields.optional("types")?.split(","),
    };
    setMade(await data(api.POST("/api/v1/sinks", { body })));
  }
  return (
    <>
      <PageHeading
        title="Sinks"
        note="Webhooks and Kafka topics that are sent the catalog's events."
        actions={
          <Dialog label="New sink" icon={<Plus />} look={PRIMARY} confirm="Create" submit={create}>
            <TextInput name="name" label="Name" placeholder="pipeline" required data-autofocus />
            <Target />
            <TextInput name="entry" label="Table or namespace" placeholder="The whole catalog" />
            <MultiSelect name="types" label="Events" description="All, unless some are picked" data={GROUPS} />
          </Dialog>
        }
      />
      {made?.secret && (
        <Alert color="teal" mb="md" title={`Copy the secret of ${made.name} now. It is not shown again.`}>
          <Snippet>{made.secret}</Snippet>
        </Alert>
      )}
      <Card>
        <PagedList
          pages={sinks}
          identify={({ name }) => name}
          empty={
            <Empty title="No sinks" icon={<Webhook />}>
              Start a pipeline when a table changes, or keep another system in step.
            </Empty>
          }
          fields={[
            {
              title: "Sink",
              show: ({ name, url, topic }) => (
                <>
                  <Text inherit fw={500}>
                    {name}
                  </Text>
                  <Note>{url ?? `Kafka topic ${topic}`}</Note>
                </>
              ),
            },
            {
              title: "Events",
              show: ({ entry, types }) => (
                <>
                  <Text inherit>{entry === ROOT ? "The whole catalog" : entry}</Text>
                  <Note>{types.map((type) => type.replace("io.monodon.", "")).join(", ") || "All types"}</Note>
                </>
              ),
            },
            { title: "State", show: (sink) => <State sink={sink} /> },
            { title: "Last sent", show: ({ delivered }) => delivered && <Time at={delivered} /> },
            { title: "", right: true, show: (sink) => <Actions sink={sink} /> },
          ]}
        />
      </Card>
    </>
  );
}

function Target() {
  const [kind, setKind] = useState("Webhook");
  return (
    <>
      <SegmentedControl aria-label="Kind" data={["Webhook", "Kafka"]} value={kind} onChange={setKind} />
      {kind === "Webhook" ? (
        <TextInput key="url" name="url" label="URL" description="At an origin that the operator allows" required />
      ) : (
        <TextInput key="topic" name="topic" label="Topic" description="In the operator's cluster" required />
      )}
    </>
  );
}

function State({ sink: { state, error, missed } }: { sink: Sink }) {
  return (
    <>
      <Badge color={COLORS[state]}>{words(state)}</Badge>
      <Text c="red" size="xs" maw={320}>
        {error} {missed > 0 && `Up to ${count(missed)} events expired before they were sent.`}
      </Text>
    </>
  );
}

function Actions({ sink }: { sink: Sink }) {
  const pause = useAction(() => api.POST("/api/v1/sinks/{name}/pause", about(sink)));
  const resume = useAction(() => api.POST("/api/v1/sinks/{name}/resume", about(sink)));
  return (
    <>
      {sink.state !== "active" && (
        <Button {...IN_ROW} onClick={() => resume.mutate()}>
          {sink.state === "paused" ? "Resume" : "Try now"}
        </Button>
      )}
      {sink.state !== "paused" && (
        <Button {...IN_ROW} onClick={() => pause.mutate()}>
          Pause
        </Button>
      )}
      <Dialog
        label="Delete"
        title={`Delete ${sink.name}`}
        look={IN_ROW}
        confirm="Delete"
        danger
        submit={() => api.DELETE("/api/v1/sinks/{name}", about(sink))}
      >
        It is sent no more events, not even those that wait for it.
      </Dialog>
    </>
  );
}
