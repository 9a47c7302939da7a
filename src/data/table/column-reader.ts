import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import type { Row, Table } from "./table.ts";
import { type DateOrder, parseDate, parseNumber } from "./values.ts";

/** Gives undefined for a cell that it can't read. */
export type CellReader = (cell: string) => number | undefined;

/** A table with its rows in memory. */
export interface Sheet {
  readonly table: Table;
  readonly rows: readonly Row[];
}

export function placeOf({ table }: Pick<Sheet, "table">, { number }: Pick<Row, "number">, column?: number): string {
  const name = column === undefined ? "" : `, column ${quoted(table.columns[column] ?? "")}`;
  return `${table.name}, ${table.unit} ${number}${name}`;
}

/** Of two ways to read some columns, the one that reads more cells. With a tie, also a cell that they differ on. */
function better({ rows }: Sheet, columns: readonly number[], [first, second]: readonly [CellReader, CellReader]) {
  let lead = 0;
  let doubt: { row: Row; column: number; cell: string } | undefined;
  for (const row of rows) {
    for (const column of columns) {
      const cell = row.cells[column] ?? "";
      const [a, b] = [first(cell), second(cell)];
      lead += Number(a !== undefined) - Number(b !== undefined);
      if (a !== undefined && b !== undefined && a !== b) doubt ??= { row, column, cell };
    }
  }
  return { reader: lead < 0 ? second : first, doubt: lead === 0 ? doubt : undefined };
}

/** Reads columns of numbers, with the decimal mark that they show. */
export function numberReader(sheet: Sheet, columns: readonly number[]): CellReader {
  const { reader, doubt } = better(sheet, columns, [
    (cell) => parseNumber(cell, "."),
    (cell) => parseNumber(cell, ","),
  ]);
  const { separator } = sheet.table.facts;
  if (doubt === undefined || separator === "," || (separator !== ";" && !doubt.cell.includes(","))) return reader;
  throw new InputError(
    `${placeOf(sheet, doubt.row, doubt.column)}: the mark in ${quoted(doubt.cell)} could be for decimals or for thousands. ` +
      "Save it with no thousands separators and more or fewer than three decimals.",
  );
}

/** Reads columns of dates as days since 1970. They share one order of day and month. */
export function dateReader(sheet: Sheet, columns: readonly number[], order: DateOrder | undefined): CellReader {
  const days =
    (as: DateOrder): CellReader =>
    (cell) => {
      const date = parseDate(cell, as);
      return date === undefined ? undefined : Date.parse(date) / 86_400_000;
    };
  const { reader, doubt } = better(sheet, columns, [days(order ?? "dmy"), days(order ?? "mdy")]);
  if (doubt === undefined) return reader;
  throw new InputError(
    `${placeOf(sheet, doubt.row, doubt.column)}: ${quoted(doubt.cell)} could have its day or its month first. Give \`date-order: dmy\` or mdy.`,
  );
}
