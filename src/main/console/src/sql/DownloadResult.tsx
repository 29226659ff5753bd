import { NativeSelect } from "@mantine/core";
import { Download } from "lucide-react";
import { api, data } from "../api/client";
import { save } from "../files/save";
import { Dialog } from "../ui/Dialog";

const CSV = "text/csv";
const FORMATS = [
  { value: CSV, label: "CSV" },
  { value: "application/vnd.apache.arrow.stream", label: "Arrow" },
];

// Without it, Excel does not read CSV as UTF-8.
const BYTE_ORDER_MARK = "\ufeff";

export function DownloadResult({ query }: { query: string }) {
  return (
    <Dialog
      label="Download"
      title="Download the whole result"
      icon={<Download />}
      confirm="Download"
      submit={async (fields, signal) => {
        const headers = { Accept: fields.text("format") };
        const file = await data(api.POST("/api/v1/sql", { body: { query }, headers, signal, parseAs: "blob" }));
        if (headers.Accept === CSV) save(new Blob([BYTE_ORDER_MARK, file]), "result.csv");
        else save(file, "result.arrows");
      }}
    >
      The query runs again, on the tables as they are now. The browser holds the whole file before it saves it, so use
      the command line for a large result.
      <NativeSelect name="format" label="Format" data={FORMATS} data-autofocus />
    </Dialog>
  );
}
