export const ROOT = "$";

export function idOf(parts: string[]): string {
  const quote = (part: string) => (part === ROOT || /[.`]/.test(part) ? "`" + part.replaceAll("`", "``") + "`" : part);
  return parts.map(quote).join(".") || ROOT;
}

export function partsOf(id: string): string[] {
  if (id === ROOT) return [];
  return [...id.matchAll(/`((?:[^`]|``)*)`|[^.`]+/g)].map(([bare, quoted]) => quoted?.replaceAll("``", "`") ?? bare);
}

/** The ids of the namespaces above an entry, from the root down. */
export function above(id: string): string[] {
  return partsOf(id).map((_, depth, parts) => idOf(parts.slice(0, depth)));
}
