// A scene's text in the part of an address that is never sent to a server.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";

const PREFIX = "#scene=";
/** fxrun's own limit on a scene's text. */
const MOST_BYTES = 8 << 20;

export function linkTo(text: string): string {
  const packed = strFromU8(deflateSync(strToU8(text)), true);
  return new URL(PREFIX + encodeURIComponent(btoa(packed)), location.href).href;
}

/** `undefined` if the page's address holds no scene. It throws if that is damaged. */
export function linkedText(): string | undefined {
  if (!location.hash.startsWith(PREFIX)) return undefined;
  const packed = strToU8(atob(decodeURIComponent(location.hash.slice(PREFIX.length))), true);
  // What does not fit is dropped, so a small link cannot fill the memory.
  const bytes = inflateSync(packed, { out: new Uint8Array(MOST_BYTES + 1) });
  if (bytes.length > MOST_BYTES) throw new Error("it is too large");
  return strFromU8(bytes);
}
