import { appendFileSync, existsSync, mkdirSync, readFileSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { digestOf } from "../core/hash.ts";
import { remove } from "../core/held-files.ts";
import { replaceFile } from "../core/replace-file.ts";

/** Files with one stem, and the digest of each as it was written. */
type Entry = [stem: string, digests: Record<string, string>];

/** The hidden lists that an output folder can have. Only the files of the first are for users to edit. */
type LedgerName = ".editable" | ".figures" | ".radiomics";

const digest = (content: string | Uint8Array): string =>
  typeof content === "string" ? digestOf(content).slice(0, 16) : "";

/** A line is an entry in JSON. Released folders also have lines that are a figure's name, or a picture's path. */
function entriesIn(line: string, name: LedgerName): Entry[] {
  if (line.endsWith("}]")) return [JSON.parse(line)];
  if (name === ".figures") return [[`figures/${line}`, { svg: "", png: "" }]];
  const [, stem, ending = ""] = /^((?:pictures|transforms)\/.*)\.(\w+)$/.exec(line) ?? [];
  return stem === undefined ? [] : [[stem, { [ending]: "" }]];
}

/**
 * Writes files that differ from run to run, and removes the last run's, which would pass for this one's. A hidden list
 * tells them from a user's own. Once any editable file of a folder has been changed, the rest may have been read and
 * approved, so nothing in that folder is replaced or removed.
 */
export class Ledger {
  readonly #out: string;
  readonly #name: LedgerName;
  /** A stem has several entries if a run was killed between noting its files and writing them. */
  readonly #earlier = new Map<string, Entry[1][]>();
  readonly #current = new Map<string, { entry: Entry; owner: string }>();
  readonly #edited = new Set<string>();

  constructor(out: string, name: LedgerName) {
    this.#out = out;
    this.#name = name;
    const lines = existsSync(join(out, name)) ? readFileSync(join(out, name), "utf8").split("\n") : [];
    for (const [stem, digests] of lines.flatMap((line) => entriesIn(line, name))) {
      const inside = [...stem.split("/"), ...Object.keys(digests)].every((part) => /^[^./\\][^/\\]*$/.test(part));
      if (inside) this.#earlier.set(stem, [...(this.#earlier.get(stem) ?? []), digests]);
    }
    for (const [stem, [first = {}]] of this.#earlier) {
      if (Object.keys(first).some((ending) => this.#isEdited(stem, ending))) this.#edited.add(dirname(stem));
    }
  }

  /** Gives the stem that was used. Two owners never share one, nor two that some file systems take for the same. */
  write(wanted: string, contents: Readonly<Record<string, string | Uint8Array>>, owner: string): string {
    const isFree = (this.#current.get(wanted.toLowerCase())?.owner ?? owner) === owner;
    const stem = isFree ? wanted : `${wanted}-${digest(owner)}`;
    const digests = Object.fromEntries(Object.entries(contents).map(([ending, content]) => [ending, digest(content)]));
    const changed = Object.entries(contents).filter(([ending]) => this.#found(stem, ending) !== digests[ending]);
    if (changed.some(([ending]) => this.#isEdited(stem, ending))) this.#edited.add(dirname(stem));
    if (this.#edited.has(dirname(stem))) return stem;
    this.#current.set(stem.toLowerCase(), { entry: [stem, digests], owner });
    if (changed.length > 0) appendFileSync(join(this.#out, this.#name), `\n${JSON.stringify([stem, digests])}`);
    mkdirSync(dirname(join(this.#out, stem)), { recursive: true });
    for (const [ending, content] of changed) replaceFile(join(this.#out, `${stem}.${ending}`), [content]);
    return stem;
  }

  /** Removes the last run's files that this run has not written, and says which folders were left as they are. */
  finish(): string[] {
    const kept = [...this.#current.values()].map(({ entry }) => entry);
    for (const [stem, versions] of this.#earlier) {
      if (this.#edited.has(dirname(stem))) kept.push(...versions.map((digests): Entry => [stem, digests]));
      else if (this.#current.get(stem.toLowerCase())?.entry[0] !== stem) {
        for (const ending in versions[0]) remove(join(this.#out, `${stem}.${ending}`));
        try {
          rmdirSync(dirname(join(this.#out, stem)));
        } catch {
          // It has other files yet.
        }
      }
    }
    const lines = kept.map((entry) => `\n${JSON.stringify(entry)}`);
    if (this.#current.size + this.#earlier.size > 0) replaceFile(join(this.#out, this.#name), lines);
    return [...this.#edited].map(
      (folder) => `${folder} has been edited, so it is left as it is. Move it away to have it written afresh.`,
    );
  }

  /** The digest of an editable file as it is now. Any other file is simply written again. */
  #found(stem: string, ending: string): string | undefined {
    const path = join(this.#out, `${stem}.${ending}`);
    return this.#name === ".editable" && existsSync(path) ? digest(readFileSync(path, "utf8")) : undefined;
  }

  #isEdited(stem: string, ending: string): boolean {
    const found = this.#found(stem, ending);
    return found !== undefined && !this.#earlier.get(stem)?.some((digests) => digests[ending] === found);
  }
}
