import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import type { Warnings } from "../warnings.ts";
import type { Row, Table } from "./table.ts";
import { type DateOrder, type DecimalMark, parseDate, parseNumber } from "./values.ts";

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

/** Beside a plus, a minus is a result, and no mark for unknown. */
export const isSigned = (rows: readonly Pick<Row, "cells">[], column: number): boolean =>
  rows.some(({ cells }) => /^\++$/.test(cells[column] ?? ""));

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

export interface NumberReader {
  readonly read: CellReader;
  /** Names the cells that have the other decimal mark. */
  warnOfMarks(warnings: Warnings): void;
}

/** Reads columns of numbers, with the decimal mark that they show. A cell that can only have the other is read with that. */
export function numberReader(sheet: Sheet, columns: readonly number[]): NumberReader {
  const by =
    (mark: DecimalMark): CellReader =>
    (cell) =>
      parseNumber(cell, mark);
  const [point, comma] = [by("."), by(",")];
  const { reader, doubt } = better(sheet, columns, [point, comma]);
  const { separator } = sheet.table.facts;
  if (doubt && separator !== "," && (separator === ";" || doubt.cell.includes(","))) {
    throw new InputError(
      `${placeOf(sheet, doubt.row, doubt.column)}: the mark in ${quoted(doubt.cell)} could be for decimals or for thousands. ` +
        "Save it with no thousands separators and more or fewer than three decimals.",
    );
  }

  const [other, otherMark] = reader === point ? [comma, ","] : [point, "."];
  const marked = sheet.rows.flatMap((row) =>
    columns.flatMap((column) => {
      const cell = row.cells[column] ?? "";
      return cell.includes(otherMark) && other(cell) !== undefined ? [{ row, column, cell }] : [];
    }),
  );
  const strays = marked.filter(({ cell }) => reader(cell) === undefined);
  // Among 1.5 and 2,5, nothing tells what 1,500 is.
  const unsettled = new Set(
    marked.flatMap(({ cell }) => (strays.length > 0 && reader(cell) !== undefined ? cell : [])),
  );
  return {
    read: (cell) => (unsettled.has(cell) ? undefined : (reader(cell) ?? other(cell))),
    warnOfMarks(warnings) {
      for (const { row, column, cell } of strays)
        warnings.add(
          `${sheet.table.name}: ${quoted(sheet.table.columns[column] ?? "")} has both points and commas, and each is read as a decimal mark.`,
          `${quoted(cell)} in ${sheet.table.unit} ${row.number}`,
        );
    },
  };
}

/** As `parseDate`, in a column that is known not to hold numbers, where 20130529 is a date too. */
export const parseDateCell = (cell: string, order: DateOrder): string | undefined =>
  parseDate(cell.replace(/^(\d{4})(\d\d)(\d\d)(\.0)?$/, "$1-$2-$3"), order);

/** Reads columns of dates as days since 1970. They share one order of day and month. */
export function dateReader(sheet: Sheet, columns: readonly number[], order: DateOrder | undefined): CellReader {
  const days =
    (as: DateOrder): CellReader =>
    (cell) => {
      const date = parseDateCell(cell, as);
      return date === undefined ? undefined : Date.parse(date) / 86_400_000;
    };
  const { reader, doubt } = better(sheet, columns, [days(order ?? "dmy"), days(order ?? "mdy")]);
  if (doubt === undefined) return reader;
  throw new InputError(
    `${placeOf(sheet, doubt.row, doubt.column)}: ${quoted(doubt.cell)} could have its day or its month first. Give \`date-order: dmy\` or mdy.`,
  );
}
