import { InputError } from "../../../core/errors.ts";
import { quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { dateReader, numberReader, parseDateCell } from "../../../data/table/column-reader.ts";
import { timeUnitIn, type TimeUnit as Unit } from "../../../data/table/measurement.ts";
import { isUnknown } from "../../../data/table/values.ts";
import { type PrognoseOptions, UNITS } from "../options.ts";
import type { Horizon } from "../plan.ts";
import { badCell, type Cohort, columnOf } from "./cohort.ts";
import { warnOfPlaceholder } from "./numbers.ts";

/** Reads columns of durations and of dates, as days from the start. */
export interface Clock {
  readonly unit: Unit;
  timeOf(row: Document, column: number): number | undefined;
  /** Says which blank cell leaves a time unknown. */
  lack(row: Document, column: number): string;
}

/** In days. Times beyond these are in another unit. */
const [SHORTEST_STUDY, LIFETIME] = [400, 40_000];

/** So many times are not all between 1900 and 2100 by chance. */
const FEWEST_YEARS = 4;
const IF_UNKNOWN = "If it means unknown, add it to `missing`.";

/** Dates that databases and spreadsheets write for "none": their first, their last and the like. */
function isStandIn(day: number): boolean {
  const date = new Date(day * 86_400_000).toISOString().slice(0, 10);
  return date < "1800" || date > "2300" || /^(1800-01-01|1899-12-3[01]|1900-01-01|2099-12-31)$/.test(date);
}

export function clockOf(cohort: Cohort, columns: readonly number[], options: PrognoseOptions, horizon: Horizon): Clock {
  const { table, rows, kept } = cohort;
  const named = (column: number): string => quoted(table.columns[column] ?? "");
  const isDate = (cell: string): boolean => (parseDateCell(cell, "dmy") ?? parseDateCell(cell, "mdy")) !== undefined;
  const start = options.time.start === undefined ? undefined : columnOf(cohort, options.time.start, "time", "start");
  const dates = columns.filter((column) => rows.some(({ cells }) => isDate(cells[column] ?? "")));
  // In a spreadsheet, the difference of two dates takes their format, so that 400 days show as a date in 1901.
  const misformatted = dates.find((column) =>
    rows.every(({ cells: { [column]: cell = "" } }) => isUnknown(cell) || /^(1899|19[0-2]\d)-/.test(cell)),
  );
  if (misformatted !== undefined && table.format === "xlsx")
    throw new InputError(`${named(misformatted)} seems to hold numbers of days as dates. Format it as numbers.`);
  if (start === undefined && dates[0] !== undefined)
    throw new InputError(
      `${named(dates[0])} holds dates. Name the column of the date that time starts at, with \`time.start\`.`,
      ["time"],
    );
  const durations = columns.filter(
    (column) => !dates.includes(column) && kept.some(({ cells }) => !isUnknown(cells[column] ?? "")),
  );
  const dayOf = dateReader(cohort, start === undefined ? [] : [start, ...dates], options.data["date-order"]);
  const { read: lengthOf, warnOfMarks } = numberReader(cohort, durations);
  warnOfMarks(cohort.warnings);
  function read(row: Document, column: number): number | undefined {
    const cell = row.cells[column] ?? "";
    if (isUnknown(cell)) return undefined;
    const value = durations.includes(column) ? lengthOf(cell) : dayOf(cell);
    if (value === undefined)
      throw badCell(cohort, row, column, `is not a ${durations.includes(column) ? "number" : "date"}. ${IF_UNKNOWN}`);
    if (!durations.includes(column) && isStandIn(value))
      throw badCell(cohort, row, column, `is no real date. ${IF_UNKNOWN}`);
    return value;
  }
  const valuesOf = (column: number): number[] => kept.flatMap((row) => read(row, column) ?? []);
  // A date that has lost its format in a spreadsheet is a count of days since 1900.
  const serial = durations.find(
    (column) => start !== undefined && kept.every((row) => (read(row, column) ?? 3e4) > 2e4),
  );
  if (serial !== undefined)
    throw new InputError(`${named(serial)} seems to hold dates as a spreadsheet's day numbers. Format it as dates.`);

  const isGuessed = (column: number): boolean =>
    options.time.unit === undefined && timeUnitIn(table.columns[column] ?? "") === undefined;
  const calendar = durations.find((column) => {
    const values = valuesOf(column);
    const mayBeDays = (options.time.unit ?? timeUnitIn(table.columns[column] ?? "")) === "days";
    const areYears = values.every((value) => Number.isInteger(value) && value >= 1900 && value <= 2100);
    return areYears && !mayBeDays && (start !== undefined || values.length >= FEWEST_YEARS);
  });
  if (calendar !== undefined)
    throw new InputError(
      `${named(calendar)} seems to hold calendar years, which are too coarse to time an event. Give dates or durations, or say \`time-unit: days\` if these are days.`,
      ["time"],
    );
  if (start !== undefined && dates.length === 0 && durations.length > 0)
    cohort.warnings.add(`${named(start)} is not used, as the times are durations and not dates.`);

  const unit = unitOf(cohort, durations, options.time.unit);
  for (const column of durations) {
    warnOfPlaceholder(cohort, column, valuesOf(column));
    const longest = valuesOf(column).reduce((most, value) => Math.max(most, value), 0);
    const days = longest * UNITS[unit ?? "days"];
    if (days > LIFETIME || (isGuessed(column) && days < Math.min(horizon.days, SHORTEST_STUDY)))
      throw new InputError(
        `The times under ${named(column)} go up to ${longest}, which is unlikely in ${unit ?? "days"}. All times have to be in one unit, given by \`time-unit\`: days, weeks, months or years. A number that means unknown goes under \`missing\`.`,
        ["time"],
      );
  }
  return {
    unit: unit ?? "days",
    timeOf(row, column) {
      const value = read(row, column);
      if (value === undefined || durations.includes(column)) return value && value * UNITS[unit ?? "days"];
      const origin = read(row, start ?? -1);
      if (origin === undefined) return undefined;
      if (Math.abs(value - origin) > LIFETIME)
        throw badCell(
          cohort,
          row,
          column,
          `is over a lifetime from the date under ${named(start ?? -1)}. ${IF_UNKNOWN}`,
        );
      return value - origin;
    },
    lack: (row, column) => `${named(isUnknown(row.cells[column] ?? "") ? column : (start ?? column))} is blank.`,
  };
}

/** As stated, or as the columns' names say. */
function unitOf({ table, warnings }: Cohort, durations: readonly number[], stated: Unit | undefined): Unit | undefined {
  const hints = durations.flatMap((column) => {
    const name = table.columns[column] ?? "";
    const unit = timeUnitIn(name);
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
