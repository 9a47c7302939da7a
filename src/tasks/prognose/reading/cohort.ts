import { InputError } from "../../../core/errors.ts";
import { counted, escapeRegExp, fold, quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { isSigned, placeOf, type Sheet } from "../../../data/table/column-reader.ts";
import { findColumn } from "../../../data/table/table.ts";
import { isMissing, isUnknown } from "../../../data/table/values.ts";
import type { Warnings } from "../../../data/warnings.ts";

/** A table of patients, held in memory. All its rows settle how a column is read, and only those that are kept have to be right. */
export interface Cohort extends Sheet {
  readonly rows: readonly Document[];
  readonly kept: readonly Document[];
  readonly warnings: Warnings;
}

/** `key` is the study key that names it. */
export function columnOf({ table }: Pick<Sheet, "table">, name: string, ...key: PropertyKey[]): number {
  try {
    return findColumn(table, name);
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message, { key, cause: error }) : error;
  }
}

export const rowName = ({ table }: Cohort, { number, id }: Document): string => `${table.unit} ${number} (${id})`;

/** A key is a value or a comma list of them. Exact ones go first, then those with `*`, in their order. */
export function mapper(map: Readonly<Record<string, string>>): (cell: string) => string | undefined {
  const pairs = Object.entries(map).flatMap(([from, to]) =>
    [from, ...from.split(",")].map((key) => [fold(key), to] as const),
  );
  const exact = new Map([...pairs, ...Object.entries(map).map(([from, to]) => [fold(from), to] as const)]);
  const patterns = pairs
    .filter(([key]) => key.includes("*"))
    .sort(([a], [b]) => Number(a === "*") - Number(b === "*"))
    .map(([key, to]) => [new RegExp(`^${key.split("*").map(escapeRegExp).join(".*")}$`, "s"), to] as const);
  return (cell) =>
    exact.get(fold(cell)) ??
    (isUnknown(cell) ? exact.get("") : patterns.find(([pattern]) => pattern.test(fold(cell)))?.[1]);
}

/** A column's cells after its map, and blank where they are unknown. */
export function cellsOf(
  cohort: Cohort,
  column: number,
  map: Readonly<Record<string, string>> = {},
): (row: Pick<Document, "cells">) => string {
  const mapped = mapper(map);
  const signed = isSigned(cohort.rows, column);
  return ({ cells }) => {
    const cell = cells[column] ?? "";
    return mapped(cell) ?? (isUnknown(cell) && !(signed && cell === "-") ? "" : cell);
  };
}

/** A mark in words may have been meant as a category, so it is not dropped in silence. */
export function warnOfWordMarks(cohort: Cohort, column: number, map: Readonly<Record<string, string>> = {}): void {
  const mapped = mapper(map);
  const counts = new Map<string, number>();
  for (const { cells } of cohort.kept) {
    const cell = cells[column] ?? "";
    if (isUnknown(cell) && !isMissing(cell) && mapped(cell) === undefined)
      counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  for (const [cell, count] of counts)
    cohort.warnings.add(
      "These values are read as unknown. To keep one as a category, map it to itself.",
      `${quoted(cell)} under ${quoted(cohort.table.columns[column] ?? "")} (${counted(count, "patient")})`,
    );
}

export function badCell(cohort: Sheet, row: Sheet["rows"][number], column: number, complaint: string): InputError {
  return new InputError(`${placeOf(cohort, row, column)}: ${quoted(row.cells[column] ?? "")} ${complaint}`);
}
