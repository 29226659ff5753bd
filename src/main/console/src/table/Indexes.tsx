import { Badge, Group, NativeSelect, TextInput } from "@mantine/core";
import { ListTree, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { lance } from "../api/protocols";
import type { Column } from "../api/types";
import { bytes, count, percent, plural } from "../format";
import { isActive, JobState, useJobs } from "../pages/JobsPage";
import { Share } from "../ui/bits";
import { Dialog, IN_ROW, PRIMARY } from "../ui/Dialog";
import { Card, Note } from "../ui/layout";
import { Facts, List } from "../ui/List";
import { Empty } from "../ui/states";
import { isText, isVector, METRICS, quoted, type Table } from "./table";

const VECTOR_KINDS = {
  IVF_SQ: "a byte for each item",
  IVF_PQ: "compact codes",
  IVF_RQ: "a bit for each item",
  IVF_FLAT: "whole vectors",
  IVF_HNSW_SQ: "a graph over bytes",
  IVF_HNSW_PQ: "a graph over codes",
  IVF_HNSW_FLAT: "a graph over whole vectors",
};
const SCALAR_KINDS = {
  BTREE: "mostly distinct values",
  BITMAP: "few distinct values",
  ZONEMAP: "values that rise with the rows",
  BLOOMFILTER: "equality, in little space",
};

function kindsFor(column: Column): Record<string, string> {
  if (isVector(column)) {
    const { IVF_FLAT, IVF_HNSW_FLAT } = VECTOR_KINDS;
    return column.type.endsWith("uint8") ? { IVF_FLAT, IVF_HNSW_FLAT } : VECTOR_KINDS;
  }
  if (column.type.startsWith("list of")) return { LABEL_LIST: "membership in a list" };
  return isText(column) ? { FTS: "full-text search", ...SCALAR_KINDS, NGRAM: "parts of strings" } : SCALAR_KINDS;
}

export function Indexes({ table }: { table: Table }) {
  const { entry, branch } = table;
  const builds = (useJobs(entry.id).data ?? []).filter((job) => job.kind === "create_index");
  // The newest build stays in view if it failed.
  const shown = builds.filter((job, index) => isActive(job) || (index === 0 && job.state === "failed"));
  const build = table.writable && (
    <Dialog
      label="Build index"
      icon={<Plus />}
      look={PRIMARY}
      confirm="Build"
      submit={(fields) =>
        api.POST("/v1/table/{id}/create_index", {
          ...lance(entry.name),
          body: {
            column: quoted(fields.text("column")),
            index_type: fields.text("kind"),
            name: fields.optional("name"),
            distance_type: fields.optional("metric"),
            ...(fields.text("kind") === "FTS" && { with_position: true }),
            branch,
          },
        })
      }
    >
      <IndexFields columns={table.columns.filter((column) => !column.blob && column.type !== "struct")} />
    </Dialog>
  );
  return (
    <>
      {shown.length > 0 && (
        <Card title="Builds">
          <Facts
            facts={shown.map((job) => [
              (job.spec as { request: { name: string } }).request.name,
              <Group>
                <JobState job={job} /> {job.error?.message}
              </Group>,
            ])}
          />
        </Card>
      )}
      <Card title="Indexes" note="Rows that an index lacks are scanned until they join it." actions={build}>
        <List
          items={table.indexes}
          identify={({ name }) => name}
          empty={
            <Empty title="No indexes" icon={<ListTree />}>
              Filters and vector searches work without one. An index makes them faster, and full-text search needs one.
            </Empty>
          }
          fields={[
            { title: "Name", show: ({ name }) => name },
            { title: "Column", show: ({ column }) => column },
            {
              title: "Kind",
              show: ({ kind, metric }) => <Badge>{[kind, metric?.toUpperCase()].filter(Boolean).join(" · ")}</Badge>,
            },
            {
              title: "Coverage",
              show: ({ indexed_rows: indexed = 0, unindexed_rows: lacking = 0 }) => (
                <>
                  <Share
                    label="Coverage"
                    share={lacking ? indexed / (indexed + lacking) : 1}
                    color={lacking ? "yellow" : "teal"}
                  />
                  {lacking > 0 && <Note>{plural(lacking, "row")} to go</Note>}
                </>
              ),
            },
            {
              title: "Recall@10",
              right: true,
              show: ({ metric, recall, recall_queries: queries }) =>
                recall === undefined ? (
                  metric ? (
                    <Note>No search checked yet</Note>
                  ) : (
                    "–"
                  )
                ) : (
                  <>
                    {percent(recall)}
                    <Note>in {plural(queries ?? 0, "check")}</Note>
                  </>
                ),
            },
            { title: "Segments", right: true, show: ({ segments }) => count(segments) },
            { title: "Size", right: true, show: (index) => bytes(index.bytes) },
            table.writable && {
              title: "",
              right: true,
              show: ({ name }) => {
                const { path, query } = lance(entry.name).params;
                const params = { path: { ...path, name }, query: { ...query, branch } };
                const drop = () => api.POST("/v1/table/{id}/index/{name}/drop", { params });
                return (
                  <Dialog
                    label="Drop"
                    title={`Drop the index ${name}`}
                    look={IN_ROW}
                    confirm="Drop"
                    danger
                    submit={drop}
                  >
                    The rows stay, and the index can be built again.
                  </Dialog>
                );
              },
            },
          ]}
        />
      </Card>
    </>
  );
}

function IndexFields({ columns }: { columns: Column[] }) {
  const [column, setColumn] = useState(columns.find(isVector) ?? columns[0]);
  if (!column) return "No column of this table can be indexed.";
  return (
    <>
      <NativeSelect
        name="column"
        label="Column"
        data-autofocus
        data={columns.map(({ name, type }) => ({ value: name, label: `${name} · ${type}` }))}
        value={column.name}
        onChange={(event) => setColumn(columns.find(({ name }) => name === event.target.value))}
      />
      <NativeSelect
        key={column.name}
        name="kind"
        label="Kind"
        data={Object.entries(kindsFor(column)).map(([value, use]) => ({ value, label: `${value} · ${use}` }))}
      />
      {isVector(column) && (
        <NativeSelect name="metric" label="Metric" data={column.type.endsWith("uint8") ? ["hamming"] : METRICS} />
      )}
      <TextInput
        name="name"
        label="Name"
        description="An index of the name that you give is replaced. Without one, only an index of this kind is."
        placeholder={`${column.name}_idx`}
      />
    </>
  );
}
