import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

/** The files of a folder and of those inside it, without hidden ones. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => !file.split(sep).some((part) => part.startsWith(".") || part === "__MACOSX"))
    .sort()
    .map((file) => join(folder, file))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

export function openingOf(path: string, length: number): Buffer {
  const [file, bytes] = [openSync(path, "r"), Buffer.alloc(length)];
  try {
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/** The files that an image or mask is read from: a folder's, or a header with its namesakes and the data file that it names. */
export function filesOf(path: string): string[] {
  if (!existsSync(path)) return [];
  if (statSync(path).isDirectory()) return filesIn(path);
  const stem = /^(.*\.)(mhd|nhdr|hdr|img)(\.gz)?$/i.exec(basename(path))?.[1];
  const [, data] = /^(?:ElementDataFile\s*=|data ?file:)[ \t]*(.*\S)/im.exec(openingOf(path, 1 << 16).toString()) ?? [];
  const named = data === undefined ? [] : [resolve(dirname(path), data)].filter(existsSync);
  if (stem === undefined) return [path, ...named];
  const namesakes = readdirSync(dirname(path))
    .filter((name) => name.startsWith(stem))
    .sort()
    .map((name) => join(dirname(path), name));
  return [...new Set([...namesakes, ...named])];
}
