import type { Column, Entry, Overview } from "../api/types";

/** One branch of a table, as every tab of its page gets it. */
export interface Table extends Overview {
  entry: Entry;
  /** Undefined for main. */
  branch?: string;
  isLance: boolean;
  writable: boolean;
}

export const METRICS = [
  { value: "l2", label: "L2" },
  { value: "cosine", label: "Cosine" },
  { value: "dot", label: "Dot" },
];

export function isVector({ type }: Pick<Column, "type">): boolean {
  return /^(list of )?list of \d+ (halffloat|float|double|uint8)$/.test(type);
}

/** The model that embeds text for a vector column, if it has one. */
export function modelOf(column: Column): string | undefined {
  return column.metadata["monodon:embedding-model"];
}

export function isText({ type }: Column): boolean {
  return /^(large_)?string$/.test(type);
}

/** A column's name as SQL and the index routes take it. */
export function quoted(name: string): string {
  return /^[a-z_][a-z\d_]*$/.test(name) ? name : "`" + name.replaceAll("`", "``") + "`";
}

/** Iceberg's snapshot ids are long and in no order, so their ends stand for them. */
export function versionLabel(table: Table, version: string): string {
  return table.isLance ? `v${version}` : `…${version.slice(-6)}`;
}
