import { Badge, Box, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { isRestricted } from "../api/privileges";
import type { Column } from "../api/types";
import { Details } from "../entry/Details";
import { bytes, count } from "../format";
import { ChangeModel } from "../lineage/models";
import { Time } from "../ui/bits";
import { Card, Columns, Note } from "../ui/layout";
import { List } from "../ui/List";
import { Empty } from "../ui/states";
import { Fragments } from "./Fragments";
import { modelOf, versionLabel, type Table } from "./table";

export function Summary({ table }: { table: Table }) {
  return (
    <>
      {!isRestricted(table.entry) && (
        <Columns least={140}>
          <Figure name={table.isLance ? "Rows" : "Rows in data files"}>{count(table.rows)}</Figure>
          <Figure name="Size">{bytes(table.bytes)}</Figure>
          <Figure name={table.isLance ? "Fragments" : "Data files"}>{count(table.fragments)}</Figure>
          <Figure name={table.isLance ? "Version" : "Snapshot"}>
            {table.version ? versionLabel(table, table.version) : "None"}
          </Figure>
          <Figure name="Last commit">{table.committed ? <Time at={table.committed} /> : "Never"}</Figure>
          <Figure name="Written by users">{bytes(table.bytes_written?.by_users ?? 0)}</Figure>
          <Figure name="Written by upkeep">{bytes(table.bytes_written?.by_upkeep ?? 0)}</Figure>
        </Columns>
      )}
      <Columns>
        <Schema table={table} />
        <Stack>
          {table.entry.privileges.includes("read") && <Fragments table={table} />}
          <Details entry={table.entry} table={table} />
        </Stack>
      </Columns>
    </>
  );
}

function Figure({ name, children }: { name: string; children: ReactNode }) {
  return (
    <Box className="card" px="md" py="sm">
      <Note>{name}</Note>
      <Text fz={20} fw={650}>
        {children}
      </Text>
    </Box>
  );
}

function flatten(columns: Column[], parents: string[] = []): (Column & { path: string[] })[] {
  return columns.flatMap((column) => {
    const path = [...parents, column.name];
    // A list of plain values says all in its type.
    const plainList = column.type.startsWith("list of") && column.children.every((item) => item.children.length === 0);
    return [{ ...column, path }, ...(plainList ? [] : flatten(column.children, path))];
  });
}

function Schema({ table }: { table: Table }) {
  return (
    <Card title="Schema">
      <List
        items={flatten(table.columns)}
        empty={<Empty title="No schema yet">The table is declared, and its first write gives it columns.</Empty>}
        fields={[
          {
            title: "Column",
            show: ({ name, path, comment }) => (
              <Box pl={(path.length - 1) * 16} fw={500}>
                {name}
                <Note>{comment}</Note>
              </Box>
            ),
          },
          {
            title: "Type",
            show: (column) => (
              <>
                <span className="mono">{column.type}</span>
                {modelOf(column) && <Note>Embedded by {modelOf(column)}</Note>}
                <ChangeModel table={table} column={column} />
              </>
            ),
          },
          {
            title: "",
            show: ({ path, nullable }) => (
              <Group gap={4} justify="flex-end">
                {table.indexes
                  .filter(({ column }) => column === path.join("."))
                  .map(({ name, kind }) => (
                    <Badge key={name} title={`Index ${name}`}>
                      {kind}
                    </Badge>
                  ))}
                {!nullable && <Badge color="gray">Required</Badge>}
              </Group>
            ),
          },
        ]}
      />
    </Card>
  );
}
