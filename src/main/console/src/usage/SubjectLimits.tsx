import { NumberInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, data } from "../api/client";
import type { Limits } from "../api/types";
import { count } from "../format";
import { Dialog, IN_ROW } from "../ui/Dialog";
import { Loaded } from "../ui/states";

const ROUTE = "/api/v1/subjects/{subject}/limits";

const LABELS: Record<keyof Limits, string> = {
  requests_per_second: "Requests a second",
  concurrent_requests: "Requests at once",
  embedded_tokens_per_minute: "Embedded tokens a minute",
};
const NAMES = Object.keys(LABELS) as (keyof Limits)[];

export function SubjectLimits({ subject }: { subject: string }) {
  return (
    <Dialog
      label="Limits"
      title={`Limits of ${subject}`}
      look={IN_ROW}
      confirm="Save"
      submit={async (fields) => {
        // Saving a form without its fields would lift every limit.
        if (!NAMES.every((name) => fields.checked(name))) throw new Error("The limits have not been loaded.");
        const body = Object.fromEntries(NAMES.map((name) => [name, fields.number(name)]));
        return api.PUT(ROUTE, { params: { path: { subject } }, body });
      }}
    >
      They hold for each caller, on each server. An empty field takes the lowest limit of the caller&apos;s roles and
      groups.
      <Inputs subject={subject} />
    </Dialog>
  );
}

function Inputs({ subject }: { subject: string }) {
  const limits = useQuery({
    queryKey: ["limits", subject],
    queryFn: () => data(api.GET(ROUTE, { params: { path: { subject } } })),
    gcTime: 0,
  });
  return (
    <Loaded query={limits}>
      {({ own, effective }) =>
        NAMES.map((name) => (
          <NumberInput
            key={name}
            name={name}
            label={LABELS[name]}
            min={1}
            allowDecimal={false}
            defaultValue={own[name]}
            placeholder={
              own[name] === undefined && effective[name] !== undefined ? count(effective[name]) : "No limit of its own"
            }
          />
        ))
      }
    </Loaded>
  );
}
