import { Stack, Textarea, TextInput } from "@mantine/core";
import type { Rule } from "../api/types";
import type { Fields } from "../ui/Dialog";
import { Note } from "../ui/layout";

const lines = (text: string) => text.split("\n").filter((line) => line.trim());

export function RuleInput({ rule }: { rule?: Rule }) {
  return (
    <>
      <TextInput
        name="filter"
        label="Row filter"
        description="All rows if empty."
        placeholder="tenant = claim('tenant')"
        defaultValue={rule?.filter}
      />
      <Textarea
        name="columns"
        label="Columns"
        description="One on each line. All columns if empty."
        defaultValue={rule?.columns?.join("\n")}
      />
      <Textarea
        name="masks"
        label="Masks"
        description="One on each line: a column, a colon, and what is shown in its place."
        placeholder="mail: 'hidden'"
        defaultValue={Object.entries(rule?.masks ?? {})
          .map(([column, sql]) => `${column}: ${sql.replaceAll("\n", " ")}`)
          .join("\n")}
      />
    </>
  );
}

export function ruleOf(fields: Fields): Rule {
  const columns = lines(fields.text("columns")).map((name) => name.trim());
  const masks = lines(fields.text("masks")).map((line) => {
    const [, column, sql] = /^\s*(.+?)\s*:\s*(.+)$/.exec(line) ?? [];
    if (!column || !sql) throw new Error(`The mask "${line}" needs a column, a colon and an expression.`);
    return [column, sql] as const;
  });
  return {
    filter: fields.optional("filter"),
    columns: columns.length > 0 ? columns : undefined,
    masks: masks.length > 0 ? Object.fromEntries(masks) : undefined,
  };
}

export function RuleText({ rule: { filter, columns, masks } }: { rule: Rule }) {
  const mono = (text: string) => <span className="mono">{text}</span>;
  return (
    <Stack gap={0}>
      {filter && <Note>Rows where {mono(filter)}</Note>}
      {columns && <Note>Columns {mono(columns.join(", "))}</Note>}
      {Object.entries(masks ?? {}).map(([column, sql]) => (
        <Note key={column}>
          {mono(column)} shows as {mono(sql)}
        </Note>
      ))}
    </Stack>
  );
}
