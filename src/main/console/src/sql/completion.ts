import {
  insertCompletionText,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { about, api, data } from "../api/client";
import { queries } from "../api/hooks";
import { idOf, partsOf } from "../api/names";
import type { Item } from "../api/types";
import { WORDS } from "./dialect";
import { PART, RESERVED, sqlName, sqlParts } from "./names";

const PAGE = 500;
const BEFORE_TABLE = String.raw`\b(?:(?:from|join|into|update|using|table|view|describe|summarize)\s+|search\s*\(\s*)`;

const WORD = /[\p{L}\d_$]*$/u;
const BEFORE_WORD = new RegExp(String.raw`(${BEFORE_TABLE})?((?:${PART}\.)*)$`, "iu");
const TABLES = new RegExp(
  String.raw`${BEFORE_TABLE}(${PART}(?:\.${PART})+)(?=\s+(?:as\s+)?(${PART})|[^."\p{L}\d_$]|$)`,
  "giu",
);

/** A name that is missing or hidden has nothing to offer. */
function cached<T>(key: unknown[], queryFn: () => Promise<T>): Promise<T | undefined> {
  return queries.fetchQuery({ queryKey: ["completion", ...key], queryFn, staleTime: 30_000 }).catch(() => undefined);
}

/** What a namespace holds. One too large for a page is searched for the word. */
async function childrenOf(namespace: string[], word: string): Promise<Item[]> {
  const id = idOf(namespace);
  const page = await cached(["children", id], () =>
    data(api.GET("/api/v1/entries/{id}/children", about(id, { limit: PAGE }))),
  );
  if (!page?.next || !word) return page?.items ?? [];
  const query = [...namespace, word].join(" ");
  const found = await cached(["names", query], () => data(api.GET("/api/v1/names", { params: { query: { query } } })));
  return found?.items.filter((item) => idOf(partsOf(item.id).slice(0, -1)) === id) ?? [];
}

async function entriesOf(namespace: string[], word: string): Promise<Completion[]> {
  return (await childrenOf(namespace, word))
    .filter(({ kind }) => kind !== "generic_table")
    .map(({ name, kind }) => ({
      label: name,
      apply: sqlName([name]),
      type: kind === "namespace" ? "namespace" : "class",
      detail: kind.replace("_", " "),
    }));
}

async function columnsOf(table: string[]): Promise<Completion[]> {
  const id = idOf(table);
  const overview = await cached(["table", id], () => data(api.GET("/api/v1/tables/{id}", about(id))));
  return (overview?.columns ?? []).map(({ name, type }) => ({
    label: name,
    apply: sqlName([name]),
    type: "property",
    detail: type,
    boost: 1,
  }));
}

/** The tables that a statement names, each with what its columns are qualified by. */
function tablesIn(statement: string) {
  return [...statement.matchAll(TABLES)].map(([, written = "", after]) => {
    const name = sqlParts(written);
    const alias = after && !RESERVED.has(after.toLowerCase()) ? sqlParts(after)[0] : name.at(-1);
    return { name, alias: alias?.toLowerCase() };
  });
}

async function optionsFor(statement: string, isTable: boolean, parents: string[], word: string) {
  if (isTable) return [...(await entriesOf(parents, word)), ...(parents.length ? [] : WORDS.filter(isTableFunction))];
  const tables = tablesIn(statement);
  if (parents.length === 0) return [...(await Promise.all(tables.map(({ name }) => columnsOf(name)))).flat(), ...WORDS];
  const table = tables.find(({ alias }) => alias === parents.join(".").toLowerCase());
  return table ? columnsOf(table.name) : entriesOf(parents, word);
}

function isTableFunction({ label }: Completion): boolean {
  return label === "search" || label === "fts";
}

/** Completes namespaces, tables, columns, functions and keywords. The catalog is asked only for what is being typed. */
export async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const node = syntaxTree(state).resolveInner(pos, -1);
  if (/String|Comment|Number/.test(node.name)) return null;
  // A quoted name may hold anything, so only the syntax tree knows where it starts.
  const quoted = node.name === "QuotedIdentifier";
  const from = quoted ? node.from : (context.matchBefore(WORD)?.from ?? pos);
  const [, isTable, path = ""] = BEFORE_WORD.exec(state.sliceDoc(Math.max(0, from - 2000), from)) ?? [];
  if (from === pos && !path && !explicit) return null;
  const word = state.sliceDoc(quoted ? from + 1 : from, pos);
  const options: Completion[] = await optionsFor(state.doc.toString(), isTable !== undefined, sqlParts(path), word);
  if (!quoted) return { from, options };
  const names = options.filter(({ apply }) => apply);
  return {
    from: from + 1,
    options: names.map((option) => ({
      ...option,
      apply(view, _, start, end) {
        const closed = view.state.sliceDoc(end, end + 1) === '"';
        const text = option.label.replaceAll('"', '""') + '"';
        view.dispatch(insertCompletionText(view.state, text, start, closed ? end + 1 : end));
      },
    })),
  };
}
