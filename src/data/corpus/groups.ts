// The column by whose values a corpus is counted.

import { BLANK_GROUP } from "../../core/item.ts";
import { fold, quoted } from "../../core/words.ts";
import type { DataOptions } from "../options.ts";
import { isSigned, parseDateCell } from "../table/column-reader.ts";
import { columnKey, findColumn, type Row, type Table } from "../table/table.ts";
import { isMissing, isUnknown, MONTHS } from "../table/values.ts";
import type { Warnings } from "../warnings.ts";
import { citationColumns } from "./citation-columns.ts";

export interface Grouping {
  readonly column: number;
  readonly notices: readonly string[];
  /** Makes a reader for one pass over the rows. */
  reader(warnings: Warnings): (row: Row, place: string) => string;
}

/** A column is of dates if this share of its values are. */
const MOSTLY = 0.8;

const YEAR = String.raw`((?:1[89]|20)\d\d)`;
const PERIOD = `(?:${[...MONTHS, ...MONTHS.map((month) => month.slice(0, 3)), "sept|spring|summer|autumn|fall|winter"].join("|")})\\.?`;

/** Journals date an issue as loosely as "2020 Mar-Apr" or "Spring 2020". */
const LOOSE_DATES = [
  `^${YEAR}(?:\\.0|/+)?$`,
  `^${YEAR}[-/ ](?:${PERIOD}(?![a-z])|(?:0?[1-9]|1[0-2])(?:/+)?$)`,
  `^(?:${PERIOD}(?:[-/]${PERIOD})?|0?[1-9]|1[0-2])[-/, ]+${YEAR}$`,
].map((pattern) => new RegExp(pattern));

/** Whether the day or the month comes first makes no difference to it. */
export function yearOf(cell: string): string | undefined {
  const date = parseDateCell(cell, "dmy") ?? parseDateCell(cell, "mdy");
  return date?.slice(0, 4) ?? LOOSE_DATES.map((pattern) => pattern.exec(fold(cell))?.[1]).find(Boolean);
}

/** What the first rows have in a column. */
function contentOf(sample: readonly Row[], column: number): "nothing" | "years" | "dates" | "other" {
  const known = sample.map(({ cells }) => cells[column] ?? "").filter((cell) => !isUnknown(cell));
  const dates = known.filter(yearOf);
  if (known.length === 0) return "nothing";
  if (dates.length < MOSTLY * known.length) return "other";
  return dates.some((cell) => cell !== yearOf(cell)) ? "dates" : "years";
}

/** With no column of that name, "year" is an export's year of publication, or that of the table's one date. */
function columnFor(table: Table, sample: readonly Row[], name: string): number {
  const isAbsentYear = columnKey(name) === "year" && !table.columns.map(columnKey).includes("year");
  if (!isAbsentYear) return findColumn(table, name);
  const dates = [...table.columns.keys()].filter((column) => contentOf(sample, column) === "dates");
  return citationColumns(table).year ?? (dates.length === 1 ? dates[0] : undefined) ?? findColumn(table, name);
}

function serialNotices(table: Table, sample: readonly Row[], column: number): string[] {
  const name = quoted(table.columns[column] ?? "");
  const cells = /date/i.test(name) ? sample.map((row) => row.cells[column] ?? "") : [];
  const serial = cells.find((cell) => /^[2-5]\d{4}(\.\d+)?$/.test(cell));
  if (serial === undefined) return [];
  return [
    `${table.name}: ${name} has numbers such as ${serial}, as Excel stores dates, so each is a group. To group by year, format the column as dates and save it again.`,
  ];
}

export function openGrouping(table: Table, sample: readonly Row[], options: DataOptions): Grouping | undefined {
  if (options.group === undefined) return undefined;
  const column = columnFor(table, sample, options.group);
  const name = quoted(table.columns[column] ?? "");
  const content = contentOf(sample, column);
  const isOfTime = content === "nothing" ? /year|date/i.test(name) : content !== "other";
  if (options["group-dates"] === "day" || !isOfTime)
    return {
      column,
      notices: serialNotices(table, sample, column),
      reader: () => byValue(column, isSigned(sample, column)),
    };
  const byYear: Grouping["reader"] = (warnings) => (row, place) => {
    const cell = row.cells[column] ?? "";
    const year = yearOf(cell);
    if (year === undefined && !isUnknown(cell))
      warnings.add(
        `${table.name}: ${name} has cells that are no date, and count as blank.`,
        `${quoted(cell)} in ${place}`,
      );
    return year ?? BLANK_GROUP;
  };
  const notice = `${table.name}: ${name} is grouped by year. \`group-dates: day\` keeps each date apart.`;
  return { column, notices: content === "years" ? [] : [notice], reader: byYear };
}

/** A value keeps the spelling that it first came in. */
function byValue(column: number, signed: boolean): (row: Row) => string {
  const spellings = new Map<string, string>();
  return ({ cells }) => {
    const cell = cells[column] ?? "";
    if (!spellings.has(fold(cell)))
      spellings.set(fold(cell), isMissing(cell) && !(signed && cell === "-") ? BLANK_GROUP : cell);
    return spellings.get(fold(cell)) ?? cell;
  };
}
