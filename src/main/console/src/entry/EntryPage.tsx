import { Badge, Breadcrumbs, Button, Text } from "@mantine/core";
import { Shield, ShieldOff, SquareTerminal, Trash2 } from "lucide-react";
import { about, api } from "../api/client";
import { useAction, useEntry } from "../api/hooks";
import { above, partsOf, ROOT } from "../api/names";
import { holds, isRestricted } from "../api/privileges";
import { drop } from "../api/protocols";
import type { Entry } from "../api/types";
import { Import } from "../files/Import";
import { go, href, useRoute } from "../route";
import { firstRowsOf } from "../sql/names";
import { TableTabs } from "../table/TableTabs";
import { KindBadge } from "../ui/bits";
import { Dialog } from "../ui/Dialog";
import { PageHeading } from "../ui/layout";
import { Loaded } from "../ui/states";
import { UsageTab } from "../usage/UsageTab";
import { Contents, NewNamespace } from "./Contents";
import { Details, ViewText } from "./Details";
import { EntryTabs } from "./EntryTabs";
import { Grants } from "./Grants";
import { NewTable } from "./NewTable";
import { PolicyCard } from "./PolicyCard";

export function EntryPage({ id }: { id: string }) {
  return (
    <>
      <Breadcrumbs fz="sm" mb={6} separatorMargin={6}>
        {above(id).map((entry) => (
          <Text key={entry} component="a" href={href({ entry })} c="dimmed" size="sm">
            {partsOf(entry).at(-1) ?? "Catalog"}
          </Text>
        ))}
      </Breadcrumbs>
      <Loaded query={useEntry(id)}>
        {(entry) => (
          <>
            <Heading entry={entry} />
            <Body entry={entry} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Heading({ entry }: { entry: Entry }) {
  const isRoot = entry.id === ROOT;
  const creates = entry.kind === "namespace" && entry.privileges.includes("create");
  const { branch } = useRoute();
  const fills = entry.kind === "lance_table" && holds(entry, "write") && !branch;
  const queries = !["namespace", "generic_table"].includes(entry.kind) && holds(entry, "read");
  return (
    <PageHeading
      title={entry.name.at(-1) ?? "Catalog"}
      badges={
        <>
          {!isRoot && <KindBadge kind={entry.kind} />}
          {entry.protected && <Badge color="teal">Protected</Badge>}
          {isRestricted(entry) && <Badge color="yellow">Only some rows or columns</Badge>}
        </>
      }
      actions={
        <>
          {queries && (
            <Button
              component="a"
              href={href({ page: "sql", query: firstRowsOf(entry.name, branch) })}
              variant="default"
              size="xs"
              leftSection={<SquareTerminal />}
            >
              Query with SQL
            </Button>
          )}
          {(creates || fills) && <Import into={entry} />}
          {creates && <NewTable parent={entry} />}
          {creates && <NewNamespace parent={entry} />}
          {!isRoot && entry.privileges.includes("manage") && <Management entry={entry} />}
        </>
      }
    />
  );
}

function Management({ entry }: { entry: Entry }) {
  const protect = useAction(() =>
    entry.protected
      ? api.DELETE("/api/v1/entries/{id}/protection", about(entry.id))
      : api.PUT("/api/v1/entries/{id}/protection", about(entry.id)),
  );
  return (
    <>
      <Button
        variant="default"
        size="xs"
        leftSection={entry.protected ? <ShieldOff /> : <Shield />}
        onClick={() => protect.mutate()}
      >
        {entry.protected ? "Unprotect" : "Protect"}
      </Button>
      <Dialog
        label="Drop"
        title={`Drop ${entry.id}`}
        icon={<Trash2 />}
        look={{ disabled: entry.protected }}
        confirm="Drop"
        danger
        done={`Dropped ${entry.id}`}
        submit={() => drop(entry).then(() => go({ entry: above(entry.id).at(-1) }))}
      >
        {entry.kind === "namespace"
          ? "Only an empty namespace can be dropped. Its grants and its policy go with it."
          : "Clients lose it at once. Until the undrop period ends, it can be restored from the Dropped page."}
      </Dialog>
    </>
  );
}

function Body({ entry }: { entry: Entry }) {
  if (entry.kind === "lance_table" || entry.kind === "iceberg_table") return <TableTabs entry={entry} />;
  const isNamespace = entry.kind === "namespace";
  return (
    <EntryTabs
      tabs={{
        contents: isNamespace && <Contents namespace={entry} />,
        definition: entry.kind === "iceberg_view" && <ViewText view={entry} />,
        details: <Details entry={entry} />,
        policy: isNamespace && <PolicyCard entry={entry} />,
        usage: isNamespace && entry.privileges.includes("manage") && <UsageTab entry={entry} />,
        grants: entry.privileges.includes("grant") && <Grants entry={entry} />,
      }}
    />
  );
}
