import { Badge, Button, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { about, api, data } from "../api/client";
import type { Entry, Rows } from "../api/types";
import { go, useRoute } from "../route";
import { RowGrid } from "../rows/RowGrid";
import { Fields } from "../ui/Dialog";
import { Card } from "../ui/layout";
import { List } from "../ui/List";
import { Empty, Loaded } from "../ui/states";
import { subjectOf, SubjectInput } from "../ui/SubjectInput";
import { RuleText } from "./Rule";

const LIMIT = 25;

const EXTENTS = {
  all: { label: "Yes", color: "teal" },
  restricted: { label: "In part", color: "yellow" },
  none: { label: "No", color: "gray" },
};

/** For administrators: what a subject may do here and why, and the rows that it gets. */
export function AccessCheck({ entry }: { entry: Entry }) {
  const route = useRoute();
  const subject = route.subject ?? "";
  const answer = useQuery({
    queryKey: ["access", entry.id, subject],
    queryFn: () =>
      data(api.GET("/api/v1/entries/{id}/access/{subject}", { params: { path: { id: entry.id, subject } } })),
    enabled: subject !== "",
  });
  const reads = answer.data?.privileges.some(({ privilege, extent }) => privilege === "read" && extent !== "none");
  return (
    <>
      <Card title="Check access" note="See what a subject may do here, and why.">
        <form
          onSubmit={(event) => {
            event.preventDefault();
            go({ ...route, subject: subjectOf(new Fields(new FormData(event.currentTarget))) });
          }}
        >
          <Group px="md" pb="md" gap="xs" align="end">
            <SubjectInput label="Subject" />
            <Button type="submit" variant="default">
              Check
            </Button>
          </Group>
        </form>
        {subject && (
          <Loaded query={answer}>
            {({ privileges }) => (
              <List
                items={privileges}
                fields={[
                  { title: `May ${subject}`, show: ({ privilege }) => privilege },
                  {
                    title: "Answer",
                    show: ({ extent }) => <Badge color={EXTENTS[extent].color}>{EXTENTS[extent].label}</Badge>,
                  },
                  {
                    title: "Why",
                    show: ({ extent, reason, grants }) => (
                      <>
                        {reason}
                        {extent === "restricted" &&
                          grants.map(({ rule, misfit }, at) => rule && !misfit && <RuleText key={at} rule={rule} />)}
                      </>
                    ),
                  },
                ]}
              />
            )}
          </Loaded>
        )}
      </Card>
      {reads && ["lance_table", "iceberg_table"].includes(entry.kind) && <RowsAs entry={entry} subject={subject} />}
    </>
  );
}

function RowsAs({ entry, subject }: { entry: Entry; subject: string }) {
  const rows = useQuery({
    queryKey: ["access", entry.id, subject, "rows"],
    queryFn: () =>
      (entry.kind === "lance_table"
        ? data(api.POST("/api/v1/tables/{id}/search", { ...about(entry.id, { as: subject }), body: { limit: LIMIT } }))
        : data(
            api.GET("/api/v1/tables/{id}/preview", about(entry.id, { as: subject, limit: LIMIT })),
          )) as Promise<Rows>,
  });
  return (
    <Card title={`First rows, as ${subject} sees them`}>
      <Loaded query={rows}>{(found) => <RowGrid rows={found} empty={<Empty title="No rows" />} />}</Loaded>
    </Card>
  );
}
