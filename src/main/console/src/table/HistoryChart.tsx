import { Box, Tooltip } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import type { Overview, Version } from "../api/types";
import { compact, count, fromNow } from "../format";
import { versionLabel, type Table } from "./table";

export type TypedRef = Overview["tags"][number] & { type: "tag" | "branch" };

export const REF_COLORS = { tag: "teal", branch: "grape" };

const HEIGHT = 220;
const [LEFT, RIGHT, TOP, BOTTOM] = [48, 32, 56, 28];
const LINE = "var(--mantine-color-indigo-5)";
const LABEL_LANES = 3;

interface Props {
  table: Table;
  /** The oldest first. */
  versions: Version[];
  refsAt: (version: string) => TypedRef[];
}

/** The rows of each version, with a flag for each tag and branch. */
export function HistoryChart({ table, versions, refsAt }: Props) {
  const { ref, width } = useElementSize();
  const most = Math.max(2, ...versions.map(({ rows }) => rows ?? 0));
  const step = Math.max(0, width - LEFT - RIGHT) / (versions.length - 1);
  const floor = HEIGHT - BOTTOM;
  const heightOf = (rows: number) => floor - ((floor - TOP) * rows) / most;
  const points = versions.map((version, index) => ({
    ...version,
    x: LEFT + index * step,
    y: heightOf(version.rows ?? 0),
  }));
  const line = points.map(({ x, y }, index) => `${index ? "L" : "M"}${x} ${y}`).join("");
  const labelEvery = Math.ceil(72 / Math.max(1, step));
  const flags = points.flatMap((point) => refsAt(point.version).map((flag) => ({ ...point, ...flag })));
  return (
    <Box ref={ref} mx="md" mb="xs">
      <svg className="chart" width="100%" height={HEIGHT} role="img" aria-label="The rows of each version">
        {[0, most / 2, most].map((rows) => (
          <g key={rows}>
            <line className="rule" x1={LEFT} x2={width - RIGHT} y1={heightOf(rows)} y2={heightOf(rows)} />
            <text x={LEFT - 10} y={heightOf(rows) + 4} textAnchor="end">
              {compact(rows)}
            </text>
          </g>
        ))}
        <path d={`${line}V${floor}H${LEFT}Z`} fill={LINE} opacity={0.12} />
        <path d={line} fill="none" stroke={LINE} strokeWidth={2} strokeLinejoin="round" />
        {flags.map(({ type, name, x, y }, index) => {
          const top = 4 + 15 * (index % LABEL_LANES);
          const color = `var(--mantine-color-${REF_COLORS[type]}-text)`;
          const toLeft = x > width / 2;
          return (
            <g key={type + name}>
              <line
                x1={x}
                x2={x}
                y1={top}
                y2={y}
                stroke={color}
                strokeDasharray={type === "branch" ? "3 3" : undefined}
              />
              <text
                x={x + (toLeft ? -6 : 6)}
                y={top + 9}
                fill={color}
                fontWeight={600}
                textAnchor={toLeft ? "end" : "start"}
              >
                {type} {name}
              </text>
            </g>
          );
        })}
        {points.map(({ version, operation, rows, committed, x, y }, index) => (
          <g key={version}>
            <Tooltip
              openDelay={0}
              label={[versionLabel(table, version), operation, `${count(rows)} rows`, fromNow(committed)]
                .filter(Boolean)
                .join(" · ")}
            >
              <circle cx={x} cy={y} r={3.5} fill={LINE} stroke="transparent" strokeWidth={16} />
            </Tooltip>
            {(points.length - 1 - index) % labelEvery === 0 && (
              <text x={x} y={HEIGHT - 8} textAnchor="middle">
                {versionLabel(table, version)}
              </text>
            )}
          </g>
        ))}
      </svg>
    </Box>
  );
}
