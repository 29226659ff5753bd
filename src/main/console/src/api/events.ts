import { useDocumentVisibility } from "@mantine/hooks";
import { useEffect } from "react";
import { api, ApiError, data } from "./client";
import { queries, reload } from "./hooks";
import type { CatalogEvent } from "./types";

const NAMES = [["tree"], ["children"], ["names"], ["entry"], ["dropped"], ["releases"]];
const ALL = [...NAMES, ["table"], ["view"], ["grants"], ["jobs"]];

/** The keys of the queries that an event outdates. Rows and searches are of one version, and stay. */
function outdatedBy({ type, subject }: CatalogEvent): string[][] {
  const table = ["table", subject];
  const groups: Record<string, string[][]> = {
    entry: [...NAMES, table, ["jobs"]],
    table: [table, ["entry", subject], ["view", subject]],
    grant: [...NAMES, ["grants"]],
    release: [table, ["releases"]],
    job: [table, ["jobs"]],
  };
  return groups[type.split(".")[2] ?? ""] ?? ALL;
}

const pause = (millis: number) => new Promise((resolve) => setTimeout(resolve, millis));

async function follow(signal: AbortSignal) {
  // Undefined once events have been passed over, which outdates everything.
  let after: string | undefined = "now";
  while (!signal.aborted) {
    try {
      const query: { after: string; wait: number } = { after: after ?? "now", wait: after ? 25 : 0 };
      const page = await data(api.GET("/api/v1/events", { params: { query }, signal }));
      const keys = after ? page.items.flatMap(outdatedBy) : ALL;
      after = page.more ? undefined : page.next;
      // The event of this page's own change can come before its reply, and would take away the dialog that awaits that.
      while (queries.isMutating() > 0) await pause(100);
      await Promise.all([...new Map(keys.map((key) => [key.join(), key])).values()].map(reload));
      // A busy table is read again once a second, and not for each commit.
      if (keys.length > 0) await pause(1000);
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) return;
      after = undefined;
      await pause(5000);
    }
  }
}

/** Keeps what is shown up to date. A hidden tab does not wait, since a browser has few connections to one server. */
export function useEvents() {
  const visible = useDocumentVisibility() === "visible";
  useEffect(() => {
    const stop = new AbortController();
    if (visible) void follow(stop.signal);
    return () => stop.abort();
  }, [visible]);
}
