import { Badge, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { ScrollText } from "lucide-react";
import { api } from "../api/client";
import { usePages } from "../api/hooks";
import type { Outcome } from "../api/types";
import { count, words } from "../format";
import { EntryLink } from "../ui/bits";
import { instant, useFilters } from "../ui/filters";
import { Card, PageHeading } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";

const OUTCOMES: Record<Outcome, { color: string; meaning: string }> = {
  done: { color: "teal", meaning: "It succeeded" },
  unchanged: { color: "gray", meaning: "It succeeded, and changed nothing" },
  denied: { color: "red", meaning: "The caller was not allowed to" },
  failed: { color: "orange", meaning: "It did not succeed, and changed nothing" },
  unknown: { color: "yellow", meaning: "The change may or may not have applied" },
};

const CHOICES = [
  { value: "", label: "Any" },
  ...Object.keys(OUTCOMES).map((value) => ({ value, label: words(value) })),
];

export function AuditPage() {
  const { values, field } = useFilters();
  const query = {
    search: values.search,
    object: values.object,
    outcome: values.outcome as Outcome | undefined,
    since: instant(values.since),
    until: instant(values.until),
  };
  const events = usePages(["audit", query], (after) =>
    api.GET("/api/v1/audit", { params: { query: { ...query, after } } }),
  );
  return (
    <>
      <PageHeading title="Audit log" note="What each caller asked for and what came of it, the latest first." />
      <Card>
        <Group p="md" gap="xs">
          <TextInput
            label="Text"
            placeholder="Part of a caller, action, name or detail"
            {...field("search")}
            miw={240}
          />
          <TextInput label="Object" placeholder="namespace.table" {...field("object")} />
          <NativeSelect label="Outcome" data={CHOICES} {...field("outcome")} />
          <TextInput label="Since" type="datetime-local" {...field("since")} miw={190} />
          <TextInput label="Until" type="datetime-local" {...field("until")} miw={190} />
        </Group>
        <PagedList
          pages={events}
          empty={<Empty title="No event matches" icon={<ScrollText />} />}
          fields={[
            { title: "Time", show: (event) => <span className="value">{new Date(event.at).toLocaleString()}</span> },
            { title: "Caller", show: (event) => event.caller },
            { title: "Action", show: (event) => event.action },
            { title: "Object", show: (event) => event.object && <EntryLink id={event.object} /> },
            { title: "Allowed", show: (event) => (event.allowed ? "Yes" : "No") },
            {
              title: "Outcome",
              show: ({ outcome, count: times }) => (
                <Badge color={OUTCOMES[outcome].color} title={OUTCOMES[outcome].meaning} miw="max-content">
                  {words(outcome)}
                  {times > 1 && ` × ${count(times)}`}
                </Badge>
              ),
            },
            {
              title: "Detail",
              show: (event) => (
                <Text className="mono" c="dimmed" size="xs" miw={180} style={{ overflowWrap: "anywhere" }}>
                  {event.status} {event.detail}
                </Text>
              ),
            },
          ]}
        />
      </Card>
    </>
  );
}
