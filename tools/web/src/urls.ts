// A scene's files lie beside it on its server, as they would on a disk.

import type { Reader } from "./scene.js";

const NOT_THERE: number[] = [403, 404, 410];

/** The path that fxrun knows the scene by, and a reader that asks only the scene's own server. */
export function filesAt(src: URL, signal: AbortSignal): { path: string; read: Reader } {
  const hasFolder = src.protocol !== "blob:" && src.protocol !== "data:";
  const path = hasFolder ? decodeURIComponent(src.pathname).replace(/^\/+/, "").replace(/\/+/g, "/") : "scene.ron";

  const read: Reader = async (wanted) => {
    if (wanted === path) return download(src, signal);
    if (!hasFolder) return undefined;
    const url = new URL(src);
    url.search = "";
    url.pathname = wanted.split("/").map(encodeURIComponent).join("/");
    return download(url, signal);
  };
  return { path, read };
}

async function download(url: URL, signal: AbortSignal): Promise<Uint8Array | undefined> {
  const response = await fetch(url, { signal }).catch((cause: unknown) => {
    throw new Error(`cannot fetch ${url.href}: the server is out of reach, or does not allow this page`, { cause });
  });
  // Many servers answer for a missing file with their front page, and a storage bucket with 403.
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  if (NOT_THERE.includes(response.status) || (response.ok && isPage)) return undefined;
  if (!response.ok) throw new Error(`cannot fetch ${url.href}: the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
