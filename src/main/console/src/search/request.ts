import type { SearchBody } from "../api/types";
import type { Fields } from "../ui/Dialog";

export type Mode = "filter" | "text" | "vector" | "hybrid";

/** What a search by vector starts from. */
export type Subject = "like" | "text" | "values";

function parseVector(text: string): { values: number[] } | { multivector: number[][] } {
  try {
    const parsed: unknown[] = JSON.parse(text.startsWith("[") ? text : `[${text.split(/[\s,]+/).join()}]`);
    return Array.isArray(parsed[0]) ? { multivector: parsed as number[][] } : { values: parsed as number[] };
  } catch {
    throw new Error("The vector must be a list of numbers, such as [0.1, 0.2, 0.3].");
  }
}

/** The request that the playground's form stands for. */
export function toRequest(mode: Mode, subject: Subject, fields: Fields): SearchBody {
  const body: SearchBody = { filter: fields.optional("filter"), limit: fields.number("limit") };
  if (mode === "text" || mode === "hybrid") {
    body.text = { query: fields.text("query"), match: fields.text("match") as "any" | "all" | "phrase" };
  }
  if (mode === "vector" || mode === "hybrid") {
    body.vector = {
      ...(subject === "values"
        ? parseVector(fields.text("values"))
        : { [subject]: fields.optional(subject) ?? fields.text("query") }),
      column: fields.optional("column"),
      metric: fields.optional("metric") as "l2" | "cosine" | "dot" | undefined,
      exact: fields.checked("exact") || undefined,
    };
  }
  if (mode === "hybrid") body.fusion = { vector_weight: fields.number("weight") };
  return body;
}
