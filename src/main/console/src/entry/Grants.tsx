import { Badge, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { about, api } from "../api/client";
import { findCaller, ME, usePages } from "../api/hooks";
import { ROOT } from "../api/names";
import type { Entry, Privilege } from "../api/types";
import { EntryLink } from "../ui/bits";
import { Dialog, IN_ROW, PRIMARY } from "../ui/Dialog";
import { Card } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";
import { subjectOf, SubjectInput } from "../ui/SubjectInput";
import { AccessCheck } from "./AccessCheck";
import { OwnerNotice } from "./OwnerNotice";
import { RuleInput, ruleOf, RuleText } from "./Rule";

const ALLOWS: Record<Privilege, string> = {
  describe: "See names, schemas and history",
  read: "Read rows and files",
  write: "Read and commit",
  manage: "Write, rename, drop and set policies",
  create: "Make namespaces and tables",
  grant: "Pass on one's own privileges",
  register: "Register files that no table owns",
  own: "Everything; this transfers ownership",
};

const GRANT = "/api/v1/entries/{id}/grants/{subject}/{privilege}";

const takesRule = (entry: Entry, privilege: string) =>
  ["read", "write"].includes(privilege) && !["iceberg_view", "generic_table"].includes(entry.kind);

function PrivilegeInput({ entry }: { entry: Entry }) {
  const [privilege, setPrivilege] = useState("read");
  const offered = Object.entries(ALLOWS).filter(([name]) =>
    name === "register" ? entry.id === ROOT : name !== "create" || entry.kind === "namespace",
  );
  return (
    <>
      <NativeSelect
        name="privilege"
        label="Privilege"
        value={privilege}
        onChange={(event) => setPrivilege(event.target.value)}
        data={offered.map(([value, allows]) => ({ value, label: `${value} · ${allows}` }))}
      />
      {takesRule(entry, privilege) && <RuleInput />}
    </>
  );
}

export function Grants({ entry }: { entry: Entry }) {
  const { id } = entry;
  const grants = usePages(["grants", id], () => api.GET("/api/v1/entries/{id}/grants", about(id)));
  const me = useQuery({ queryKey: ME, queryFn: findCaller, staleTime: "static" }).data;
  const add = (
    <Dialog
      label="Grant"
      title={`Grant on ${id === ROOT ? "the whole catalog" : id}`}
      icon={<Plus />}
      look={PRIMARY}
      confirm="Grant"
      submit={(fields) =>
        api.PUT(GRANT, {
          params: { path: { id, subject: subjectOf(fields), privilege: fields.text("privilege") as Privilege } },
          body: ruleOf(fields),
        })
      }
    >
      <SubjectInput />
      <PrivilegeInput entry={entry} />
      <OwnerNotice id={id} grants={grants.data} />
    </Dialog>
  );
  return (
    <>
      <Card title="Grants" note="A grant on a namespace holds for everything below it." actions={add}>
        <PagedList
          pages={grants}
          identify={(grant) => JSON.stringify(grant)}
          empty={<Empty title="No grants">Only the admin key can reach this.</Empty>}
          fields={[
            { title: "Subject", show: (grant) => grant.subject },
            { title: "Privilege", show: (grant) => <Badge title={ALLOWS[grant.privilege]}>{grant.privilege}</Badge> },
            { title: "Limited to", show: ({ rule }) => rule && <RuleText rule={rule} /> },
            {
              title: "Granted on",
              show: (grant) => (grant.on === id ? "This entry" : <EntryLink id={grant.on} tab="grants" />),
            },
            {
              title: "",
              right: true,
              show: ({ on, subject, privilege, rule }) =>
                on === id && (
                  <>
                    {takesRule(entry, privilege) && (
                      <Dialog
                        label="Rule"
                        title={`Rule of ${subject}`}
                        look={IN_ROW}
                        confirm="Save"
                        submit={(fields) =>
                          api.PUT(GRANT, { params: { path: { id, subject, privilege } }, body: ruleOf(fields) })
                        }
                      >
                        <RuleInput rule={rule} />
                      </Dialog>
                    )}
                    <Dialog
                      label="Revoke"
                      look={IN_ROW}
                      confirm="Revoke"
                      danger
                      submit={() => api.DELETE(GRANT, { params: { path: { id, subject, privilege } } })}
                    >
                      {subject} loses {privilege} here from their next request.
                    </Dialog>
                  </>
                ),
            },
          ]}
        />
      </Card>
      {me?.administrator && <AccessCheck entry={entry} />}
    </>
  );
}
