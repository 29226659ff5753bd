import { Box } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { viewTexts } from "../api/protocols";
import type { Entry, Overview } from "../api/types";
import { Snippet } from "../ui/bits";
import { Card } from "../ui/layout";
import { Facts } from "../ui/List";
import { Loaded } from "../ui/states";

export function Details({ entry, table }: { entry: Entry; table?: Overview }) {
  const mono = (text?: string) => text && <span className="mono">{text}</span>;
  return (
    <Card title="Details">
      <Facts
        facts={[
          ["Id", mono(entry.id)],
          ["UUID", mono(entry.uuid)],
          ["Location", mono(entry.location)],
          ["Format version", table?.format_version || undefined],
          ["Partitioned by", mono(table?.partitioning.join(", ") || undefined)],
          [
            "Your privileges",
            [...entry.privileges, ...entry.restricted.map((name) => `${name} in part`)].join(", ") || "None",
          ],
          ...Object.entries((table ?? entry).properties),
        ]}
      />
    </Card>
  );
}

export function ViewText({ view }: { view: Entry }) {
  const definition = useQuery({ queryKey: ["view", view.id], queryFn: () => viewTexts(view) });
  return (
    <Loaded query={definition}>
      {(texts) =>
        texts.map(({ dialect, sql }) => (
          <Card key={dialect} title={`SQL for ${dialect}`}>
            <Box px="md" pb="md">
              <Snippet>{sql}</Snippet>
            </Box>
          </Card>
        ))
      }
    </Loaded>
  );
}
