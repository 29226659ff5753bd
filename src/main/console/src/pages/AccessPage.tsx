import { Group, Pill, SegmentedControl, TextInput } from "@mantine/core";
import { Plus, Users } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { useAction, usePages } from "../api/hooks";
import { words } from "../format";
import { Time } from "../ui/bits";
import { Dialog, IN_ROW, PRIMARY } from "../ui/Dialog";
import { Card, PageHeading } from "../ui/layout";
import { PagedList } from "../ui/List";
import { Empty } from "../ui/states";
import { SUBJECT_TYPES, SubjectInput, subjectOf } from "../ui/SubjectInput";
import { SubjectLimits } from "../usage/SubjectLimits";
import { Keys } from "./Keys";

const SUBJECT = "/api/v1/subjects/{subject}";
const MEMBERSHIP = "/api/v1/subjects/{subject}/roles/{role}";

export function AccessPage() {
  const [type, setType] = useState("");
  const subjects = usePages(["subjects", type], (after) =>
    api.GET("/api/v1/subjects", { params: { query: { type: type || undefined, after } } }),
  );
  const types = [{ value: "", label: "All" }, ...SUBJECT_TYPES.map((value) => ({ value, label: words(value) + "s" }))];
  return (
    <>
      <PageHeading
        title="Access"
        note="Services, users, groups and roles. Grant them privileges on a namespace's or table's own page."
        actions={
          <>
            <SegmentedControl aria-label="Type" size="xs" data={types} value={type} onChange={setType} />
            <Dialog
              label="New subject"
              icon={<Plus />}
              look={PRIMARY}
              confirm="Create"
              submit={(fields) => api.PUT(SUBJECT, { params: { path: { subject: subjectOf(fields) } } })}
            >
              A service signs in with keys. Users and groups come from the identity provider, and a role has any of them
              as members.
              <SubjectInput />
            </Dialog>
          </>
        }
      />
      <Card>
        <PagedList
          pages={subjects}
          identify={({ subject }) => subject}
          empty={<Empty title="No subjects of this type" icon={<Users />} />}
          fields={[
            { title: "Subject", show: ({ subject }) => subject },
            {
              title: "Roles",
              show: ({ subject, roles }) => !subject.startsWith("role:") && <Roles subject={subject} roles={roles} />,
            },
            { title: "Groups", show: ({ groups }) => groups.join(", ") },
            { title: "Created", show: ({ created }) => <Time at={created} /> },
            {
              title: "",
              right: true,
              show: ({ subject }) => (
                <>
                  {subject.startsWith("service:") && <Keys subject={subject} />}
                  <SubjectLimits subject={subject} />
                  <Dialog
                    label="Delete"
                    title={`Delete ${subject}`}
                    look={IN_ROW}
                    confirm="Delete"
                    danger
                    submit={() => api.DELETE(SUBJECT, { params: { path: { subject } } })}
                  >
                    Its keys, roles and grants go with it.
                  </Dialog>
                </>
              ),
            },
          ]}
        />
      </Card>
    </>
  );
}

function Roles({ subject, roles }: { subject: string; roles: string[] }) {
  const leave = useAction((role: string) => api.DELETE(MEMBERSHIP, { params: { path: { subject, role } } }));
  return (
    <Group gap={4}>
      {roles.map((role) => (
        <Pill
          key={role}
          withRemoveButton
          onRemove={() => leave.mutate(role)}
          removeButtonProps={{ "aria-label": `Leave ${role}`, "aria-hidden": false, tabIndex: 0 }}
        >
          {role}
        </Pill>
      ))}
      <Dialog
        label="Add role"
        title={`Add ${subject} to a role`}
        look={IN_ROW}
        confirm="Add"
        submit={(fields) =>
          api.PUT(MEMBERSHIP, {
            params: { path: { subject, role: "role:" + fields.text("role").replace(/^role:/, "") } },
          })
        }
      >
        <TextInput name="role" label="Role" description="Members of admin may do anything." required data-autofocus />
      </Dialog>
    </Group>
  );
}
