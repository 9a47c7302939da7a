import { digestOf } from "./hash.ts";

const LONGEST = 120;

/** A name that every file system takes, and that leaves its folder in none. An odd character is written as in a URL. */
export function fileNameOf(name: string): string {
  const escaped = (text: string): string =>
    Array.from(Buffer.from(text), (byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`).join("");
  const safe = name
    .replace(/[^\p{L}\p{N}._+,=@() -]|^[. -]|[. ]$/gu, escaped)
    .replace(/^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))./i, escaped);
  return Buffer.byteLength(safe) > LONGEST || safe === ""
    ? [...safe].slice(0, 24).join("") + digestOf(name).slice(0, 16)
    : safe;
}
