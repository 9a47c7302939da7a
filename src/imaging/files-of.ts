import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";

/** The files of a folder and of those inside it, without hidden ones. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => !file.split(sep).some((part) => part.startsWith(".") || part === "__MACOSX"))
    .sort()
    .map((file) => join(folder, file))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** The files that an image or mask is read from: a folder's, or a header with its namesakes. */
export function filesOf(path: string): string[] {
  if (!existsSync(path)) return [];
  if (statSync(path).isDirectory()) return filesIn(path);
  const stem = /^(.*\.)(mhd|nhdr|hdr|img)(\.gz)?$/i.exec(basename(path))?.[1];
  if (stem === undefined) return [path];
  return readdirSync(dirname(path))
    .filter((name) => name.startsWith(stem))
    .sort()
    .map((name) => join(dirname(path), name));
}
