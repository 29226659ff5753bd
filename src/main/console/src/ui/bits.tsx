import { ActionIcon, Badge, Box, Code, CopyButton, Group, Progress, Text } from "@mantine/core";
import { Boxes, Check, Copy, Eye, FileBox, Folder, Table2 } from "lucide-react";
import { ROOT } from "../api/names";
import type { Kind } from "../api/types";
import { fromNow, percent } from "../format";
import { href } from "../route";

const KINDS = {
  namespace: { label: "Namespace", Icon: Folder, color: "gray" },
  lance_table: { label: "Lance", Icon: Boxes, color: "violet" },
  iceberg_table: { label: "Iceberg", Icon: Table2, color: "cyan" },
  iceberg_view: { label: "Iceberg view", Icon: Eye, color: "cyan" },
  generic_table: { label: "Generic table", Icon: FileBox, color: "orange" },
};

export function KindIcon({ kind }: { kind: Kind }) {
  const { Icon, color, label } = KINDS[kind];
  return <Icon role="img" aria-label={label} color={`var(--mantine-color-${color}-${color === "violet" ? 5 : 6})`} />;
}

export function KindBadge({ kind }: { kind: Kind }) {
  return <Badge color={KINDS[kind].color}>{KINDS[kind].label}</Badge>;
}

export function EntryLink({ id, tab }: { id: string; tab?: string }) {
  return <a href={href({ entry: id, tab })}>{id === ROOT ? "the root" : id}</a>;
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()} style={{ whiteSpace: "nowrap" }}>
      {fromNow(at)}
    </time>
  );
}

export function Share({
  share,
  label,
  color,
  animated,
}: {
  share: number;
  label: string;
  color?: string;
  animated?: boolean;
}) {
  return (
    <Group gap="xs" wrap="nowrap">
      <Progress value={share * 100} w={90} color={color} animated={animated} aria-label={label} />
      <Text size="sm">{percent(share)}</Text>
    </Group>
  );
}

/** Text to be copied. */
export function Snippet({ children }: { children: string }) {
  return (
    <Box pos="relative">
      <Code block p="sm" pr={48} bg="var(--canvas)" tabIndex={0}>
        {children}
      </Code>
      <CopyButton value={children}>
        {({ copied, copy }) => (
          <ActionIcon
            pos="absolute"
            top={7}
            right={7}
            variant="default"
            aria-label={copied ? "Copied" : "Copy"}
            onClick={copy}
          >
            {copied ? <Check /> : <Copy />}
          </ActionIcon>
        )}
      </CopyButton>
    </Box>
  );
}
