// A sheet's cells, as the text that a spreadsheet shows.
import { at } from "../../core/at.ts";
import type { Attributes, PartReader } from "../../core/zip-parts.ts";
import type { Row } from "../table/table.ts";
import { cellOf } from "./records.ts";
import { isSet, type NumberKind, type Outline, TextRuns, unescaped } from "./xlsx-outline.ts";

/** Both count from 0. */
export interface Address {
  readonly row: number;
  readonly column: number;
}

const DAY = 86_400_000;
/** The serial number of 1 January 1970, in each of the two systems. */
const [FROM_1900, FROM_1904] = [25_569, 24_107];

export class SheetCells implements PartReader {
  readonly durationColumns = new Set<number>();
  /** By their numbers, from 1. A filter hides rows too. */
  readonly hiddenRows = new Set<number>();
  readonly #outline: Outline;
  readonly #grid = new Map<number, string[]>();
  readonly #merged: (Address & { readonly last: number })[] = [];
  readonly #formulas: Record<"unsaved" | "zeros" | "calculated", Address[]> = {
    unsaved: [],
    zeros: [],
    calculated: [],
  };
  readonly #inline = new TextRuns();
  /** A row or a cell that doesn't say where it is follows the one before. */
  #at: Address = { row: -1, column: -1 };
  #cell: { attributes: Attributes; formula?: boolean; value?: string } = { attributes: {} };
  #isInValue = false;

  constructor(outline: Outline) {
    this.#outline = outline;
  }

  open(tag: string, attributes: Attributes): void {
    const { r, hidden, ref = "" } = attributes;
    this.#inline.open(tag);
    this.#isInValue = tag === "v";
    if (tag === "v") this.#cell.value = "";
    else if (tag === "f") this.#cell.formula = true;
    else if (tag === "c")
      [this.#cell, this.#at] = [{ attributes }, r ? addressOf(r) : { ...this.#at, column: this.#at.column + 1 }];
    else if (tag === "row") {
      this.#at = { row: r ? Number(r) - 1 : this.#at.row + 1, column: -1 };
      if (isSet(hidden)) this.hiddenRows.add(this.#at.row + 1);
    } else if (tag === "mergeCell")
      this.#merged.push({ ...addressOf(ref.split(":")[0]), last: addressOf(ref.split(":").at(-1)).row });
  }

  text(text: string): void {
    this.#inline.text(text);
    if (this.#isInValue) this.#cell.value += text;
  }

  close(tag: string): void {
    this.#inline.close(tag);
    this.#isInValue = false;
    if (tag !== "c") return;
    const { attributes, formula, value } = this.#cell;
    const { s = "0", t = "n" } = attributes;
    // Only a formula that gives text can have saved an empty value.
    const isUnsaved = t !== "inlineStr" && (value === undefined || (value === "" && t !== "str"));
    if (formula) this.#formulas[isUnsaved ? "unsaved" : value === "0" ? "zeros" : "calculated"].push(this.#at);
    const [kind = "number", inline] = [this.#outline.kinds[Number(s)], this.#inline.take()];
    if (value && t === "n" && kind === "duration") this.durationColumns.add(this.#at.column);
    this.#put(this.#at, value ? textOf(value, t, kind, this.#outline) : inline);
  }

  #put({ row, column }: Address, text: string): void {
    const cells = this.#grid.get(row) ?? [];
    if (text === "" && cells[column] === undefined) return;
    this.#grid.set(row, cells);
    cells[column] = text;
  }

  /** Formulas with no saved value. XlsxWriter, and so pandas, saves 0 for each. */
  get unsaved(): Address[] {
    const { unsaved, zeros, calculated } = this.#formulas;
    return this.#outline.uncalculated && calculated.length === 0 ? [...unsaved, ...zeros] : unsaved;
  }

  /** Those that aren't blank, all of one width. */
  rows(): Row[] {
    const [end, width] = [...this.#grid].reduce(
      ([last, most], [row, { length }]) => [Math.max(last, row), Math.max(most, length)],
      [0, 0],
    );
    for (const cell of this.unsaved) this.#put(cell, "");
    // A cell that is merged over several rows holds for each of them, but only the first has its value.
    for (const { row: first, column, last } of this.#merged)
      for (let row = first + 1; row <= Math.min(last, end); row++)
        if (this.#grid.has(row)) this.#put({ row, column }, this.#grid.get(first)?.[column] ?? "");
    return Array.from(this.#grid, ([row, own]) => {
      const verbatim = Array.from({ length: width }, (_, column) => own[column] ?? "");
      return { number: row + 1, verbatim, cells: verbatim.map((text) => text.trim().replace(/\r\n?/g, "\n")) };
    }).filter(({ cells }) => cells.some(Boolean));
  }
}

function addressOf(reference = ""): Address {
  const [, letters = "", row] = /^([A-Z]{1,3})(\d+)$/.exec(reference) ?? [];
  if (row === undefined) throw new Error(`${reference} is no cell`);
  return {
    row: Number(row) - 1,
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
  };
}

/** A date as ISO writes it, a time of day as `13:30:00`, and a duration as a number of days. */
function textOf(value: string, type: string, kind: NumberKind, { strings, from1904 }: Outline): string {
  if (type === "s") return at(strings, Number(value));
  if (type === "d") return cellOf(new Date(value.replace(/(T[\d:.]+).*/, "$1Z")));
  if (type !== "n") return type === "e" ? "#N/A" : type === "b" ? String(isSet(value)) : unescaped(value);
  // Excel shows 15 digits, where the file has 17. A whole number keeps all of its own.
  const shown = (number: number): string => String(Number(number.toPrecision(15)));
  const serial = Number(value);
  if (kind === "percent") return `${shown(100 * serial)}%`;
  const date = new Date(Math.round(((serial - (from1904 ? FROM_1904 : FROM_1900)) * DAY) / 1000) * 1000);
  // No spreadsheet shows a later date, so that is a number such as 20130529.
  if (kind === "number" || kind === "duration" || !(date.getUTCFullYear() <= 9999))
    return /^-?\d+$/.test(value) ? value : shown(serial);
  return kind === "time" && serial < 1 ? date.toISOString().slice(11, 19) : cellOf(date);
}
