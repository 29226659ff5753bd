import { Alert, Button, Drawer, Group, Stack, TextInput } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api, data } from "../api/client";
import { useAction, usePages } from "../api/hooks";
import { Snippet, Time } from "../ui/bits";
import { Dialog, Fields, IN_ROW } from "../ui/Dialog";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";

const DAY = 86_400_000;

export function Keys({ subject }: { subject: string }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button {...IN_ROW} onClick={open}>
        Keys
      </Button>
      <Drawer opened={opened} onClose={close} position="right" size="lg" title={`Keys of ${subject}`}>
        <KeyList subject={subject} />
      </Drawer>
    </>
  );
}

function KeyList({ subject }: { subject: string }) {
  const params = { path: { subject } };
  const keys = usePages(["keys", subject], () => api.GET("/api/v1/subjects/{subject}/keys", { params }));
  const [secret, setSecret] = useState<string>();
  const create = useAction(async (fields: Fields) => {
    const expires = new Date(Date.now() + Number(fields.text("days")) * DAY).toISOString();
    const body = { note: fields.text("note"), expires };
    setSecret((await data(api.POST("/api/v1/subjects/{subject}/keys", { params, body }))).secret);
  });
  return (
    <Stack>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          create.mutate(new Fields(new FormData(event.currentTarget)));
        }}
      >
        <Group align="end" gap="xs">
          <TextInput name="note" label="Note" placeholder="What it is for" flex={1} data-autofocus />
          <TextInput
            name="days"
            label="Days valid"
            type="number"
            min={1}
            max={36500}
            defaultValue={90}
            required
            w={110}
          />
          <Button type="submit" loading={create.isPending}>
            New key
          </Button>
        </Group>
      </form>
      {secret && (
        <Alert color="teal" title="Copy the key now. It is not shown again." styles={{ body: { minWidth: 0 } }}>
          <Snippet>{secret}</Snippet>
        </Alert>
      )}
      <PagedList
        pages={keys}
        identify={(key) => key.id}
        empty={<Empty title="No keys" icon={<KeyRound />} />}
        fields={[
          { title: "Note", show: (key) => key.note || key.id },
          { title: "Created", show: (key) => <Time at={key.created} /> },
          { title: "Expires", show: (key) => <Time at={key.expires} /> },
          {
            title: "",
            right: true,
            show: ({ id }) => (
              <Dialog
                label="Revoke"
                look={IN_ROW}
                confirm="Revoke"
                danger
                submit={() =>
                  api.DELETE("/api/v1/subjects/{subject}/keys/{key}", { params: { path: { subject, key: id } } })
                }
              >
                Clients that use this key are refused from their next request.
              </Dialog>
            ),
          },
        ]}
      />
    </Stack>
  );
}
