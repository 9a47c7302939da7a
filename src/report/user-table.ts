import { basename } from "node:path";
import type { Listener } from "../core/listener.ts";
import { FileReplacement } from "../core/replace-file.ts";
import { fold, listed } from "../core/words.ts";
import { BYTE_ORDER_MARK, csvLine } from "./csv.ts";

type Cell = string | number | undefined;

/** A workbook is built in memory, so one with more than this is left to the CSV file. */
const [MOST_CELLS, MOST_CHARACTERS] = [500_000, 40_000_000];

/** Excel's limit. */
const MOST_COLUMNS = 16_384;

/** The user's own columns keep their names, and one of ours that would repeat a name gives way. */
export function headOf(own: readonly string[], added: readonly string[]): string[] {
  const head = [...own];
  const taken = new Set(own.map(fold));
  for (const wanted of added) {
    let name = wanted;
    while (taken.has(fold(name))) name = `${name}_coldread`;
    taken.add(fold(name));
    head.push(name);
  }
  return head;
}

/** A table that is streamed to `STEM.csv`, and kept for `STEM.xlsx` while it is small enough. */
export class UserTable {
  readonly #stem: string;
  readonly #head: readonly string[];
  readonly #csv: FileReplacement;
  #rows: (readonly Cell[])[] | undefined;
  #characters = 0;

  constructor(stem: string, head: readonly string[]) {
    this.#stem = stem;
    this.#head = head;
    this.#rows = head.length > MOST_COLUMNS ? undefined : [];
    this.#csv = new FileReplacement(`${stem}.csv`);
    this.#csv.write(BYTE_ORDER_MARK + csvLine(head));
  }

  add(cells: readonly Cell[]): void {
    const line = csvLine(cells);
    this.#csv.write(line);
    this.#characters += line.length;
    const count = this.#rows?.push(cells) ?? 0;
    if (count * this.#head.length > MOST_CELLS || this.#characters > MOST_CHARACTERS) this.#rows = undefined;
  }

  /** Gives the paths that were written, the workbook first. */
  async commit(listener: Listener): Promise<string[]> {
    this.#csv.commit();
    if (this.#rows === undefined) return [`${this.#stem}.csv`];
    const { writeTable } = await import("./workbook.ts");
    const { cutRows } = await writeTable(`${this.#stem}.xlsx`, this.#head, this.#rows);
    const name = basename(this.#stem);
    if (cutRows.length > 0)
      listener.notice(
        `${name}.xlsx has texts that are too long for a cell, and are cut short: row ${listed(cutRows.map(String))}. ${name}.csv has them whole.`,
      );
    return [`${this.#stem}.xlsx`, `${this.#stem}.csv`];
  }

  discard(): void {
    this.#csv.discard();
  }
}
