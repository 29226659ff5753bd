import { Stack, Tabs } from "@mantine/core";
import type { ReactNode } from "react";
import { words } from "../format";
import { go, useRoute } from "../route";

/** Tabs by their names in the URL. One that is `false` is not offered. */
export function EntryTabs({ tabs, beside }: { tabs: Record<string, ReactNode>; beside?: ReactNode }) {
  const { entry, branch, tab } = useRoute();
  const names = Object.keys(tabs).filter((name) => tabs[name]);
  const shown = names.find((name) => name === tab) ?? names[0] ?? "";
  return (
    <Tabs value={shown} onChange={(name) => go({ entry, branch, tab: name ?? undefined })}>
      <Tabs.List mb="md">
        {names.map((name) => (
          <Tabs.Tab key={name} value={name} px="sm" fw={500}>
            {words(name)}
          </Tabs.Tab>
        ))}
        {beside}
      </Tabs.List>
      <Tabs.Panel key={shown} value={shown}>
        <Stack>{tabs[shown]}</Stack>
      </Tabs.Panel>
    </Tabs>
  );
}
