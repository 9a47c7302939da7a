import { appendFileSync, existsSync, mkdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileNameOf } from "../core/file-name.ts";
import { digestOf } from "../core/hash.ts";
import type { EditableFiles } from "../core/item.ts";
import { replaceFile } from "../core/replace-file.ts";
import { counted, listed } from "../core/words.ts";

/** Files with one stem, and the digest of each as it was written. */
type Entry = [stem: string, digests: Record<string, string>];

const digest = (content: string): string => digestOf(content).slice(0, 16);

/**
 * Writes outputs that users are meant to edit in place. A hidden ledger has what was written, so that files which
 * have been changed since are never replaced or removed.
 */
export class EditableFolder {
  readonly #out: string;
  readonly #ledger: string;
  /** A stem has several entries if a run was killed between noting its files and writing them. */
  readonly #earlier = new Map<string, Entry[1][]>();
  readonly #current = new Map<string, Entry>();
  readonly #edited: string[] = [];

  constructor(out: string) {
    this.#out = out;
    this.#ledger = join(out, ".editable");
    const lines = existsSync(this.#ledger) ? readFileSync(this.#ledger, "utf8").split("\n") : [];
    for (const line of lines.filter((line) => line.endsWith("}]"))) {
      const [stem, digests]: Entry = JSON.parse(line);
      const inside = [...stem.split("/"), ...Object.keys(digests)].every((part) => /^[^./\\][^/\\]*$/.test(part));
      if (inside) this.#earlier.set(stem, [...(this.#earlier.get(stem) ?? []), digests]);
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
    const found = this.#found(stem, Object.keys(contents));
    const changed = Object.entries(contents).filter(([ending]) => found.get(ending) !== entry[1][ending]);
    if (changed.some(([ending]) => this.#isEdited(stem, ending, found.get(ending)))) {
      this.#edited.push(stem);
      this.#current.set(stem.toLowerCase(), [stem, this.#earlier.get(stem)?.at(-1) ?? {}]);
      return;
    }
    this.#current.set(stem.toLowerCase(), entry);
    if (changed.length === 0) return;
    appendFileSync(this.#ledger, `\n${JSON.stringify(entry)}`);
    mkdirSync(dirname(join(this.#out, stem)), { recursive: true });
    for (const [ending, text] of changed) replaceFile(join(this.#out, `${stem}.${ending}`), [text]);
  }

  /** Removes the last run's files that this run has not written, and says which files were left as they are. */
  finish(): string[] {
    for (const [stem, versions] of this.#earlier) {
      if (this.#current.get(stem.toLowerCase())?.[0] === stem) continue;
      const found = this.#found(stem, Object.keys(versions.at(-1) ?? {}));
      if ([...found].some(([ending, digest]) => this.#isEdited(stem, ending, digest))) continue;
      for (const ending of found.keys()) rmSync(join(this.#out, `${stem}.${ending}`));
      try {
        rmdirSync(dirname(join(this.#out, stem)));
      } catch {
        // It has other files yet.
      }
    }
    if (this.#current.size + this.#earlier.size > 0)
      replaceFile(
        this.#ledger,
        [...this.#current.values()].map((entry) => `\n${JSON.stringify(entry)}`),
      );
    const note = `Kept as they are, since they have been edited: the files of ${counted(this.#edited.length, "item")}, ${listed(this.#edited, 3)}.`;
    return this.#edited.length > 0 ? [note] : [];
  }

  #found(stem: string, endings: readonly string[]): Map<string, string> {
    const paths = endings.map((ending) => [ending, join(this.#out, `${stem}.${ending}`)] as const);
    return new Map(
      paths
        .filter(([, path]) => existsSync(path))
        .map(([ending, path]) => [ending, digest(readFileSync(path, "utf8"))]),
    );
  }

  #isEdited(stem: string, ending: string, found: string | undefined): boolean {
    return found !== undefined && !this.#earlier.get(stem)?.some((digests) => digests[ending] === found);
  }
}
