import { Checkbox, Group, Input, NativeSelect, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { about, api, data } from "../api/client";
import type { Entry, Policy, Step } from "../api/types";
import { count, words } from "../format";
import { Dialog } from "../ui/Dialog";
import { Card, Note } from "../ui/layout";
import { List } from "../ui/List";
import { Loaded } from "../ui/states";

export const ROUTINE_STEPS: Step[] = [
  "compact",
  "update_indexes",
  "rewrite_manifests",
  "expire_versions",
  "remove_orphans",
];

const LABELS: Record<keyof Policy, string> = {
  enabled: "Runs unasked",
  keep_for: "Keep replaced versions for",
  keep_versions: "Keep at least this many versions",
  orphan_age: "Remove stray files after",
  target_rows: "Rows of a full Lance fragment",
  skip: "Skipped steps",
};

function show(value: Policy[keyof Policy]): string {
  if (value === undefined) return "For Lance tables made here";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return count(value);
  if (Array.isArray(value)) return value.map(words).join(", ") || "None";
  return shortDuration(value);
}

/** Turns `PT168H` into `7d`, and `PT1H30M` into `1h 30m`. */
function shortDuration(iso: string): string {
  const hours = Number(/^PT(\d+)H$/.exec(iso)?.[1]);
  return hours % 24 === 0 ? `${hours / 24}d` : iso.replace(/[PT]/g, "").replace(/[A-Z]/g, "$& ").trim().toLowerCase();
}

function isoDuration(short?: string): string | undefined {
  if (short === undefined) return undefined;
  const parts = /^(\d+D)?((?:\d+H)?(?:\d+M)?(?:[\d.]+S)?)$/.exec(short.replaceAll(" ", "").toUpperCase());
  if (!parts) throw new Error(`'${short}' is no duration: write one such as 30d, 12h or 1h 30m.`);
  return `P${parts[1] ?? ""}${parts[2] ? "T" + parts[2] : ""}`;
}

export function PolicyCard({ entry }: { entry: Entry }) {
  const policy = useQuery({
    queryKey: ["policy", entry.id],
    queryFn: () => data(api.GET("/api/v1/entries/{id}/policy", about(entry.id))),
  });
  return (
    <Card
      title="Maintenance policy"
      note="Each setting comes from the nearest entry that has it."
      actions={policy.data && entry.privileges.includes("manage") && <Edit id={entry.id} own={policy.data.own} />}
    >
      <Loaded query={policy}>
        {({ own, effective }) => (
          <List
            items={Object.keys(LABELS) as (keyof Policy)[]}
            fields={[
              { title: "Setting", show: (setting) => LABELS[setting] },
              { title: "In effect", show: (setting) => show(effective[setting]) },
              { title: "From", show: (setting) => (setting in own ? "Set here" : <Note>Inherited</Note>) },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Edit({ id, own }: { id: string; own: Policy }) {
  return (
    <Dialog
      label="Edit policy"
      icon={<Pencil />}
      confirm="Save"
      submit={async (fields) => {
        const skip = fields.all("skip") as Step[];
        const body = {
          enabled: fields.optional("enabled") === undefined ? undefined : fields.text("enabled") === "true",
          keep_for: isoDuration(fields.optional("keep_for")),
          keep_versions: fields.number("keep_versions"),
          orphan_age: isoDuration(fields.optional("orphan_age")),
          target_rows: fields.number("target_rows"),
          // An empty list that is set here overrides the one above, and is kept.
          skip: skip.length > 0 || own.skip?.length === 0 ? skip : undefined,
        };
        await api.PUT("/api/v1/entries/{id}/policy", { ...about(id), body });
      }}
    >
      <NativeSelect
        name="enabled"
        label={LABELS.enabled}
        defaultValue={String(own.enabled ?? "")}
        data={[
          { value: "", label: "Inherited" },
          { value: "true", label: "Yes" },
          { value: "false", label: "No" },
        ]}
      />
      {(["keep_for", "orphan_age"] as const).map((name) => (
        <TextInput
          key={name}
          name={name}
          label={LABELS[name]}
          placeholder="Inherited, or such as 30d or 12h"
          defaultValue={own[name] && shortDuration(own[name])}
        />
      ))}
      {(["keep_versions", "target_rows"] as const).map((name) => (
        <TextInput
          key={name}
          name={name}
          label={LABELS[name]}
          type="number"
          min={1}
          placeholder="Inherited"
          defaultValue={own[name]}
        />
      ))}
      <Input.Wrapper label={LABELS.skip} labelElement="div">
        <Group gap="sm" mt={4}>
          {ROUTINE_STEPS.map((step) => (
            <Checkbox
              key={step}
              name="skip"
              value={step}
              label={words(step)}
              defaultChecked={own.skip?.includes(step)}
            />
          ))}
        </Group>
      </Input.Wrapper>
    </Dialog>
  );
}
