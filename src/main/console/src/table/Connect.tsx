import { Box, Code } from "@mantine/core";
import { Snippet } from "../ui/bits";
import { Card, Note } from "../ui/layout";
import { icebergSnippets, lanceSnippets } from "./snippets";
import type { Table } from "./table";

export function Connect({ table }: { table: Table }) {
  return (
    <>
      <Note>
        Each snippet takes an API key from <Code>MONODON_KEY</Code>.
        {table.isLance && " Trino reads Iceberg tables, and the Lineage tab exports this one as such."}
      </Note>
      {Object.entries((table.isLance ? lanceSnippets : icebergSnippets)(table.entry.name)).map(([client, code]) => (
        <Card key={client} title={client}>
          <Box px="md" pb="md">
            <Snippet>{code}</Snippet>
          </Box>
        </Card>
      ))}
    </>
  );
}
