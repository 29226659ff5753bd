import { Checkbox, TextInput } from "@mantine/core";
import { Eraser, Stethoscope, Wrench } from "lucide-react";
import { about, api } from "../api/client";
import type { Step } from "../api/types";
import { PolicyCard } from "../entry/PolicyCard";
import { words } from "../format";
import { Jobs } from "../pages/JobsPage";
import { Dialog } from "../ui/Dialog";
import { Card } from "../ui/layout";
import type { Table } from "./table";

const STEPS: { step: Step; does: string; lance?: boolean }[] = [
  { step: "compact", does: "Merges small files and drops deleted rows" },
  { step: "update_indexes", does: "Brings new rows into the indexes", lance: true },
  { step: "retrain_indexes", does: "Builds every index anew", lance: true },
  { step: "rewrite_manifests", does: "Merges small manifests", lance: false },
  { step: "expire_versions", does: "Deletes the versions that the policy does not keep" },
  { step: "remove_orphans", does: "Deletes old files that no version names" },
];

export function Maintenance({ table }: { table: Table }) {
  const { entry, branch, isLance } = table;
  const actions = (
    <>
      {entry.privileges.includes("read") && (
        <Dialog
          label="Check files"
          icon={<Stethoscope />}
          confirm="Check"
          submit={(fields) =>
            api.POST("/api/v1/entries/{id}/check", {
              ...about(entry.id),
              body: { branch, deep: fields.checked("deep") },
            })
          }
        >
          The job's details name each missing or damaged file, and the last good version.
          <Checkbox name="deep" label="Decode every row too" />
        </Dialog>
      )}
      {table.writable && (
        <Dialog
          label="Maintain now"
          icon={<Wrench />}
          confirm="Run"
          submit={async (fields) => {
            const steps = fields.all("steps") as Step[];
            if (steps.length === 0) throw new Error("Choose at least one step.");
            await api.POST("/api/v1/entries/{id}/maintain", {
              ...about(entry.id),
              body: { steps, dry_run: fields.checked("dry") },
            });
          }}
        >
          {STEPS.filter(({ lance = isLance }) => lance === isLance).map(({ step, does }) => (
            <Checkbox
              key={step}
              name="steps"
              value={step}
              label={words(step)}
              description={does}
              defaultChecked={step === "compact" || step === "update_indexes"}
            />
          ))}
          <Checkbox name="dry" label="Dry run" description="Only counts what would be deleted" mt="xs" />
        </Dialog>
      )}
      {table.writable && (
        <Dialog
          label="Erase rows"
          icon={<Eraser />}
          confirm="Erase"
          danger
          submit={(fields) =>
            api.POST("/api/v1/entries/{id}/erase", {
              ...about(entry.id),
              body: { filter: fields.text("filter"), branch, dry_run: fields.checked("dry") },
            })
          }
        >
          The rows and all untagged history go for good, here and in the views, exports and clones that have them.
          <TextInput
            name="filter"
            label="Filter"
            placeholder="id = 42"
            classNames={{ input: "mono" }}
            required
            data-autofocus
          />
          <Checkbox
            name="dry"
            label="Dry run"
            description="Only counts the rows and names what would keep them"
            defaultChecked
          />
        </Dialog>
      )}
    </>
  );
  return (
    <>
      <PolicyCard entry={entry} />
      <Card title="Jobs" actions={actions}>
        <Jobs entry={entry.id} />
      </Card>
    </>
  );
}
