import { Group, NativeSelect, TextInput } from "@mantine/core";
import type { Fields } from "./Dialog";

export const SUBJECT_TYPES = ["service", "user", "group", "role"];

export function SubjectInput({ label = "Name" }: { label?: string }) {
  return (
    <Group gap="xs" wrap="nowrap">
      <NativeSelect name="type" label="Type" data={SUBJECT_TYPES} w={120} />
      <TextInput name="name" label={label} required flex={1} data-autofocus />
    </Group>
  );
}

export function subjectOf(fields: Fields): string {
  return `${fields.text("type")}:${fields.text("name")}`;
}
