import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { bytes, count } from "../format";
import { isVector } from "../table/table";
import { imageType, Picture } from "./pictures";

const LONGEST_IN_GRID = 300;

/** One value of a row: short for a grid, or `whole`. */
export function Value({ value, type, whole }: { value: unknown; type: string; whole: boolean }) {
  if (value === null || value === undefined) {
    return (
      <Text span inherit c="dimmed" fs="italic">
        null
      </Text>
    );
  }
  const binary = /binary|^fixed\[/.test(type)
    ? value
    : type.startsWith("struct")
      ? (value as { bytes?: unknown }).bytes
      : undefined;
  if (typeof binary === "string") {
    const image = imageType(
      atob(
        binary
          .slice(0, 16)
          .replace(/[^A-Za-z\d+/]/g, "")
          .padEnd(16, "A"),
      ),
    );
    if (image) return <Picture source={`data:${image};base64,${binary}`} whole={whole} />;
    if (binary === value && !whole) return <Size>{bytes(Math.floor((binary.replace(/=+$/, "").length * 3) / 4))}</Size>;
  }
  if (!whole && Array.isArray(value) && (isVector({ type }) || (value.length > 8 && typeof value[0] === "number"))) {
    return (
      <span className="value mono">
        {abbreviate(value)} <Size>× {count(value.length)}</Size>
      </span>
    );
  }
  const text =
    typeof value === "object" ? JSON.stringify(value, null, whole && !Array.isArray(value) ? 2 : 0) : String(value);
  return (
    <span className={typeof value === "object" ? "value mono" : "value"} data-whole={whole}>
      {whole ? text : text.slice(0, LONGEST_IN_GRID)}
    </span>
  );
}

function Size({ children }: { children: ReactNode }) {
  return (
    <Text span inherit c="dimmed">
      {children}
    </Text>
  );
}

function abbreviate(vector: unknown[]): string {
  const first = vector.slice(0, Array.isArray(vector[0]) ? 1 : 3);
  const items = first.map((item) =>
    Array.isArray(item) ? abbreviate(item) : typeof item === "number" ? Number(item.toPrecision(3)) : String(item),
  );
  return `[${items.join(", ")}${vector.length > first.length ? ", …" : ""}]`;
}
