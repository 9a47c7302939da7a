import { appendFileSync, existsSync, mkdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileNameOf } from "../core/file-name.ts";
import { digestOf } from "../core/hash.ts";
import type { EditableFiles } from "../core/item.ts";
import { replaceFile } from "../core/replace-file.ts";

/** Files with one stem, and the digest of each as it was written. */
type Entry = [stem: string, digests: Record<string, string>];

const digest = (content: string): string => digestOf(content).slice(0, 16);

/**
 * Writes outputs that users are meant to edit in place. A hidden ledger has what was written. Once any file of a folder
 * has been changed, the rest may have been read and approved, so nothing in it is replaced or removed.
 */
export class EditableFolder {
  readonly #out: string;
  readonly #ledger: string;
  /** A stem has several entries if a run was killed between noting its files and writing them. */
  readonly #earlier = new Map<string, Entry[1][]>();
  readonly #current = new Map<string, Entry>();
  readonly #edited = new Set<string>();

  constructor(out: string) {
    this.#out = out;
    this.#ledger = join(out, ".editable");
    const lines = existsSync(this.#ledger) ? readFileSync(this.#ledger, "utf8").split("\n") : [];
    for (const line of lines.filter((line) => line.endsWith("}]"))) {
      const [stem, digests]: Entry = JSON.parse(line);
      const inside = [...stem.split("/"), ...Object.keys(digests)].every((part) => /^[^./\\][^/\\]*$/.test(part));
      if (inside) this.#earlier.set(stem, [...(this.#earlier.get(stem) ?? []), digests]);
    }
    for (const [stem, [first = {}]] of this.#earlier) {
      if (Object.keys(first).some((ending) => this.#isEdited(stem, ending))) this.#edited.add(dirname(stem));
    }
  }

  write(dataset: string, { kind, folder, stem: name, contents }: EditableFiles): void {
    const wanted = [kind, dataset, folder.replace(/[/:]/g, "_"), name].map(fileNameOf).join("/");
    // Some file systems take ids that differ in case alone for the same.
    const taken = this.#current.get(wanted.toLowerCase());
    const stem = taken === undefined || taken[0] === wanted ? wanted : `${wanted}-${digest(name)}`;
    const entry: Entry = [
      stem,
      Object.fromEntries(Object.entries(contents).map(([ending, text]) => [ending, digest(text)])),
    ];
    if (this.#edited.has(dirname(stem))) return;
    const changed = Object.entries(contents).filter(([ending]) => this.#found(stem, ending) !== entry[1][ending]);
    if (changed.some(([ending]) => this.#isEdited(stem, ending))) {
      this.#edited.add(dirname(stem));
      return;
    }
    this.#current.set(stem.toLowerCase(), entry);
    if (changed.length === 0) return;
    appendFileSync(this.#ledger, `\n${JSON.stringify(entry)}`);
    mkdirSync(dirname(join(this.#out, stem)), { recursive: true });
    for (const [ending, text] of changed) replaceFile(join(this.#out, `${stem}.${ending}`), [text]);
  }

  /** Removes the last run's files that this run has not written, and says which folders were left as they are. */
  finish(): string[] {
    const kept = [...this.#current.values()];
    for (const [stem, versions] of this.#earlier) {
      if (this.#edited.has(dirname(stem))) kept.push(...versions.map((digests): Entry => [stem, digests]));
      else if (this.#current.get(stem.toLowerCase())?.[0] !== stem) {
        for (const ending of Object.keys(versions[0] ?? {}))
          rmSync(join(this.#out, `${stem}.${ending}`), { force: true });
        try {
          rmdirSync(dirname(join(this.#out, stem)));
        } catch {
          // It has other files yet.
        }
      }
    }
    if (this.#current.size + this.#earlier.size > 0)
      replaceFile(
        this.#ledger,
        kept.map((entry) => `\n${JSON.stringify(entry)}`),
      );
    return [...this.#edited].map(
      (folder) => `${folder} has been edited, so it is left as it is. Move it away to have it written afresh.`,
    );
  }

  #found(stem: string, ending: string): string | undefined {
    const path = join(this.#out, `${stem}.${ending}`);
    return existsSync(path) ? digest(readFileSync(path, "utf8")) : undefined;
  }

  #isEdited(stem: string, ending: string): boolean {
    const found = this.#found(stem, ending);
    return found !== undefined && !this.#earlier.get(stem)?.some((digests) => digests[ending] === found);
  }
}
