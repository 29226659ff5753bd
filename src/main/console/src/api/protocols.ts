// Changes that go through a format's own protocol, as they do from any other client.
import { api, send } from "./client";
import type { Entry, Overview } from "./types";

/** No name holds a control character. */
export const SEPARATOR = "\u001f";

export function lance(name: string[]) {
  return { params: { path: { id: name.join(SEPARATOR) }, query: { delimiter: SEPARATOR } } };
}

/** The namespace of a table, as a segment of a path. */
export const icebergNamespace = (name: string[]) => encodeURIComponent(name.slice(0, -1).join(SEPARATOR));

function icebergPath({ name, kind }: Entry): string {
  const namespace = icebergNamespace(name);
  const last = encodeURIComponent(name.at(-1) ?? "");
  return kind === "generic_table"
    ? `/iceberg/polaris/v1/namespaces/${namespace}/generic-tables/${last}`
    : `/iceberg/v1/namespaces/${namespace}/${kind === "iceberg_view" ? "views" : "tables"}/${last}`;
}

/** Moves an Iceberg ref that is at `from`, or absent if that is null. */
function commitRef(entry: Entry, ref: string, from: string | null, update: object) {
  const commit = {
    requirements: [{ type: "assert-ref-snapshot-id", ref, "snapshot-id": from }],
    updates: [{ "ref-name": ref, ...update }],
  };
  // Snapshot ids are JSON numbers that a JavaScript number would round.
  const body = JSON.stringify(commit).replace(/("snapshot-id":)"(-?\d+)"/g, "$1$2");
  const headers = { "Content-Type": "application/json" };
  return send(new Request(icebergPath(entry), { method: "POST", headers, body }));
}

export function createRef(entry: Entry, type: "tag" | "branch", name: string, version: string, branch?: string) {
  if (entry.kind === "iceberg_table") {
    return commitRef(entry, name, null, { action: "set-snapshot-ref", type, "snapshot-id": version });
  }
  const table = lance(entry.name);
  return type === "tag"
    ? api.POST("/v1/table/{id}/tags/create", { ...table, body: { tag: name, version: Number(version), branch } })
    : api.POST("/v1/table/{id}/branches/create", {
        ...table,
        body: { name, from_version: Number(version), from_branch: branch },
      });
}

export function deleteRef(entry: Entry, type: "tag" | "branch", { name, version }: Overview["tags"][number]) {
  if (entry.kind === "iceberg_table") return commitRef(entry, name, version, { action: "remove-snapshot-ref" });
  return type === "tag"
    ? api.POST("/v1/table/{id}/tags/delete", { ...lance(entry.name), body: { tag: name } })
    : api.POST("/v1/table/{id}/branches/delete", { ...lance(entry.name), body: { name } });
}

export function restore(entry: Entry, head: string, version: string, branch?: string) {
  return entry.kind === "iceberg_table"
    ? commitRef(entry, branch ?? "main", head, { action: "set-snapshot-ref", type: "branch", "snapshot-id": version })
    : api.POST("/v1/table/{id}/restore", { ...lance(entry.name), body: { version: Number(version), branch } });
}

export function drop(entry: Entry) {
  if (entry.kind === "namespace") return api.POST("/v1/namespace/{id}/drop", lance(entry.name));
  if (entry.kind === "lance_table") return api.POST("/v1/table/{id}/drop", lance(entry.name));
  return send(new Request(icebergPath(entry), { method: "DELETE" }));
}

export async function viewTexts(entry: Entry) {
  const { metadata } = (await (await send(new Request(icebergPath(entry)))).json()) as {
    metadata: {
      "current-version-id": number;
      versions: { "version-id": number; representations: { dialect: string; sql: string }[] }[];
    };
  };
  return (
    metadata.versions.find((version) => version["version-id"] === metadata["current-version-id"])?.representations ?? []
  );
}

/** The first `length` bytes of a blob. */
export async function blobBytes(
  entry: Entry,
  column: string,
  rowId: string,
  length: number,
  pin: { version?: number; branch?: string },
) {
  const path = [entry.name.join(SEPARATOR), "blob", column, rowId, "bytes"].map(encodeURIComponent).join("/");
  const query = new URLSearchParams({ delimiter: SEPARATOR, version: String(pin.version) });
  if (pin.branch) query.set("branch", pin.branch);
  return (
    await send(new Request(`/v1/table/${path}?${query}`, { headers: { Range: `bytes=0-${length - 1}` } }))
  ).blob();
}
