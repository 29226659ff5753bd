import { Badge, Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { Package, Plus } from "lucide-react";
import { api } from "../api/client";
import { useAction, usePages } from "../api/hooks";
import type { Kind, Release } from "../api/types";
import { href } from "../route";
import { KindIcon, Time } from "../ui/bits";
import { Dialog, IN_ROW, PRIMARY } from "../ui/Dialog";
import { Card, Note, PageHeading } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";
import { TablesInput } from "../ui/TablesInput";

export function ReleasesPage() {
  const releases = usePages(["releases"], (after) => api.GET("/api/v1/releases", { params: { query: { after } } }));
  // Asking again for a release that was interrupted finishes it.
  const finish = useAction(({ name, note, tables }: Release) =>
    api.POST("/api/v1/releases", { body: { name, note, tables: tables.map(({ id }) => ({ id })) } }),
  );
  const create = (
    <Dialog
      label="New release"
      icon={<Plus />}
      look={PRIMARY}
      confirm="Create"
      submit={(fields) =>
        api.POST("/api/v1/releases", {
          body: {
            name: fields.text("name"),
            note: fields.text("note"),
            tables: fields.all("tables").map((id) => ({ id })),
          },
        })
      }
    >
      The tables are pinned as they are now, at one moment. Each gets a tag of this name.
      <TextInput name="name" label="Name" placeholder="training-run-12" required data-autofocus />
      <TablesInput />
      <TextInput name="note" label="Note" />
    </Dialog>
  );
  return (
    <>
      <PageHeading
        title="Releases"
        note="One name for versions of several tables, which cleanup keeps."
        actions={create}
      />
      <Card>
        <PagedList
          pages={releases}
          identify={({ name }) => name}
          empty={
            <Empty title="No releases" icon={<Package />}>
              Pin the tables of a training run or a report, and read the same rows a year later.
            </Empty>
          }
          fields={[
            {
              title: "Release",
              show: ({ name, note, complete }) => (
                <>
                  <Text inherit fw={500}>
                    {name}{" "}
                    {!complete && (
                      <Badge component="span" color="yellow">
                        Incomplete
                      </Badge>
                    )}
                  </Text>
                  <Note>{note}</Note>
                </>
              ),
            },
            { title: "Tables", show: (release) => <Members release={release} /> },
            { title: "Made by", show: (release) => release.created_by },
            { title: "Made", show: ({ created }) => <Time at={created} /> },
            {
              title: "",
              right: true,
              show: (release) => (
                <>
                  {!release.complete && (
                    <Button {...IN_ROW} onClick={() => finish.mutate(release)}>
                      Finish
                    </Button>
                  )}
                  <Dialog
                    label="Delete"
                    title={`Delete ${release.name}`}
                    look={IN_ROW}
                    confirm="Delete"
                    danger
                    submit={() => api.DELETE("/api/v1/releases/{name}", { params: { path: { name: release.name } } })}
                  >
                    Its tags go too, and cleanup may then remove their versions.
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

function Members({ release }: { release: Release }) {
  return (
    <Stack gap={4} mah={200} style={{ overflowY: "auto" }}>
      {release.tables.map(({ id, uuid, kind, version, dropped }) => (
        <Group key={uuid} gap={6} wrap="nowrap">
          <KindIcon kind={kind as Kind} />
          {dropped ? `${id} (dropped)` : <a href={href({ entry: id, tab: "rows", version })}>{id}</a>}
          <Note>at {version}</Note>
        </Group>
      ))}
    </Stack>
  );
}
