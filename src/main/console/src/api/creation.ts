// Empty tables, made through each format's own protocol.
import {
  bool,
  binary,
  columnFromArray,
  dateDay,
  field,
  fixedSizeList,
  float32,
  float64,
  int32,
  int64,
  tableFromColumns,
  tableToIPC,
  timestamp,
  TimeUnit,
  utf8,
  type DataType,
} from "@uwdata/flechette";
import { send } from "./client";
import { icebergNamespace, SEPARATOR } from "./protocols";

/** Each type in Arrow and in Iceberg. */
const TYPES = {
  string: [utf8(), "string"],
  int32: [int32(), "int"],
  int64: [int64(), "long"],
  float: [float32(), "float"],
  double: [float64(), "double"],
  boolean: [bool(), "boolean"],
  date: [dateDay(), "date"],
  timestamp: [timestamp(TimeUnit.MICROSECOND, "UTC"), "timestamptz"],
  binary: [binary(), "binary"],
} satisfies Record<string, [DataType, string]>;

export type ColumnType = keyof typeof TYPES | "vector";

export const COLUMN_TYPES = [...Object.keys(TYPES), "vector"];

interface NewColumn {
  name: string;
  type: ColumnType;
  /** Of a Lance table's vectors. */
  length?: number;
}

export function createTable(name: string[], isLance: boolean, columns: NewColumn[]) {
  const twice = columns.find((column, index) => columns.findIndex(({ name }) => name === column.name) < index);
  if (twice) throw new Error(`Two columns are named '${twice.name}'.`);
  return send(isLance ? lanceTable(name, columns) : icebergTable(name, columns));
}

function lanceTable(name: string[], columns: NewColumn[]) {
  const empty = columns.map(({ name, type, length = 0 }): [string, ReturnType<typeof columnFromArray>] => [
    name,
    columnFromArray([], type === "vector" ? fixedSizeList(field("item", float32()), length) : TYPES[type][0]),
  ]);
  const query = new URLSearchParams({ delimiter: SEPARATOR });
  return new Request(`/v1/table/${encodeURIComponent(name.join(SEPARATOR))}/create?${query}`, {
    method: "POST",
    headers: { "Content-Type": "application/vnd.apache.arrow.stream" },
    body: tableToIPC(tableFromColumns(empty), { format: "stream" }) as BodyInit,
  });
}

function icebergTable(name: string[], columns: NewColumn[]) {
  const fields = columns.map(({ name, type }, index) => ({
    id: index + 1,
    name,
    required: false,
    type:
      type === "vector"
        ? { type: "list", "element-id": columns.length + index + 1, element: "float", "element-required": false }
        : TYPES[type][1],
  }));
  return new Request(`/iceberg/v1/namespaces/${icebergNamespace(name)}/tables`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ name: name.at(-1), schema: { type: "struct", fields } }),
  });
}
