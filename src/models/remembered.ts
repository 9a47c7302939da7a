import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { unreadable } from "../core/errors.ts";
import { digestOf, digestOfFile } from "../core/hash.ts";
import { replaceFile } from "../core/replace-file.ts";
import { cacheFolder } from "./cache.ts";

/** Computes a fact about a large file once for each state of that file. */
export async function remembered<T>(fact: string, path: string, compute: () => Promise<T>): Promise<T> {
  const note = join(cacheFolder(), "facts", `${digestOf([fact, path, stateOf(path)])}.json`);
  try {
    return JSON.parse(readFileSync(note, "utf8"));
  } catch {
    const value = await compute();
    try {
      mkdirSync(dirname(note), { recursive: true });
      replaceFile(note, [JSON.stringify(value)]);
    } catch {
      // A read-only cache costs time, and nothing else.
    }
    return value;
  }
}

export function fileDigest(path: string): Promise<string> {
  return remembered("sha256", path, () => digestOfFile(path));
}

/** The change time moves on every write, also one that keeps the size and restores the modification time. */
function stateOf(path: string): string {
  try {
    const { size, ino, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
    return [size, ino, mtimeNs, ctimeNs].join();
  } catch (error) {
    throw unreadable(path, error);
  }
}
