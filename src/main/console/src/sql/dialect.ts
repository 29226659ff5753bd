import { SQLDialect } from "@codemirror/lang-sql";
import { RESERVED } from "./names";

const KEYWORDS = [
  ...RESERVED,
  ...`approx between branch delete drop exclude exists explain filter first if insert interval last matched
    materialized merge nearest nulls over partition recursive release replace rows sample set tables tag update values
    version view`.split(/\s+/),
];

const TYPES = `bigint blob boolean date decimal double float hugeint integer json smallint time timestamp timestamptz
  tinyint ubigint uinteger uuid varchar`.split(/\s+/);

/** Monodon's own functions, with their arguments. */
const OWN_FUNCTIONS = {
  search: "table, text => '…', vector => '…', filter => '…', k => 10",
  fts: "'table', 'query in JSON'",
  distance: "column, vector[, 'metric=cosine']",
  embed: "text[, 'model']",
  chunk: "text, size[, overlap]",
};

const COMMON_FUNCTIONS = `abs avg coalesce count date_trunc length list lower max median min rank regexp_matches round
  row_number string_agg sum unnest upper`.split(/\s+/);

export const dialect = SQLDialect.define({
  keywords: KEYWORDS.join(" "),
  types: TYPES.join(" "),
  doubleDollarQuotedStrings: true,
  specialVar: "?$",
});

/** What can be completed without asking the server. */
export const WORDS = [
  ...KEYWORDS.map((word) => ({ label: word.toUpperCase(), type: "keyword", boost: -2 })),
  ...TYPES.map((word) => ({ label: word.toUpperCase(), type: "type", boost: -3 })),
  ...Object.entries(OWN_FUNCTIONS).map(([label, takes]) => ({ label, type: "function", detail: `(${takes})` })),
  ...COMMON_FUNCTIONS.map((label) => ({ label, type: "function", boost: -1 })),
];

const QUERY_STARTS = /^(select|with|from|values|table|pivot|unpivot|describe|summarize|show|explain)$/i;

/** Whether a statement begins as a query does. */
export function beginsAsQuery(statement: string): boolean {
  const cursor = dialect.language.parser.parse(statement).cursor();
  while (cursor.next()) {
    if (!/^(Statement|Parens|\(|LineComment|BlockComment)$/.test(cursor.name)) {
      return QUERY_STARTS.test(statement.slice(cursor.from, cursor.to));
    }
  }
  return false;
}
