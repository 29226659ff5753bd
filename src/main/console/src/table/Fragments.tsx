import { Box, Group, Tooltip } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { about, api, data } from "../api/client";
import { bytes, count, plural } from "../format";
import { Card, Note } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import type { Table } from "./table";

const MOST_DRAWN = 200;

/** A bar for each fragment, as tall as its files are large. The part of it that is deleted is amber. */
export function Fragments({ table }: { table: Table }) {
  const { entry, branch } = table;
  const noun = table.isLance ? "Fragment" : "Data file";
  const fragments = useQuery({
    queryKey: ["table", entry.id, branch, "fragments"],
    queryFn: () => data(api.GET("/api/v1/tables/{id}/fragments", about(entry.id, { branch, limit: MOST_DRAWN }))),
  });
  return (
    <Card title={`${noun} sizes`} note={fragments.data?.next && `The first ${MOST_DRAWN} of ${count(table.fragments)}`}>
      <Loaded query={fragments}>
        {({ items }) => {
          if (items.length === 0) return <Empty title="No data yet" />;
          const sizes = items.map((item) => item.bytes).sort((a, b) => a - b);
          const largest = Math.max(1, ...sizes);
          return (
            <Box px="md" pb="sm">
              <Group h={96} gap={items.length > 50 ? 1 : 4} align="end" wrap="nowrap" mb="xs">
                {items.map(({ name, rows, deleted_rows: deleted = 0, bytes: size }, index) => (
                  <Tooltip
                    key={index}
                    openDelay={0}
                    label={`${noun} ${name}: ${bytes(size)}, ${plural(rows, "row")}${deleted ? `, ${count(deleted)} deleted` : ""}`}
                  >
                    <Box
                      flex={1}
                      maw={44}
                      mih={2}
                      h={`${(100 * size) / largest}%`}
                      bg="indigo.5"
                      bdrs={2}
                      style={{ overflow: "hidden" }}
                    >
                      <Box h={`${(100 * deleted) / Math.max(1, rows + deleted)}%`} bg="yellow.5" />
                    </Box>
                  </Tooltip>
                ))}
              </Group>
              <Note>
                Smallest {bytes(sizes[0])} · median {bytes(sizes[sizes.length >> 1])} · largest {bytes(sizes.at(-1))}
                {items.some((item) => item.deleted_rows) && <div>Amber marks deleted rows</div>}
              </Note>
            </Box>
          );
        }}
      </Loaded>
    </Card>
  );
}
