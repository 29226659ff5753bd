import createClient from "openapi-fetch";
import { secret } from "./session";
import type { Paths, SearchBody, SearchPage } from "./types";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Iceberg's routes nest the message, and a proxy's reply may have none. */
export function failure(status: number, body: string): ApiError {
  try {
    const { error } = JSON.parse(body) as { error: string | { message: string } };
    return new ApiError(status, typeof error === "string" ? error : error.message);
  } catch {
    return new ApiError(status, `The server answered with status ${status}.`);
  }
}

export function unreachable(): ApiError {
  return new ApiError(0, "The server cannot be reached.");
}

/** Sends a request as the caller, and throws unless it succeeds. */
export async function send(request: Request): Promise<Response> {
  const token = await secret();
  if (token) request.headers.set("Authorization", `Bearer ${token}`);
  const reply = await fetch(request).catch(() => Promise.reject(unreachable()));
  if (!reply.ok) throw failure(reply.status, await reply.text());
  return reply;
}

export const api = createClient<Paths>({ fetch: send });

export async function data<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

/** The route can also answer in Arrow, so its reply's type has to be named. */
export function search(id: string, body: SearchBody, signal: AbortSignal) {
  return data(
    api.POST("/api/v1/tables/{id}/search", { ...about(id), body: { ...body, with_row_id: true }, signal }),
  ) as Promise<SearchPage>;
}

/** The parameters of a route about one entry. */
export function about<Query extends object | undefined = undefined>(id: string, query?: Query) {
  return { params: { path: { id }, query: query as Query } };
}
