import { InputError } from "../../../core/errors.ts";
import { fold, quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { dateReader, numberReader } from "../../../data/table/column-reader.ts";
import { parseDate } from "../../../data/table/values.ts";
import { type PrognoseOptions, UNITS } from "../options.ts";
import type { Horizon } from "../plan.ts";
import { badCell, type Cohort, columnOf, isUnknown } from "./cohort.ts";

type Unit = keyof typeof UNITS;

/** Reads columns of durations and of dates, as days from the start. */
export interface Clock {
  readonly unit: Unit;
  timeOf(row: Document, column: number): number | undefined;
  /** Says which blank cell leaves a time unknown. */
  lack(row: Document, column: number): string;
}

const UNIT_NAMES: readonly (readonly [RegExp, Unit])[] = [
  [/\b(days?|d)\b/, "days"],
  [/\b(weeks?|wks?)\b/, "weeks"],
  [/\b(months?|mos?|mths?)\b/, "months"],
  [/\b(years?|yrs?)\b/, "years"],
];

/** In days. Times beyond these are in another unit. */
const [SHORTEST_STUDY, LIFETIME] = [400, 40_000];

function hintOf(name: string): Unit | undefined {
  const words = fold(name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ")).replace(/\b\d+[ -]?\w+/g, "");
  return UNIT_NAMES.find(([pattern]) => pattern.test(words))?.[1];
}

export function clockOf(cohort: Cohort, columns: readonly number[], options: PrognoseOptions, horizon: Horizon): Clock {
  const { table, rows, kept } = cohort;
  const named = (column: number): string => quoted(table.columns[column] ?? "");
  const isDate = (cell: string): boolean => (parseDate(cell, "dmy") ?? parseDate(cell, "mdy")) !== undefined;
  const start = options.time.start === undefined ? undefined : columnOf(cohort, options.time.start, "time", "start");
  const dates = columns.filter((column) => rows.some(({ cells }) => isDate(cells[column] ?? "")));
  if (start === undefined && dates[0] !== undefined)
    throw new InputError(
      `${named(dates[0])} holds dates. Name the column of the date that time starts at, with \`time.start\`.`,
      ["time"],
    );
  const durations = columns.filter(
    (column) => !dates.includes(column) && kept.some(({ cells }) => !isUnknown(cells[column] ?? "")),
  );
  const dayOf = dateReader(cohort, start === undefined ? [] : [start, ...dates], options.data["date-order"]);
  const lengthOf = numberReader(cohort, durations);
  function read(row: Document, column: number): number | undefined {
    const cell = row.cells[column] ?? "";
    if (isUnknown(cell)) return undefined;
    const value = durations.includes(column) ? lengthOf(cell) : dayOf(cell);
    if (value === undefined)
      throw badCell(cohort, row, column, `is not a ${durations.includes(column) ? "number" : "date"}.`);
    return value;
  }
  // A date that has lost its format in a spreadsheet is a count of days since 1900.
  const serial = durations.find(
    (column) => start !== undefined && kept.every((row) => (read(row, column) ?? 3e4) > 2e4),
  );
  if (serial !== undefined)
    throw new InputError(`${named(serial)} seems to hold dates as a spreadsheet's day numbers. Format it as dates.`);

  const unit = unitOf(cohort, durations, options.time.unit);
  for (const column of durations) {
    const longest = kept.reduce((most, row) => Math.max(most, read(row, column) ?? 0), 0);
    const days = longest * UNITS[unit ?? "days"];
    const guessed = options.time.unit === undefined && hintOf(table.columns[column] ?? "") === undefined;
    if (days > LIFETIME || (guessed && days < Math.min(horizon.days, SHORTEST_STUDY)))
      throw new InputError(
        `The times under ${named(column)} go up to ${longest}, which is unlikely in ${unit ?? "days"}. All times have to be in one unit, given by \`time-unit\`: days, weeks, months or years.`,
        ["time"],
      );
  }
  return {
    unit: unit ?? "days",
    timeOf(row, column) {
      const value = read(row, column);
      if (value === undefined || durations.includes(column)) return value && value * UNITS[unit ?? "days"];
      const origin = read(row, start ?? -1);
      return origin === undefined ? undefined : value - origin;
    },
    lack: (row, column) => `${named(isUnknown(row.cells[column] ?? "") ? column : (start ?? column))} is blank.`,
  };
}

/** As stated, or as the columns' names say. */
function unitOf({ table, warnings }: Cohort, durations: readonly number[], stated: Unit | undefined): Unit | undefined {
  const hints = durations.flatMap((column) => {
    const name = table.columns[column] ?? "";
    const unit = hintOf(name);
    return unit ? [{ name: quoted(name), unit }] : [];
  });
  const unit = stated ?? hints[0]?.unit;
  const other = hints.find((hint) => hint.unit !== unit);
  if (other && stated === undefined)
    throw new InputError(
      `${hints[0]?.name} and ${other.name} seem to be in different units. All times have to be in one, given by \`time-unit\`.`,
      ["time"],
    );
  if (other) warnings.add(`${other.name} is read in ${unit}, as the study says, though its name says ${other.unit}.`);
  else if (stated === undefined && durations.length > 0)
    warnings.add(`Times are read in ${unit ?? "days"}; \`time-unit\` changes that.`);
  return unit;
}
