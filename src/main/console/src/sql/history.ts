import { recall, remember } from "../api/session";

const MOST = 50;

export interface Past {
  statement: string;
  at: string;
}

/** The statements that a subject has run, the newest first. */
export function historyOf(subject: string): Past[] {
  return recall<Past[]>(subject, "statements") ?? [];
}

export function addToHistory(subject: string, statement: string): Past[] {
  const others = historyOf(subject).filter((past) => past.statement !== statement);
  const history = [{ statement, at: new Date().toISOString() }, ...others].slice(0, MOST);
  remember(subject, "statements", history);
  return history;
}

export function clearHistory(subject: string): Past[] {
  remember(subject, "statements", []);
  return [];
}
