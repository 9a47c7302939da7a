import { InputError } from "../../../core/errors.ts";
import { fold, quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { numberReader } from "../../../data/table/column-reader.ts";
import { columnKey } from "../../../data/table/table.ts";
import { parseNumber } from "../../../data/table/values.ts";
import { nameOf, type Variable } from "../options.ts";
import type { Datum } from "../types.ts";
import { badCell, type Cohort, cellsOf, columnOf, rowName } from "./cohort.ts";

/** A column of measurements may hold a few cells such as `<5`. */
const MOSTLY = 0.8;
const FEWEST_VALUES = 10;

export interface ReadVariable {
  /** With its type settled. */
  readonly variable: Variable;
  readonly column: number;
  of(row: Document): Datum;
}

/** A name that no column has is a comma list. */
export function splitLists<T extends { readonly column: string }>({ table }: Cohort, stated: readonly T[]): T[] {
  return stated.flatMap((one) =>
    table.columns.some((name) => columnKey(name) === columnKey(one.column))
      ? [one]
      : one.column.split(",").flatMap((column) => (column.trim() ? [{ ...one, column: column.trim() }] : [])),
  );
}

export function readVariables(cohort: Cohort, stated: readonly Variable[], key: string): ReadVariable[] {
  const variables = splitLists(cohort, stated);
  const names = variables.map((variable) => fold(nameOf(variable)));
  const twice = variables.find((variable, i) => names.indexOf(fold(nameOf(variable))) < i);
  if (twice) throw new InputError(`${key}: ${quoted(nameOf(twice))} is there twice. Give one another name.`, [key]);
  return variables.map((variable, i) => readVariable(cohort, variable, columnOf(cohort, variable.column, key, i)));
}

/** Reads a column's numbers. What a map gives has a decimal point, whatever the table has. */
export function numbersOf(
  cohort: Cohort,
  column: number,
  map: Variable["map"],
): (row: Pick<Document, "cells">) => number | undefined {
  const [textOf, read] = [cellsOf(cohort, column, map), numberReader(cohort, [column])];
  return (row) => (textOf(row) === row.cells[column] ? read(textOf(row)) : parseNumber(textOf(row), "."));
}

function readVariable(cohort: Cohort, variable: Variable, column: number): ReadVariable {
  const textOf = cellsOf(cohort, column, variable.map);
  const category: ReadVariable = {
    variable: { ...variable, type: "category" },
    column,
    of: (row) => textOf(row) || null,
  };
  const name = quoted(nameOf(variable));
  if (!cohort.kept.some(textOf)) cohort.warnings.add(`${name} is unknown for every patient.`);
  if (variable.type === "category") return category;

  const numberOf = numbersOf(cohort, column, variable.map);
  const filled = cohort.rows.filter(textOf);
  const numbers = filled.flatMap((row) => numberOf(row) ?? []);
  // A leading zero marks a code.
  const isNumber =
    !filled.some((row) => /^0\d+$/.test(textOf(row))) &&
    (numbers.length === filled.length ||
      (numbers.length >= MOSTLY * filled.length && new Set(numbers).size >= FEWEST_VALUES));
  if (variable.type === undefined && !isNumber) return category;
  const odd = cohort.kept.filter((row) => textOf(row) !== "" && numberOf(row) === undefined);
  if (odd[0] && variable.type === "number")
    throw badCell(
      cohort,
      odd[0],
      column,
      'is not a number. Give it one with the variable\'s map, or map it to "" for unknown.',
    );
  for (const row of odd)
    cohort.warnings.add(
      `${name} has cells that are not numbers. Models read them as they are, and the statistics as unknown; a map can give them numbers.`,
      `${quoted(textOf(row))} in ${rowName(cohort, row)}`,
    );
  return {
    variable: { ...variable, type: odd.length > 0 ? undefined : "number" },
    column,
    of: (row) => numberOf(row) ?? (textOf(row) || null),
  };
}
