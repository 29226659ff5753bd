import type { Entry, Privilege } from "./types";

/** Whether the caller has it for all of an entry, or for some of its rows or columns. */
export function holds(entry: Entry, privilege: Privilege): boolean {
  return entry.privileges.includes(privilege) || entry.restricted.includes(privilege);
}

/** Such a caller is shown nothing that counts or measures the table. */
export function isRestricted(entry: Entry): boolean {
  return entry.restricted.includes("read");
}
