import { NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import { about, api, data } from "../api/client";
import { holds, isRestricted } from "../api/privileges";
import type { Entry } from "../api/types";
import { EntryTabs } from "../entry/EntryTabs";
import { Grants } from "../entry/Grants";
import { Lineage } from "../lineage/Lineage";
import { go, useRoute } from "../route";
import { Playground } from "../search/Playground";
import { Loaded } from "../ui/states";
import { UsageTab } from "../usage/UsageTab";
import { Connect } from "./Connect";
import { History } from "./History";
import { Indexes } from "./Indexes";
import { Maintenance } from "./Maintenance";
import { Preview } from "./Preview";
import { Summary } from "./Summary";

export function TableTabs({ entry }: { entry: Entry }) {
  const { branch, tab } = useRoute();
  const overview = useQuery({
    queryKey: ["table", entry.id, branch],
    queryFn: () => data(api.GET("/api/v1/tables/{id}", about(entry.id, { branch }))),
  });
  return (
    <Loaded query={overview}>
      {(found) => {
        const isLance = entry.kind === "lance_table";
        const table = { ...found, entry, branch, isLance, writable: entry.privileges.includes("write") };
        const readable = holds(entry, "read");
        const whole = !isRestricted(entry);
        const branches = table.branches.length > 0 && (
          <NativeSelect
            aria-label="Branch"
            size="xs"
            ml="auto"
            leftSection={<GitBranch />}
            data={[{ value: "", label: "main" }, ...table.branches.map(({ name }) => ({ value: name, label: name }))]}
            value={branch ?? ""}
            onChange={(event) => go({ entry: entry.id, tab, branch: event.target.value })}
          />
        );
        return (
          <EntryTabs
            beside={branches}
            tabs={{
              overview: <Summary table={table} />,
              rows: readable && <Preview table={table} />,
              search: readable && isLance && table.version && <Playground table={table} />,
              history: <History table={table} />,
              indexes: whole && isLance && table.version && <Indexes table={table} />,
              lineage: whole && <Lineage table={table} />,
              maintenance: whole && <Maintenance table={table} />,
              usage: whole && entry.privileges.includes("manage") && <UsageTab entry={entry} />,
              grants: entry.privileges.includes("grant") && <Grants entry={entry} />,
              connect: <Connect table={table} />,
            }}
          />
        );
      }}
    </Loaded>
  );
}
