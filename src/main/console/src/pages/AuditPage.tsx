import { Badge, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { ScrollText } from "lucide-react";
import { useState, type ChangeEvent } from "react";
import { api } from "../api/client";
import { usePages } from "../api/hooks";
import { count } from "../format";
import { EntryLink } from "../ui/bits";
import { Card, PageHeading } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";

const OUTCOMES = [
  { value: "", label: "Any" },
  { value: "true", label: "Allowed" },
  { value: "false", label: "Denied" },
];

export function AuditPage() {
  const [filters, setFilters] = useState<Record<string, string | undefined>>({});
  const [{ caller, object, action, allowed, since, until }] = useDebouncedValue(filters, 300);
  const instant = (local?: string) => local && new Date(local).toJSON();
  const query = {
    caller,
    object,
    action,
    allowed: allowed ? allowed === "true" : undefined,
    since: instant(since),
    until: instant(until),
  };
  const events = usePages(["audit", query], (after) =>
    api.GET("/api/v1/audit", { params: { query: { ...query, after } } }),
  );
  const filter = (name: string) => ({
    size: "xs",
    flex: "1 1 120px",
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setFilters({ ...filters, [name]: target.value.trim() || undefined }),
  });
  return (
    <>
      <PageHeading title="Audit log" note="What each caller was allowed or denied, the latest first." />
      <Card>
        <Group p="md" gap="xs">
          <TextInput label="Caller" placeholder="service:etl" {...filter("caller")} />
          <TextInput label="Object" placeholder="namespace.table" {...filter("object")} />
          <TextInput label="Action" placeholder="write" {...filter("action")} />
          <NativeSelect label="Outcome" data={OUTCOMES} {...filter("allowed")} />
          <TextInput label="Since" type="datetime-local" {...filter("since")} miw={190} />
          <TextInput label="Until" type="datetime-local" {...filter("until")} miw={190} />
        </Group>
        <PagedList
          pages={events}
          empty={<Empty title="No event matches" icon={<ScrollText />} />}
          fields={[
            { title: "Time", show: (event) => <span className="value">{new Date(event.at).toLocaleString()}</span> },
            { title: "Caller", show: (event) => event.caller },
            { title: "Action", show: (event) => event.action },
            { title: "Object", show: (event) => event.object && <EntryLink id={event.object} /> },
            {
              title: "Outcome",
              show: (event) => (
                <Badge color={event.allowed ? "teal" : "red"} miw="max-content">
                  {event.allowed ? "Allowed" : "Denied"}
                  {event.count > 1 && ` × ${count(event.count)}`}
                </Badge>
              ),
            },
            {
              title: "Detail",
              show: (event) => (
                <Text className="value mono" c="dimmed" size="xs" maw="22vw" title={event.detail}>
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
