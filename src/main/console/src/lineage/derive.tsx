import { Checkbox, Code, Textarea, TextInput } from "@mantine/core";
import { Pencil, Plus, Table2 } from "lucide-react";
import { about, api } from "../api/client";
import { idOf } from "../api/names";
import { go } from "../route";
import { quoted, type Table } from "../table/table";
import { Dialog, PRIMARY } from "../ui/Dialog";
import { Note } from "../ui/layout";
import { useModels } from "./models";

function beside({ entry: { name } }: Table, suffix: string): string {
  return idOf([...name.slice(0, -1), name.at(-1) + suffix]);
}

export function NewView({ source }: { source: Table }) {
  const columns = source.columns.map(({ name }) => quoted(name)).join(", ");
  return (
    <Dialog
      label="New view"
      title="New materialized view"
      icon={<Plus />}
      look={PRIMARY}
      wide
      confirm="Create"
      submit={async (fields) => {
        const body = { query: fields.text("query"), auto_refresh: fields.checked("follow") };
        await api.POST("/api/v1/materialized-views/{id}", { ...about(fields.text("id")), body });
        go({ entry: fields.text("id"), tab: "lineage" });
      }}
    >
      <TextInput name="id" label="Id" defaultValue={beside(source, "_view")} required data-autofocus />
      <QueryInput query={`SELECT ${columns}\nFROM ${source.entry.name.map(quoted).join(".")}`} />
      <Checkbox name="follow" label="Refresh after each commit of the source" defaultChecked />
    </Dialog>
  );
}

export function ChangeQuery({ id, query }: { id: string; query: string }) {
  return (
    <Dialog
      label="Change query"
      icon={<Pencil />}
      wide
      confirm="Derive"
      submit={(fields) =>
        api.PUT("/api/v1/materialized-views/{id}", { ...about(id), body: { query: fields.text("query") } })
      }
    >
      The view keeps its rows until a job has made all the new ones. From now on it reads its source as you.
      <QueryInput query={query} />
    </Dialog>
  );
}

function QueryInput({ query }: { query: string }) {
  const models = useModels();
  return (
    <>
      <Textarea
        name="query"
        label="Query"
        rows={6}
        spellCheck={false}
        classNames={{ input: "mono" }}
        defaultValue={query}
        required
      />
      <Note>
        <Code>unnest(chunk(body, 500)) AS passage</Code> cuts text into rows, and{" "}
        <Code>embed(passage, 'minilm') AS vector</Code> embeds it. Models: {models.join(", ")}.
      </Note>
    </>
  );
}

export function ExportToIceberg({ table }: { table: Table }) {
  return (
    <Dialog
      label="Export to Iceberg"
      icon={<Table2 />}
      confirm="Export"

      submit={async (fields) => {
        await api.POST("/api/v1/tables/{id}/export", {
          ...about(table.entry.id),
          body: {
            to: fields.text("to"),
            branch: table.branch,
            replace: fields.checked("replace"),
            auto_refresh: fields.checked("auto_refresh"),
          },
        });
        go({ entry: fields.text("to"), tab: "lineage" });
      }}
    >
      The newest version is copied into an Iceberg table that Spark and Trino can query.
      <TextInput name="to" label="Id" defaultValue={beside(table, "_iceberg")} required data-autofocus />
      <Checkbox name="replace" label="Replace its rows if it exists" />
      {!table.branch && <Checkbox name="auto_refresh" label="Keep it in step with this table" />}
    </Dialog>
  );
}
