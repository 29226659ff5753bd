import { NativeSelect, Stack, Textarea, TextInput } from "@mantine/core";
import type { Fields } from "../ui/Dialog";

const FOUND = { value: "", label: "As the file shows" };

/** The route's options, under their own names, which its refusals mention. */
export function ImportOptions({ csv }: { csv: boolean }) {
  return (
    <details>
      <summary>Options</summary>
      <Stack gap="sm" mt="sm">
        <Textarea name="rename" label="Rename" description="One old=new on each line." />
        <Textarea name="type" label="Type" description="One column=type on each line, as in zip=string." />
        <Textarea name="exclude" label="Exclude" description="One column on each line." />
        {csv && (
          <>
            <TextInput name="separator" label="Separator" description="One character, or tab." />
            <TextInput name="header" label="Header" description="The number of its line, or 0 for none." />
            <TextInput name="encoding" label="Encoding" placeholder="UTF-8" />
            <NativeSelect name="decimal" label="Decimal" data={[FOUND, "point", "comma"]} />
            <NativeSelect name="dates" label="Dates" data={[FOUND, "day-first", "month-first"]} />
            <Textarea name="null" label="Null" description="One text that stands for null on each line, such as NA." />
          </>
        )}
      </Stack>
    </details>
  );
}

export function addOptions(fields: Fields, query: URLSearchParams) {
  for (const name of ["rename", "type", "exclude", "separator", "header", "encoding", "decimal", "dates", "null"]) {
    for (const line of fields.text(name).split("\n")) if (line.trim()) query.append(name, line.trim());
  }
}
