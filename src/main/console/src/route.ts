import { useMemo, useSyncExternalStore } from "react";

/** What is shown. It is kept in the URL's fragment, so that every view has a link and no name reaches a log. */
export interface Route {
  page?: string;
  entry?: string;
  tab?: string;
  branch?: string;
  version?: string;
  like?: string;
  query?: string;
  subject?: string;
}

export function href(route: Route): string {
  return "#" + new URLSearchParams(Object.entries(route).filter(([, value]) => value)).toString();
}

export function go(route: Route) {
  location.hash = href(route);
}

function subscribe(changed: () => void) {
  addEventListener("hashchange", changed);
  return () => removeEventListener("hashchange", changed);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => Object.fromEntries(new URLSearchParams(hash.slice(1))), [hash]);
}
