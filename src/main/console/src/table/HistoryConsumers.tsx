import { Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { about, api, data } from "../api/client";
import { Time } from "../ui/bits";
import { Dialog, IN_ROW } from "../ui/Dialog";
import { Card } from "../ui/layout";
import { List } from "../ui/List";
import { Compare } from "./HistoryDiff";
import type { Table } from "./table";

/** The named readers of the table's changes, if it has any. */
export function Consumers({ table }: { table: Table }) {
  const { id } = table.entry;
  const consumers = useQuery({
    queryKey: ["table", id, "consumers"],
    queryFn: () => data(api.GET("/api/v1/tables/{id}/consumers", about(id))),
  });
  if (!consumers.data?.items.length) return null;
  return (
    <Card title="Consumers">
      <List
        items={consumers.data.items}
        identify={({ name }) => name}
        fields={[
          { title: "Name", show: ({ name }) => name },
          { title: "Position", show: ({ position }) => <span className="mono">{position}</span> },
          { title: "Moved", show: ({ updated }) => <Time at={updated} /> },
          { title: "Holds for", show: ({ hold_for }) => hold_for },
          { title: "Owner", show: ({ owner }) => owner },
          {
            title: "",
            right: true,
            show: ({ name, position }) => (
              <Group gap={0} justify="flex-end" wrap="nowrap">
                <Compare table={table} label="Unread" from={position} to={/^(.+)@/.exec(position)?.[1] ?? "main"} />
                <Dialog
                  label="Delete"
                  title={`Delete the consumer ${name}`}
                  look={IN_ROW}
                  confirm="Delete"
                  danger
                  submit={() => api.DELETE("/api/v1/tables/{id}/consumers/{name}", { params: { path: { id, name } } })}
                >
                  Its position is lost, and cleanup may then remove the versions that it has not read.
                </Dialog>
              </Group>
            ),
          },
        ]}
      />
    </Card>
  );
}
