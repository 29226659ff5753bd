import { ActionIcon, Button, Group, NativeSelect, TextInput } from "@mantine/core";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { COLUMN_TYPES, createTable, type ColumnType } from "../api/creation";
import { idOf } from "../api/names";
import type { Entry } from "../api/types";
import { go } from "../route";
import { Dialog, IN_ROW, type Fields } from "../ui/Dialog";

const FORMATS = [
  { value: "lance", label: "Lance, for search and training" },
  { value: "iceberg", label: "Iceberg, for Spark, Trino and other SQL engines" },
];

export function NewTable({ parent }: { parent: Entry }) {
  async function submit(fields: Fields) {
    const name = [...parent.name, fields.text("name")];
    const columns = fields.all("key").map((key) => ({
      name: fields.text(`column-${key}`),
      type: fields.text(`type-${key}`) as ColumnType,
      length: fields.number(`length-${key}`),
    }));
    await createTable(name, fields.text("format") === "lance", columns);
    go({ entry: idOf(name) });
  }
  return (
    <Dialog label="New table" icon={<Plus />} confirm="Create" submit={submit} wide>
      <TextInput name="name" label="Name" required data-autofocus />
      <Shape formats={parent.name.length > 0 ? FORMATS : FORMATS.slice(0, 1)} />
    </Dialog>
  );
}

function Shape({ formats }: { formats: typeof FORMATS }) {
  const [format, setFormat] = useState("lance");
  const [keys, setKeys] = useState([0]);
  return (
    <>
      <NativeSelect
        name="format"
        label="Format"
        data={formats}
        value={format}
        onChange={(event) => setFormat(event.target.value)}
      />
      {keys.map((key, index) => (
        <Column
          key={key}
          id={key}
          number={index + 1}
          fixedVectors={format === "lance"}
          remove={keys.length > 1 ? () => setKeys(keys.filter((other) => other !== key)) : undefined}
        />
      ))}
      <Group>
        <Button {...IN_ROW} leftSection={<Plus />} onClick={() => setKeys([...keys, Math.max(...keys) + 1])}>
          Add column
        </Button>
      </Group>
    </>
  );
}

interface ColumnProps {
  id: number;
  number: number;
  fixedVectors: boolean;
  remove?: () => void;
}

function Column({ id, number, fixedVectors, remove }: ColumnProps) {
  const [type, setType] = useState("string");
  return (
    <Group gap="xs" wrap="nowrap" align="flex-end">
      <input type="hidden" name="key" value={id} />
      <TextInput name={`column-${id}`} label={`Column ${number}`} required flex={1} autoFocus={id > 0} />
      <NativeSelect
        name={`type-${id}`}
        aria-label={`Type ${number}`}
        data={COLUMN_TYPES}
        value={type}
        onChange={(event) => setType(event.target.value)}
      />
      {type === "vector" && fixedVectors && (
        <TextInput name={`length-${id}`} label="Length" type="number" min={1} max={65536} required w={100} />
      )}
      <ActionIcon
        variant="subtle"
        color="gray"
        mb={4}
        aria-label={`Remove column ${number}`}
        disabled={!remove}
        onClick={remove}
      >
        <X />
      </ActionIcon>
    </Group>
  );
}
