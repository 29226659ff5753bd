import { Box, Group, TextInput } from "@mantine/core";
import { FolderPlus } from "lucide-react";
import { about, api } from "../api/client";
import { usePages } from "../api/hooks";
import { idOf } from "../api/names";
import { lance } from "../api/protocols";
import type { Entry } from "../api/types";
import { go, href } from "../route";
import { firstTable } from "../table/snippets";
import { KindBadge, KindIcon, Snippet } from "../ui/bits";
import { Dialog } from "../ui/Dialog";
import { Card } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";

export function Contents({ namespace }: { namespace: Entry }) {
  const { id } = namespace;
  const children = usePages(["children", id], (after) =>
    api.GET("/api/v1/entries/{id}/children", about(id, { after })),
  );
  return (
    <Card>
      <PagedList
        pages={children}
        empty={<Start namespace={namespace} />}
        fields={[
          {
            title: "Name",
            show: (item) => (
              <Group gap="xs" wrap="nowrap">
                <KindIcon kind={item.kind} />
                <a href={href({ entry: item.id })}>{item.name}</a>
              </Group>
            ),
          },
          { title: "Kind", width: 160, show: (item) => <KindBadge kind={item.kind} /> },
        ]}
      />
    </Card>
  );
}

function Start({ namespace }: { namespace: Entry }) {
  if (!namespace.privileges.includes("create")) {
    return <Empty title="Nothing to see here">Namespaces and tables appear once you have a grant on them.</Empty>;
  }
  return (
    <>
      <Empty title="Nothing here yet">Import a file, make a table or a namespace, or start from code.</Empty>
      <Box maw={760} mx="auto" px="md" pb={40}>
        <Snippet>{firstTable(namespace.name)}</Snippet>
      </Box>
    </>
  );
}

export function NewNamespace({ parent }: { parent: Entry }) {
  return (
    <Dialog
      label="New namespace"
      icon={<FolderPlus />}
      confirm="Create"
      submit={async (fields) => {
        const name = [...parent.name, fields.text("name")];
        await api.POST("/v1/namespace/{id}/create", lance(name));
        go({ entry: idOf(name) });
      }}
    >
      <TextInput
        name="name"
        label="Name"
        description="It can hold Lance and Iceberg tables alike."
        required
        data-autofocus
      />
    </Dialog>
  );
}
