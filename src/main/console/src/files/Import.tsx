import { Checkbox, FileInput, NativeSelect, Progress, TextInput } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Upload } from "lucide-react";
import { useState } from "react";
import { idOf } from "../api/names";
import type { Entry, Imported } from "../api/types";
import { plural } from "../format";
import { go } from "../route";
import { Dialog, PRIMARY, type Fields } from "../ui/Dialog";
import { addOptions, ImportOptions } from "./ImportOptions";
import { archive, upload } from "./upload";

const MOST_REMARKS = 10;

const MODES = [
  { value: "append", label: "Add to the table's rows" },
  { value: "overwrite", label: "Replace the table's rows and schema" },
];

/** Makes a Lance table in a namespace from files, or fills one that exists. */
export function Import({ into }: { into: Entry }) {
  const isNew = into.kind === "namespace";
  const [files, setFiles] = useState<File[]>([]);
  const [sent, setSent] = useState<number>();

  async function submit(fields: Fields, signal: AbortSignal) {
    const [first, second] = files;
    if (!first) throw new Error("Choose a file to import.");
    const id = isNew ? idOf([...into.name, fields.text("name")]) : into.id;
    const query = new URLSearchParams({ mode: isNew ? "create" : fields.text("mode") });
    if (!second) query.set("name", first.name);
    if (fields.checked("blobs")) query.set("format", "files");
    for (const column of fields.text("vectors").split(",")) if (column.trim()) query.append("vector", column.trim());
    addOptions(fields, query);
    try {
      const body = second ? await archive(files) : first;
      const { rows, skipped, renamed, notes } = await upload<Imported>(
        `/api/v1/tables/${encodeURIComponent(id)}/import?${query}`,
        body,
        setSent,
        signal,
      );
      notifications.show({ color: "teal", message: `Imported ${plural(rows, "row")}` });
      const remarks = [
        ...skipped.map((file) => `Left out ${file}`),
        ...Object.entries(renamed).map(([name, given]) => `Renamed the column ${given} to ${name}`),
        ...notes,
      ];
      if (remarks.length > 0) {
        const message = remarks.slice(0, MOST_REMARKS).map((remark) => <div key={remark}>{remark}</div>);
        notifications.show({ color: "yellow", title: plural(remarks.length, "remark"), message, autoClose: false });
      }
      setFiles([]);
      go({ entry: id, tab: "rows" });
    } finally {
      setSent(undefined);
    }
  }

  const stem = files.length === 1 ? files[0]?.name.replace(/\..*/, "") : undefined;
  return (
    <Dialog
      label="Import"
      title={isNew ? "Import as a new Lance table" : `Import into ${into.id}`}
      icon={<Upload />}
      look={isNew ? PRIMARY : undefined}
      confirm="Import"
      submit={submit}
    >
      <FileInput
        multiple
        label="Files"
        description="CSV, Parquet, Arrow or JSON, or images and other files to keep as blobs. It is one commit: all or nothing."
        placeholder="Choose files"
        withAsterisk
        value={files}
        onChange={setFiles}
        valueComponent={() => (files.length === 1 ? files[0]?.name : plural(files.length, "file"))}
        data-autofocus
      />
      {isNew ? (
        <TextInput name="name" label="Name" defaultValue={stem} required />
      ) : (
        <NativeSelect name="mode" label="Mode" data={MODES} />
      )}
      <TextInput
        name="vectors"
        label="Vector columns"
        description="Lists of numbers to store as vectors, with commas between their names."
      />
      <Checkbox name="blobs" label="Keep each file whole, as a blob" />
      <ImportOptions csv={files.some(({ name }) => /\.(csv|tsv|tab)(\.\w+)?$/i.test(name))} />
      {sent !== undefined && <Progress value={sent * 100} animated aria-label="Sent" />}
    </Dialog>
  );
}
