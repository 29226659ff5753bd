import { useQueries } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { about, api, data } from "../api/client";
import { useNameSearch } from "../api/hooks";
import { above, ROOT } from "../api/names";
import type { Item } from "../api/types";

const PAGE = 500;

/** A line of the tree: an entry, or a note, which may stand for a page that is still to be fetched. */
export type Node = { depth: number; item: Item; open: boolean } | { depth: number; note: string; load?: () => void };

/** The lines that the open namespaces give. A namespace's pages are fetched only as they come into view. */
export function useNodes(selected?: string) {
  // For each open namespace, where each of its fetched pages starts.
  const [starts, setStarts] = useState(new Map([[ROOT, [""]]]));

  useEffect(() => {
    if (!selected) return;
    setStarts((now) => new Map([...above(selected).map((id): [string, string[]] => [id, [""]]), ...now]));
  }, [selected]);

  const wanted = [...starts].flatMap(([id, afters]) => afters.map((after) => ({ id, after })));
  const pages = useQueries({
    queries: wanted.map(({ id, after }) => ({
      queryKey: ["tree", id, after],
      queryFn: () => data(api.GET("/api/v1/entries/{id}/children", about(id, { after, limit: PAGE }))),
    })),
  });

  const nodes: Node[] = [];
  function add(id: string, depth: number) {
    // Each page follows on from the one before, also after a change has moved their bounds.
    for (let after: string | undefined = ""; after !== undefined;) {
      const start: string = after;
      const page = pages[wanted.findIndex((page) => page.id === id && page.after === start)];
      if (!page?.data) {
        const load = () => setStarts((now) => new Map(now).set(id, [...new Set(now.get(id)).add(start)]));
        nodes.push({ depth, note: page?.error?.message ?? "Loading…", load: page ? undefined : load });
        return;
      }
      if (!start && page.data.items.length === 0) nodes.push({ depth, note: "Empty" });
      for (const item of page.data.items) {
        const open = item.kind === "namespace" && starts.has(item.id);
        nodes.push({ depth, item, open });
        if (open) add(item.id, depth + 1);
      }
      after = page.data.next;
    }
  }
  add(ROOT, 0);

  function setOpen(id: string, open: boolean) {
    setStarts((now) => new Map(open ? [[id, [""]], ...now] : [...now].filter(([other]) => other !== id)));
  }
  return { nodes, setOpen };
}

export function useMatches(query: string): Node[] | undefined {
  const matches = useNameSearch(query);
  if (!matches.isEnabled) return undefined;
  if (!matches.data) return [{ depth: 0, note: matches.error?.message ?? "Searching…" }];
  const { items, more } = matches.data;
  const nodes: Node[] = items.map((item) => ({ depth: 0, item, open: false }));
  if (more || items.length === 0)
    nodes.push({ depth: 0, note: more ? "Type more to see the rest" : "No name matches" });
  return nodes;
}
