import { createTarPacker } from "modern-tar";
import { failure, unreachable } from "../api/client";
import { secret } from "../api/session";

/** Several files as the one tar archive that an import takes. */
export async function archive(files: File[]): Promise<Blob> {
  const { readable, controller } = createTarPacker();
  async function pack() {
    for (const file of files)
      await file.stream().pipeTo(controller.add({ name: file.name, size: file.size, type: "file" }));
    controller.finalize();
  }
  return (await Promise.all([new Response(readable).blob(), pack()]))[0];
}

/** Posts a body and reports the share that has been sent, which `fetch` cannot. */
export async function upload<T>(
  url: string,
  body: Blob,
  progress: (share: number) => void,
  signal: AbortSignal,
): Promise<T> {
  const token = await secret();
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.setRequestHeader("Authorization", `Bearer ${token}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = ({ loaded, total }) => progress(loaded / Math.max(1, total));
    request.onload = () =>
      request.status < 300
        ? resolve(JSON.parse(request.responseText))
        : reject(failure(request.status, request.responseText));
    request.onerror = () => reject(unreachable());
    signal.onabort = () => {
      request.abort();
      reject(signal.reason);
    };
    request.send(body);
  });
}
