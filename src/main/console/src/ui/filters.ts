import { useDebouncedValue } from "@mantine/hooks";
import { useMemo, type ChangeEvent } from "react";
import { href, useRoute } from "../route";

/** A page's filters. They are kept in the URL, so that a link and Back find them again. */
export function useFilters() {
  const route = useRoute() as Record<string, string | undefined>;
  const [settled] = useDebouncedValue(route, 300);
  const values: typeof route = useMemo(
    () => Object.fromEntries(Object.entries(settled).map(([name, text]) => [name, text?.trim() || undefined])),
    [settled],
  );
  const field = (name: string) => ({
    size: "xs",
    flex: "1 1 120px",
    value: route[name] ?? "",
    onChange({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) {
      history.replaceState(null, "", href({ ...route, [name]: target.value }));
      // At once, or the field would lose its cursor.
      dispatchEvent(new HashChangeEvent("hashchange"));
    },
  });
  return { values, field };
}

/** The value of a `datetime-local` field, as the server takes it. */
export function instant(local?: string): string | undefined {
  return (local && new Date(local).toJSON()) || undefined;
}
