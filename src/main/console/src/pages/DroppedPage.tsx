import { TextInput } from "@mantine/core";
import { Trash2 } from "lucide-react";
import { api, data } from "../api/client";
import { usePages } from "../api/hooks";
import type { Kind } from "../api/types";
import { go } from "../route";
import { KindBadge, Time } from "../ui/bits";
import { Dialog, IN_ROW } from "../ui/Dialog";
import { Card, PageHeading } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";

export function DroppedPage() {
  const dropped = usePages(["dropped"], (after) => api.GET("/api/v1/dropped", { params: { query: { after } } }));
  return (
    <>
      <PageHeading title="Dropped" note="Tables and views that can still be restored, with their history and grants." />
      <Card>
        <PagedList
          pages={dropped}
          identify={(table) => table.uuid}
          empty={<Empty title="Nothing to restore" icon={<Trash2 />} />}
          fields={[
            { title: "Name", show: (table) => table.id },
            { title: "Kind", show: (table) => <KindBadge kind={table.kind as Kind} /> },
            { title: "Dropped by", show: (table) => table.dropped_by },
            { title: "Dropped", show: (table) => <Time at={table.dropped} /> },
            { title: "Expires", show: (table) => <Time at={table.expires} /> },
            {
              title: "",
              right: true,
              show: ({ id, uuid, purge }) => (
                <>
                  <Dialog
                    label="Restore"
                    title={`Restore ${id}`}
                    look={IN_ROW}
                    confirm="Restore"
                    submit={async (fields) => {
                      const params = { path: { uuid }, query: { as: fields.text("as") } };
                      go({ entry: (await data(api.POST("/api/v1/dropped/{uuid}/restore", { params }))).id });
                    }}
                  >
                    <TextInput name="as" label="Restore as" defaultValue={id} required data-autofocus />
                  </Dialog>
                  <Dialog
                    label="Purge"
                    title={`Purge ${id}`}
                    look={IN_ROW}
                    confirm="Purge for good"
                    danger
                    submit={() => api.DELETE("/api/v1/dropped/{uuid}", { params: { path: { uuid } } })}
                  >
                    It can then never be restored. {purge ? "Its files are deleted." : "Its files stay in storage."}
                  </Dialog>
                </>
              ),
            },
          ]}
        />
      </Card>
    </>
  );
}
