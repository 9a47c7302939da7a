import { closeSync, openSync, readSync } from "node:fs";

const CHUNK = 1 << 20;

/** The lines of a file that coldread wrote. Node.js 24's own reader also ends a line at U+2028, which JSON leaves as it is. */
export function* readLines(path: string): Iterable<string> {
  const file = openSync(path, "r");
  try {
    const decoder = new TextDecoder();
    const bytes = new Uint8Array(CHUNK);
    let rest = "";
    for (let size = readSync(file, bytes); size > 0; size = readSync(file, bytes)) {
      const lines = (rest + decoder.decode(bytes.subarray(0, size), { stream: true })).split("\n");
      rest = lines.pop() ?? "";
      yield* lines;
    }
    if (rest !== "") yield rest;
  } finally {
    closeSync(file);
  }
}
