import { InputError } from "../../core/errors.ts";
import type { SourceFile } from "../../core/item.ts";
import { fold, listed, quoted, suggestion } from "../../core/words.ts";
import type { Warnings } from "../warnings.ts";

/** Every format is read as a table of text. A list in a cell is written as JSON. */
export interface Table {
  /** The file's name, for messages. */
  readonly name: string;
  readonly format: string;
  /** What was understood of the file, such as its encoding and separator. */
  readonly facts: Readonly<Record<string, string | number>>;
  /** In a workbook, the names of all its sheets. */
  readonly sheets?: readonly string[];
  readonly hidesRows?: boolean;
  readonly columns: readonly string[];
  /** What a row's number counts. */
  readonly unit: "row" | "line" | "record";
  /** Guesses made while opening the file. */
  readonly notices: readonly string[];
  /** The columns that the format itself defines. */
  readonly roles?: { readonly id?: string; readonly text?: readonly string[]; readonly gold?: readonly string[] };
  /** Streams the rows from the start, as often as it is called. */
  rows(warnings: Warnings): AsyncIterable<Row>;
}

export type About = Omit<Table, "columns" | "rows">;

/** Objects that are yet to become rows. */
export type Records = () => AsyncIterable<[record: unknown, number: number]> | Iterable<[unknown, number]>;

export interface Row {
  readonly number: number;
  readonly cells: readonly string[];
  /** Cells with their own line ends and the white space around them. With `verbatim`, it has all that differ. */
  readonly verbatim?: readonly string[] | undefined;
  /** In a workbook, unless `hidden-rows` takes such rows in. */
  readonly isHidden?: boolean | undefined;
  readonly source?: SourceFile | undefined;
  /** In a tagged export, every field of the record. */
  readonly tags?:
    | { readonly format: string; readonly fields: readonly (readonly [tag: string, value: string])[] }
    | undefined;
  /** Why a file has no text. */
  readonly fault?: string | undefined;
  /** Present in annotated text, whose `text` column they point into. */
  readonly entities?: readonly GoldEntity[];
}

export interface GoldEntity {
  readonly type: string;
  /** Code-point ranges, end excluded. A discontinuous entity has several. */
  readonly spans: readonly (readonly [start: number, end: number])[];
}

/** Column names match whatever their case, spacing and underscores. */
export function columnKey(name: string): string {
  return fold(name).replace(/[\s_]+/g, "");
}

export function findColumn(table: Pick<Table, "name" | "columns">, name: string): number {
  const alike = table.columns.filter((column) => columnKey(column) === columnKey(name));
  if (alike.includes(name)) return table.columns.indexOf(name);
  if (alike.length > 1) {
    throw new InputError(`${quoted(name)} could be any of these columns in ${table.name}: ${alike.join(", ")}.`);
  }
  if (alike[0] !== undefined) return table.columns.indexOf(alike[0]);
  throw new InputError(
    `No column ${quoted(name)} in ${table.name}.${suggestion(name, table.columns)} ` +
      `Its columns: ${listed(table.columns.map(quoted), 30)}.`,
  );
}

/** Takes each name whole if a column has it, and as a comma list otherwise. */
export function findColumns(table: Pick<Table, "name" | "columns">, names: readonly string[]): number[] {
  const keys = new Set(table.columns.map(columnKey));
  const places = new Map(table.columns.map((name, column) => [name, column]));
  return names
    .flatMap((name) => (keys.has(columnKey(name)) ? [name] : name.split(",")))
    .map((name) => places.get(name) ?? findColumn(table, name));
}
