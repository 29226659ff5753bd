import { Box, Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Heading {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
}

export function PageHeading({ title, note, actions, badges }: Heading & { badges?: ReactNode }) {
  useDocumentTitle(`${title} · Monodon`);
  return (
    <Group justify="space-between" mb="md">
      <Box miw={0} flex="1 1 280px">
        <Group gap="sm">
          <Title order={1} size={24} style={{ overflowWrap: "anywhere" }}>
            {title}
          </Title>
          {badges}
        </Group>
        <Note>{note}</Note>
      </Box>
      <Group gap="xs">{actions}</Group>
    </Group>
  );
}

export function Card({ title, note, actions, children }: Partial<Heading> & { children: ReactNode }) {
  return (
    <section className="card" aria-label={title}>
      {title && (
        <Group justify="space-between" px="md" pt="sm" pb="xs">
          <Box flex="1 1 240px">
            <Title order={2} size={15} fw={650}>
              {title}
            </Title>
            <Note>{note}</Note>
          </Box>
          <Group gap="xs">{actions}</Group>
        </Group>
      )}
      {children}
    </section>
  );
}

export function Note({ children }: { children: ReactNode }) {
  return (
    <Text component="div" c="dimmed" size="sm">
      {children}
    </Text>
  );
}

/** Columns of at least `least` pixels. Mantine's own grids write style elements. */
export function Columns({ least = 420, children }: { least?: number; children: ReactNode }) {
  return (
    <Box className="columns" style={{ "--least": `${least}px` }}>
      {children}
    </Box>
  );
}
