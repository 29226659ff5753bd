import { Box, Group, NativeSelect } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { ChartColumn } from "lucide-react";
import { useState } from "react";
import type { Rows } from "../api/types";
import { plural } from "../format";
import { Note } from "../ui/layout";
import { Empty } from "../ui/states";
import { roundScale, tickLabel } from "./scale";

const HEIGHT = 280;
const [LEFT, RIGHT, TOP, FLOOR] = [52, 16, 12, HEIGHT - 28];
const LABEL_WIDTH = 84;
const COLOR = "var(--mantine-color-indigo-5)";

type Column = Rows["columns"][number];

interface Point {
  label: string;
  /** Its place on a continuous axis, if the column has one. */
  at: number;
  value: number;
}

const isNumber = ({ type }: Column) => /^(u?int\d+|halffloat|float|double|decimal.*)$/.test(type);
const isTime = ({ type }: Column) => /^(date|timestamp)/.test(type);

/** One column of numbers against another column, for the rows that are shown. */
export function Chart({ result: { columns, rows } }: { result: Rows }) {
  const numbers = columns.filter(isNumber);
  const [yName, setY] = useState(numbers.at(-1)?.name);
  const [xName, setX] = useState((columns.find(({ name }) => name !== yName) ?? columns[0])?.name);
  const x = columns.find(({ name }) => name === xName);
  const [kind, setKind] = useState(x && isTime(x) ? "Line" : "Bars");
  if (!x || yName === undefined) {
    return (
      <Empty title="Nothing to chart" icon={<ChartColumn />}>
        A chart needs a column of numbers.
      </Empty>
    );
  }
  const continuous = kind !== "Bars" && (isNumber(x) || isTime(x));
  const points = rows
    .map(({ [x.name]: key, [yName]: value }) => ({
      label: typeof key === "object" ? JSON.stringify(key) : String(key),
      at: isTime(x) ? Date.parse(String(key)) : Number(key ?? NaN),
      value: Number(value ?? NaN),
    }))
    .filter(({ at, value }) => Number.isFinite(value) && (!continuous || Number.isFinite(at)));
  if (continuous) points.sort((a, b) => a.at - b.at);
  const select = (label: string, options: string[], value: string, set: (value: string) => void) => (
    <NativeSelect size="xs" label={label} data={options} value={value} onChange={(event) => set(event.target.value)} />
  );
  const names = (some: Column[]) => some.map(({ name }) => name);
  return (
    <Box px="md" pb="md">
      <Group gap="xs" mb="xs">
        {select("Kind", ["Bars", "Line", "Points"], kind, setKind)}
        {select("Horizontal", names(columns), x.name, setX)}
        {select("Vertical", names(numbers), yName, setY)}
      </Group>
      {points.length > 0 && (
        <Plot title={`${yName} by ${x.name}`} kind={kind} points={points} continuous={continuous} />
      )}
      {points.length < rows.length && (
        <Note>Left out: {plural(rows.length - points.length, "row")} with no value.</Note>
      )}
    </Box>
  );
}

function Plot({
  title,
  kind,
  points,
  continuous,
}: {
  title: string;
  kind: string;
  points: Point[];
  continuous: boolean;
}) {
  const { ref, width } = useElementSize();
  const span = Math.max(0, width - LEFT - RIGHT);
  const band = span / points.length;
  const vertical = roundScale([...points.map(({ value }) => value), ...(kind === "Bars" ? [0] : [])], 4);
  const heightOf = (value: number) => FLOOR - (FLOOR - TOP) * vertical.share(value);
  const [first, last] = [points[0]?.at ?? 0, points.at(-1)?.at ?? 0];
  const placed = points.map((point, index) => ({
    ...point,
    x:
      LEFT +
      (continuous && last > first
        ? (0.04 + (0.92 * (point.at - first)) / (last - first)) * span
        : (index + 0.5) * band),
    y: heightOf(point.value),
  }));
  // Few bars each have a label, cut to fit. Otherwise labels are left out so that they do not overlap.
  const room = !continuous && band >= 36 ? band : LABEL_WIDTH;
  const labelled = placed.reduce<typeof placed>(
    (kept, point) => (point.x - (kept.at(-1)?.x ?? -Infinity) >= room - 1 ? [...kept, point] : kept),
    [],
  );
  const letters = Math.floor(room / 7);
  const bar = Math.min(64, band * 0.8);
  return (
    <div ref={ref}>
      <svg className="chart" width="100%" height={HEIGHT} role="img" aria-label={title}>
        {vertical.ticks.map((tick, index) => (
          <g key={index}>
            <line className="rule" x1={LEFT} x2={LEFT + span} y1={heightOf(tick)} y2={heightOf(tick)} />
            <text x={LEFT - 8} y={heightOf(tick) + 4} textAnchor="end">
              {tickLabel(tick)}
            </text>
          </g>
        ))}
        {kind === "Line" && (
          <polyline
            points={placed.map(({ x, y }) => `${x},${y}`).join(" ")}
            fill="none"
            stroke={COLOR}
            strokeWidth={2}
          />
        )}
        {placed.map(({ label, value, x, y }, index) => (
          <g key={index} fill={COLOR}>
            <title>{`${label}: ${value}`}</title>
            {kind === "Bars" ? (
              <rect x={x - bar / 2} width={bar} y={Math.min(y, heightOf(0))} height={Math.abs(y - heightOf(0))} />
            ) : (
              <circle cx={x} cy={y} r={kind === "Line" ? 2 : 3.5} />
            )}
          </g>
        ))}
        {labelled.map(({ label, x }, index) => (
          <text key={index} x={x} y={HEIGHT - 8} textAnchor="middle">
            {label.length > letters ? label.slice(0, letters - 1) + "…" : label}
          </text>
        ))}
      </svg>
    </div>
  );
}
