import { ActionIcon, Drawer, Group, Text, Tooltip } from "@mantine/core";
import { Maximize2, Sparkles } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Row, Rows } from "../api/types";
import { href } from "../route";
import { isVector, type Table } from "../table/table";
import { Facts, List } from "../ui/List";
import { BlobValue } from "./pictures";
import { Value } from "./Value";

const SCORES = ["_distance", "_score", "_relevance_score"];

/** Rows of a table, or without one the result of a statement, whose columns are shown as they come. */
export function RowGrid({ table, rows, empty }: { table?: Table; rows: Rows; empty: ReactNode }) {
  const [opened, setOpened] = useState<Row>();
  const columns = table
    ? rows.columns
        .filter(({ name }) => name !== "_rowid")
        .sort((a, b) => Number(SCORES.includes(b.name)) - Number(SCORES.includes(a.name)))
    : rows.columns;
  const hasVectors = table?.isLance && table.columns.some(isVector);

  function show(row: Row, { name, type }: Rows["columns"][number], whole = false) {
    const value = row[name];
    if (SCORES.includes(name) && typeof value === "number") return <span className="mono">{value.toFixed(4)}</span>;
    return value && table?.columns.some((column) => column.blob && column.name === name) ? (
      <BlobValue table={table} version={rows.version} column={name} row={row} whole={whole} />
    ) : (
      <Value value={value} type={type} whole={whole} />
    );
  }

  return (
    <>
      <List
        items={rows.rows}
        empty={empty}
        fields={[
          {
            title: "",
            width: hasVectors ? 88 : 60,
            show: (row) => (
              <Group gap={0} wrap="nowrap">
                <Tooltip label="Open the row">
                  <ActionIcon aria-label="Open the row" onClick={() => setOpened(row)}>
                    <Maximize2 />
                  </ActionIcon>
                </Tooltip>
                {hasVectors && (
                  <Tooltip label="More like this">
                    <ActionIcon
                      component="a"
                      aria-label="More like this"
                      href={href({
                        entry: table.entry.id,
                        branch: table.branch,
                        tab: "search",
                        like: `_rowid = ${row._rowid}`,
                      })}
                    >
                      <Sparkles />
                    </ActionIcon>
                  </Tooltip>
                )}
              </Group>
            ),
          },
          ...columns.map((column) => ({
            title: (
              <>
                <Text inherit c="var(--mantine-color-text)">
                  {column.name}
                </Text>
                <Text inherit fw={400} truncate maw={200}>
                  {table?.columns.find(({ name }) => name === column.name)?.type ?? column.type}
                </Text>
              </>
            ),
            show: (row: Row) => show(row, column),
          })),
        ]}
      />
      <Drawer opened={opened !== undefined} onClose={() => setOpened(undefined)} position="right" size="lg" title="Row">
        {opened && <Facts facts={rows.columns.map((column) => [column.name, show(opened, column, true)])} />}
      </Drawer>
    </>
  );
}
