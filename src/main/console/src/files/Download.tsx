import { NativeSelect, TextInput } from "@mantine/core";
import { Download as DownloadIcon } from "lucide-react";
import { about, api, data } from "../api/client";
import { versionLabel, type Table } from "../table/table";
import { Dialog } from "../ui/Dialog";
import { save } from "./save";

const FORMATS = [
  { value: "parquet", label: "Parquet" },
  { value: "arrow", label: "Arrow" },
  { value: "jsonl", label: "JSON Lines" },
  { value: "csv", label: "CSV" },
] as const;

export function Download({ table, version }: { table: Table; version: string }) {
  const { entry, branch } = table;
  return (
    <Dialog
      label="Download"
      title={`Download ${versionLabel(table, version)}`}
      icon={<DownloadIcon />}
      confirm="Download"
      submit={async (fields, signal) => {
        const format = fields.text("format") as (typeof FORMATS)[number]["value"];
        const body = { format, branch, version: Number(version), filter: fields.optional("filter") };
        const file = await data(
          api.POST("/api/v1/tables/{id}/download", { ...about(entry.id), body, signal, parseAs: "blob" }),
        );
        save(file, `${entry.name.at(-1)}.${format}`);
      }}
    >
      The browser holds the whole file before it saves it, so use the command line for a large table.
      <NativeSelect name="format" label="Format" data={FORMATS} data-autofocus />
      <TextInput name="filter" label="Filter" placeholder="All rows" classNames={{ input: "mono" }} />
    </Dialog>
  );
}
