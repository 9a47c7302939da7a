import { InputError } from "../../core/errors.ts";
import { fold, quoted } from "../../core/words.ts";
import { type DateOrder, type DecimalMark, isMissing, parseDate, parseNumber, withoutPercent } from "./values.ts";

/** One way to read a column. */
type Reading =
  { readonly type: "number"; readonly as: DecimalMark } | { readonly type: "date"; readonly as: DateOrder };

const READINGS: readonly Reading[] = [
  { type: "number", as: "." },
  { type: "number", as: "," },
  { type: "date", as: "dmy" },
  { type: "date", as: "mdy" },
];

function read(cell: string, reading: Reading): number | string | undefined {
  return reading.type === "number" ? parseNumber(withoutPercent(cell), reading.as) : parseDate(cell, reading.as);
}

export interface ColumnSummary {
  readonly name: string;
  readonly type: "number" | "date" | "text" | "empty";
  readonly missing: number;
  /** The least and greatest number, or the first and last date, unless the column is ambiguous. */
  readonly range?: readonly [number | string, number | string];
}

/** Learns a column's type from its cells. One cell that only reads one way settles the way for all. */
export class ColumnProfile {
  readonly #name: string;
  #alive: { reading: Reading; least?: number | string; greatest?: number | string }[];
  #filled = 0;
  #missing = 0;
  #doubt: { cell: string; place: string } | undefined;
  /** The first cell that left no way to read the column as numbers or dates. */
  #odd: { cell: string; place: string } | undefined;

  constructor(name: string, order?: DateOrder) {
    this.#name = name;
    this.#alive = READINGS.filter(({ type, as }) => type === "number" || as === (order ?? as)).map((reading) => ({
      reading,
    }));
  }

  add(cell: string, unit: string, number: number): void {
    if (isMissing(cell)) {
      this.#missing += 1;
      return;
    }
    this.#filled += 1;
    if (this.#alive.length === 0) return;
    let first: number | string | undefined;
    this.#alive = this.#alive.filter((candidate) => {
      const value = read(cell, candidate.reading);
      if (value === undefined) return false;
      first ??= value;
      if (value !== first) this.#doubt ??= { cell, place: `${unit} ${number}` };
      if (candidate.least === undefined || value < candidate.least) candidate.least = value;
      if (candidate.greatest === undefined || value > candidate.greatest) candidate.greatest = value;
      return true;
    });
    if (this.#alive.length === 0) this.#odd = { cell, place: `${unit} ${number}` };
  }

  /** Reads cells as numbers or as `YYYY-MM-DD`, to be put in order. A column that can't be is an error. */
  ordered(file: string): { type: Reading["type"]; read(cell: string): number | string | undefined } {
    const reading = this.#alive[0]?.reading;
    if (reading === undefined)
      throw new InputError(
        `${file}, ${this.#odd?.place}, column ${quoted(this.#name)}: ${quoted(this.#odd?.cell ?? "")} can't be compared by size, which needs all numbers or all dates. List the values to keep, or give \`missing\` the marks for unknown.`,
      );
    const ambiguity = this.ambiguity(file);
    if (ambiguity) throw new InputError(ambiguity);
    return { type: reading.type, read: (cell) => read(cell, reading) };
  }

  /** Says what can be read two ways with nothing in the column to settle it. */
  ambiguity(file: string): string | undefined {
    if (this.#alive.length < 2 || this.#doubt === undefined) return undefined;
    const values = this.#alive.map(({ reading }) => read(this.#doubt?.cell ?? "", reading)).join(" or ");
    const step =
      this.#alive[0]?.reading.type === "date"
        ? "Give `date-order: dmy` or mdy"
        : "Save it with no thousands separators and more or fewer than three decimals";
    return `${file}, ${this.#doubt.place}, column ${quoted(this.#name)}: ${quoted(this.#doubt.cell)} could be ${values}. ${step}.`;
  }

  get summary(): ColumnSummary {
    const [best] = this.#alive;
    const type = this.#filled === 0 ? "empty" : (best?.reading.type ?? "text");
    const known = best?.least !== undefined && best.greatest !== undefined && this.ambiguity("") === undefined;
    return {
      name: this.#name,
      type,
      missing: this.#missing,
      ...(known ? { range: [best.least ?? "", best.greatest ?? ""] } : {}),
    };
  }

  /** Tests cells for equality with a value, however either spells the number or date. */
  equals(wanted: string, file: string): (cell: string) => boolean {
    const reading = this.#alive[0]?.reading;
    const ambiguity = this.ambiguity(file);
    const sameText = (cell: string): boolean =>
      fold(cell) === fold(wanted) || (wanted.trim() === "" && isMissing(cell));
    if (ambiguity && reading?.type === "date" && /^\d{4}|[a-z]/i.test(wanted)) throw new InputError(ambiguity);
    // A leading zero marks a code, and 007 is not 7.
    if (reading === undefined || ambiguity || /^0\d+$/.test(wanted)) return sameText;
    const value = read(wanted, reading) ?? (reading.type === "number" ? parseNumber(wanted, ".") : undefined);
    const exact = typeof value === "string" || (value !== undefined && Math.abs(value) < 1e15);
    return (cell) => sameText(cell) || (exact && !/^0\d+$/.test(cell) && read(cell, reading) === value);
  }
}
