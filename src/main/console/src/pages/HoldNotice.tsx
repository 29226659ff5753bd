import { Alert, Group } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, data } from "../api/client";
import { Dialog } from "../ui/Dialog";

const NAMED = 10;

/** Tells an administrator what waits after a restore, and ends the wait. */
export function HoldNotice() {
  const held = useQuery({ queryKey: ["hold"], queryFn: () => data(api.GET("/api/v1/deletion-hold")) }).data?.held;
  const waiting = useQuery({
    queryKey: ["hold", "tables"],
    queryFn: () => data(api.GET("/api/v1/deletion-hold/tables")),
    enabled: held === true,
  }).data?.items;
  if (!held) return null;
  return (
    <Alert color="yellow" title="The catalog was restored from a backup, and is on hold" mb="md">
      No file is deleted, and earlier keys and all users wait.
      {waiting?.length ? ` So do ${waiting.length} Iceberg tables or views with newer commits.` : ""}
      <Group mt="sm">
        {waiting?.length ? (
          <Dialog
            label="Roll forward"
            title="Roll forward"
            confirm="Roll forward"
            submit={() => api.POST("/api/v1/deletion-hold/roll-forward")}
          >
            Each is pointed at its newest metadata file. Where there are several, register the right one yourself.
            <ul>
              {waiting.slice(0, NAMED).map(({ id, newer }) => (
                <li key={id}>{newer.length > 1 ? `${id}: ${newer.join(" or ")}` : id}</li>
              ))}
            </ul>
          </Dialog>
        ) : (
          <Dialog
            label="Lift the hold"
            title="Lift the hold"
            confirm="Lift"
            danger
            submit={() => api.DELETE("/api/v1/deletion-hold")}
          >
            First revoke anew the keys and grants that were revoked since the backup, and register the tables and clones
            made since.
          </Dialog>
        )}
      </Group>
    </Alert>
  );
}
