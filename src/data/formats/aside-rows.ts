import { InputError } from "../../core/errors.ts";
import { fold, listed, quoted } from "../../core/words.ts";
import { columnKey, type Row } from "../table/table.ts";
import { isMissing } from "../table/values.ts";
import type { Warnings } from "../warnings.ts";

/** What the top of a table shows of it. */
export interface Layout {
  readonly file: string;
  /** The header's cells, which are empty where there is none. */
  readonly names: readonly string[];
  /** The first rows below it. */
  readonly sample: readonly Row[];
}

/** Why a row is not data. */
interface Aside {
  readonly message: string;
  readonly detail?: string;
  /** It could be data, and is taken for that if data follows. */
  readonly onlyAtEnd?: boolean;
}

type Test = (cells: readonly string[]) => Aside | undefined;

const SUMMARY =
  /^((grand |sub-?)?totals?|sum|mean|average|median|sd|std\.? ?dev|min(imum)?|max(imum)?|count|summe|gesamt|somme|totale|totaal|合计|合計)( ?\(.*\))?:?$/;
const NOTE = /^([*†‡§©]|(foot)?notes?:|abbreviations?:|sources?:|legend:|key:)/i;
/** What pandas and R call a column with no name. */
const UNNAMED = /^(|unnamed:\d+|x(\.\d+)?|\.\.\.\d+)$/;
const LONGEST_NAME = 200;
/** The share of a column's cells that show what it holds. */
const NEARLY_ALL = 0.8;

const wordsIn = (cell: string): number => cell.split(/\s+/, 100).length;
const isFigure = (cell: string): boolean => /^[+-]?[\d.,][\d., ]*%?$/.test(cell);
const isLone = (cells: readonly string[]): boolean => cells.every((cell, i) => i === 0 || cell === "");

/** Leaves out repeated headers, units, notes and totals, each with a warning. The rows have a cell for each name. */
export async function* withoutAsides(rows: AsyncIterable<Row>, layout: Layout, warnings: Warnings): AsyncIterable<Row> {
  const firsts = layout.sample.filter(({ cells }) => !isLone(cells)).map(({ cells }) => cells[0] ?? "");
  const filled = firsts.filter((cell) => cell !== "" && !SUMMARY.test(fold(cell)));
  const codes = filled.filter((cell) => /\d/.test(cell) && !/\s/.test(cell));
  const startsWithCodes = codes.length > 0 && codes.length >= NEARLY_ALL * filled.length;
  const totals = new Totals(layout, startsWithCodes);
  const isHeader = headerTest(layout, startsWithCodes);
  const unitsRow = unitsRowOf(layout, startsWithCodes);
  const units: Aside = { message: `${layout.file} has a row of units under its header, which is skipped.` };
  const isNote = noteTest(layout, filled, startsWithCodes);
  const skip = ({ number }: Row, { message, detail }: Aside): void =>
    warnings.add(message, `row ${number}${detail ? ` (${detail})` : ""}`);

  let held: [Row, Aside][] = [];
  for await (const row of rows) {
    const aside = row.number === unitsRow ? units : (isHeader(row) ?? isNote(row.cells) ?? totals.test(row.cells));
    if (aside && !aside.onlyAtEnd) skip(row, aside);
    else if (aside) held.push([row, aside]);
    else {
      for (const data of [...held.map(([earlier]) => earlier), row]) {
        totals.add(data.cells);
        yield data;
      }
      held = [];
    }
  }
  for (const [row, aside] of held) skip(row, aside);
}

/** Where two files were joined, the second's header is among the rows. It need not be quite the same. */
function headerTest({ file, names }: Layout, startsWithCodes: boolean): (row: Row) => Aside | undefined {
  const keys = names.map(columnKey);
  const named = [...keys.keys()].filter((column) => !UNNAMED.test(keys[column] ?? ""));
  const known = new Set(named.map((column) => keys[column]));
  const [first] = named;
  const keyOf = (cell = ""): string => (cell.length > LONGEST_NAME ? cell : columnKey(cell));
  const message = `${file} repeats its header, which is skipped.`;
  return ({ cells, number }) => {
    if (names.some(Boolean) && names.every((name, i) => name === cells[i])) return { message };
    // TCGA's own tables give each column's number in a registry of data elements.
    if (cells.every((cell) => cell.startsWith("CDE_ID:"))) return { message };
    if (first === undefined || named.length < 2 || !known.has(keyOf(cells[first]))) return undefined;
    const others = named.filter((column) => keyOf(cells[column]) !== keys[column]);
    if (others.length === 0) return { message };
    if (new Set(cells.map(keyOf).filter((key) => known.has(key))).size === known.size) {
      throw new InputError(
        `${file}, row ${number}, repeats the header with its columns in another order. Give the rows below it the order of those above.`,
      );
    }
    const isName = (column: number): boolean => /^\D.{0,39}$/.test(cells[column] ?? "");
    const nearly = others.length === 1 && named.length > 3 && others.every(isName);
    if (others.includes(first) || !(nearly || (startsWithCodes && first === 0))) return undefined;
    const changes = others.map((column) => `${quoted(cells[column] ?? "")} for ${quoted(names[column] ?? "")}`);
    return {
      message: `${file} repeats its header with other names. That row is skipped; check that the rows below it hold the same things.`,
      detail: listed(changes, 3),
    };
  };
}

/** The first row's number, if it has no id and holds only words such as "years" or "-" above columns of figures. */
function unitsRowOf({ sample: [first, ...below] }: Layout, startsWithCodes: boolean): number | undefined {
  const opening = fold(first?.cells[0] ?? "");
  if (first === undefined || !(opening === "" ? startsWithCodes : /^units?:?$/.test(opening))) return undefined;
  const holdsFigures = (column: number): boolean => {
    const values = below.map(({ cells }) => cells[column] ?? "").filter((cell) => !isMissing(cell));
    return values.length > 0 && values.filter(isFigure).length >= NEARLY_ALL * values.length;
  };
  const isUnit = (cell: string, column: number): boolean => !/^[<>≤≥]?\s?\d/.test(cell) && holdsFigures(column);
  const fits = first.cells.every((cell, column) => column === 0 || isMissing(cell) || isUnit(cell, column));
  return fits ? first.number : undefined;
}

/** A note has its first cell alone, with more words than that column has. Where it holds texts, the row is an item. */
function noteTest({ file, names }: Layout, firsts: readonly string[], startsWithCodes: boolean): Test {
  const mostWords = Math.max(1, ...firsts.map(wordsIn));
  const startsWithNames = firsts.length > 0 && mostWords <= 3;
  return (cells) => {
    const [first = ""] = cells;
    if (!isLone(cells)) return undefined;
    const marked = NOTE.test(first);
    const wordy = wordsIn(first) > mostWords;
    const isNote = startsWithCodes
      ? marked || (wordy && names.length > 2)
      : startsWithNames && wordy && (marked || names.length > 3);
    if (!isNote) return undefined;
    return {
      message: `${file} has rows with only a note in their first cell, which are skipped.`,
      detail: quoted(first),
    };
  };
}

/** Adds up the columns as the rows go by, to know a row of totals by its figures where its words don't settle it. */
class Totals {
  readonly #message: string;
  readonly #startsWithCodes: boolean;
  readonly #sums: Float64Array;
  /** How many figures other than zero are in each sum. */
  readonly #terms: Uint32Array;

  constructor({ file, names }: Layout, startsWithCodes: boolean) {
    this.#message = `${file} has rows of totals, which are skipped.`;
    this.#startsWithCodes = startsWithCodes;
    this.#sums = new Float64Array(names.length);
    this.#terms = new Uint32Array(names.length);
  }

  add(cells: readonly string[]): void {
    for (let column = 0; column < cells.length; column++) {
      const value = valueIn(cells[column] ?? "");
      if (!value) continue;
      this.#sums[column] = (this.#sums[column] ?? 0) + value;
      this.#terms[column] = (this.#terms[column] ?? 0) + 1;
    }
  }

  test(cells: readonly string[]): Aside | undefined {
    const start = cells.findIndex((cell) => cell !== "");
    const opening = cells[start] ?? "";
    const labelled = opening.length < 40 && SUMMARY.test(fold(opening));
    if (!labelled && start === 0) return undefined;
    const figures = [...cells.keys()].filter((i) => !(labelled && i === start) && !isMissing(cells[i] ?? ""));
    if (!figures.every((column) => isFigure(cells[column] ?? ""))) return undefined;
    const message = this.#message;
    if (labelled && start === 0 && this.#startsWithCodes) return { message, detail: quoted(opening) };

    // "Total" is also a kind of laryngectomy, and a row may just lack its id.
    const sums = figures.filter((column) => this.#isSum(column, cells[column] ?? ""));
    const addsUp = sums.some((column) => (this.#terms[column] ?? 0) > 1);
    const isTotal = addsUp && (sums.length === figures.length || (labelled && figures.length + 1 < cells.length));
    return isTotal ? { message, onlyAtEnd: true } : undefined;
  }

  #isSum(column: number, cell: string): boolean {
    const sum = this.#sums[column] ?? 0;
    return Math.abs(valueIn(cell) - sum) <= 1e-6 * Math.abs(sum);
  }
}

const valueIn = (cell: string): number => (cell.length > 20 ? Number.NaN : Number(cell.replace(",", ".")));
