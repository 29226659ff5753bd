/** The words that cannot be a name unless they are quoted. */
export const RESERVED = new Set(
  `all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check collate
  collation column columns concurrently constraint create cross default deferrable desc describe distinct do else end
  except false fetch for foreign freeze from full generated glob group having ilike in initially inner intersect into is
  isnull join lambda lateral leading left like limit map natural not notnull null offset on only or order outer overlaps
  pivot pivot_longer pivot_wider placing positional primary qualify references returning right select semi show similar
  some struct summarize symmetric table tablesample then to trailing true try_cast union unique unpack unpivot using
  variadic verbose when where window with`.split(/\s+/),
);

/** A name as a statement writes it. */
export function sqlName(parts: string[]): string {
  const isPlain = (part: string) => /^[a-z_][a-z\d_]*$/.test(part) && !RESERVED.has(part);
  return parts.map((part) => (isPlain(part) ? part : `"${part.replaceAll('"', '""')}"`)).join(".");
}

/** A pattern for one part of a name. */
export const PART = String.raw`(?:[\p{L}_][\p{L}\d_$]*|"(?:[^"]|"")*")`;

/** Reads what {@link sqlName} writes. */
export function sqlParts(name: string): string[] {
  return (name.match(new RegExp(PART, "gu")) ?? []).map((part) =>
    part.startsWith('"') ? part.slice(1, -1).replaceAll('""', '"') : part,
  );
}

export function firstRowsOf(table: string[], branch?: string): string {
  const at = branch ? ` AT (BRANCH => '${branch.replaceAll("'", "''")}')` : "";
  return `SELECT * FROM ${sqlName(table)}${at} LIMIT 100`;
}
