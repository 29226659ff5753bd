import { NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { about, api, data } from "../api/client";
import type { Column } from "../api/types";
import { go } from "../route";
import { modelOf, type Table } from "../table/table";
import { Dialog, IN_ROW } from "../ui/Dialog";

export function useModels(): string[] {
  const models = useQuery({ queryKey: ["models"], queryFn: () => data(api.GET("/api/v1/models")) });
  return (models.data?.items ?? []).map(({ name }) => name);
}

/** For a computed embedding, and nothing for any other column. */
export function ChangeModel({ table, column }: { table: Table; column: Column }) {
  if (!table.writable || !modelOf(column) || !column.metadata.computed_column) return null;
  return (
    <Dialog
      label="Change model"
      title={`Embed ${column.name} again`}
      look={IN_ROW}
      confirm="Embed"
      submit={async (fields) => {
        const body = { column: column.name, model: fields.text("model"), branch: table.branch };
        await api.POST("/api/v1/tables/{id}/embed", { ...about(table.entry.id), body });
        go({ entry: table.entry.id, tab: "maintenance" });
      }}
    >
      The column keeps its vectors until a job has made all the new ones.
      <ModelChoice chosen={modelOf(column)} />
    </Dialog>
  );
}

function ModelChoice({ chosen }: { chosen?: string }) {
  const models = useModels();
  return <NativeSelect key={models.length} name="model" label="Model" data={models} defaultValue={chosen} required />;
}
