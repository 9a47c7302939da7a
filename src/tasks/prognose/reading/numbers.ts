import { fold, quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { type NumberReader, numberReader } from "../../../data/table/column-reader.ts";
import { splitMeasurement, timeUnitIn } from "../../../data/table/measurement.ts";
import { parseNumber } from "../../../data/table/values.ts";
import type { Variable } from "../options.ts";
import { type Cohort, cellsOf, rowName } from "./cohort.ts";

type Cells = Pick<Document, "cells">;

export interface Numbers extends Pick<NumberReader, "warnOfMarks"> {
  /** The number of a cell that holds nothing else. */
  plain(row: Cells): number | undefined;
  /** Also that of a limit such as `<1.5`, or one with the column's unit. */
  of(row: Cells): number | undefined;
  /** Says what was read with a liberty. It is for a column that has turned out to be of numbers. */
  report(): void;
}

/** Reads a column's numbers. What a map gives has a decimal point, whatever the table has. */
export function numbersOf(cohort: Cohort, column: number, { map, unit }: Pick<Variable, "map" | "unit"> = {}): Numbers {
  const name = cohort.table.columns[column] ?? "";
  const textOf = cellsOf(cohort, column, map);
  const isOwn = (row: Cells): boolean => textOf(row) === row.cells[column];
  // The figures in limits and beside units show the decimal mark too.
  const figures = cohort.rows.map(({ number, cells }) => {
    const cell = cells[column] ?? "";
    return { number, cells: [splitMeasurement(cell)?.figure ?? cell] };
  });
  const { read, warnOfMarks } = numberReader({ table: { ...cohort.table, columns: [name] }, rows: figures }, [0]);
  const readIn = (row: Cells, text: string): number | undefined => (isOwn(row) ? read(text) : parseNumber(text, "."));
  const plain = (row: Cells): number | undefined => readIn(row, textOf(row));

  const units = cohort.rows.flatMap((row) => splitMeasurement(textOf(row))?.unit ?? []);
  const ownUnit = columnUnit(units, unit ? (timeUnitIn(unit) ?? fold(unit)) : undefined, name);
  function of(row: Cells): number | undefined {
    const { figure = "", unit = "" } = splitMeasurement(textOf(row)) ?? {};
    return plain(row) ?? (unit === "" || unit === ownUnit ? readIn(row, figure) : undefined);
  }

  function report(): void {
    const { kept, warnings } = cohort;
    warnOfMarks(warnings);
    for (const row of kept.filter((row) => plain(row) === undefined && of(row) !== undefined)) {
      if (splitMeasurement(textOf(row))?.isLimit)
        warnings.add(
          `${quoted(name)} has limits, which the statistics read as the limit itself. A map can give them other numbers.`,
          `${quoted(textOf(row))} in ${rowName(cohort, row)}`,
        );
      else warnings.add(`${quoted(name)} is read as numbers, all in ${quoted(ownUnit ?? "")}.`);
    }
    const known = kept.flatMap((row) => of(row) ?? []);
    warnOfPlaceholder(cohort, column, known);
  }
  return { plain, of, report, warnOfMarks };
}

/**
 * The unit that is stated, or that most cells have, or that the name gives. Beside bare numbers, a few cells with a
 * unit may have it because it is another, as with "6 months" among ages.
 */
function columnUnit(units: readonly string[], stated: string | undefined, name: string): string | undefined {
  const counts = new Map<string, number>();
  for (const unit of units.filter(Boolean)) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  if (stated !== undefined && counts.has(stated)) return stated;
  const [commonest, count = 0] = [...counts].sort(([, a], [, b]) => b - a)[0] ?? [];
  if (count * 2 > units.length) return commonest;
  const expected =
    stated ?? timeUnitIn(name) ?? (/\bage\b/.test(fold(name).replaceAll("_", " ")) ? "years" : undefined);
  const ofTime = timeUnitIn(commonest ?? "") !== undefined;
  return expected ?? (counts.size === 1 && !ofTime ? commonest : undefined);
}

/** Registries write unknown as 999 or -99. Such a number stands far from all the others. */
export function placeholdersAmong(values: readonly number[]): number[] {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  if (sorted.length <= 2) return [];
  const [least = 0, second = 0] = sorted;
  const [next = 0, greatest = 0] = sorted.slice(-2);
  const isNines = (value: number): boolean => /^-?9{2,}$|^-9$/.test(String(value));
  return [
    ...(isNines(least) && least < 0 && second >= 0 ? [least] : []),
    ...(isNines(greatest) && greatest > 1.5 * next ? [greatest] : []),
  ];
}

export function warnOfPlaceholder({ table, warnings }: Cohort, column: number, values: readonly number[]): void {
  const name = table.columns[column] ?? "";
  for (const value of placeholdersAmong(values))
    warnings.add(
      `${quoted(name)} has ${value}, far from its other numbers. If that means unknown, add \`missing: ${name}=${value}\`.`,
    );
}
