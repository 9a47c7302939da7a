// A patient's documents in time: their order, which amends which, and which fall in the study's window.
import { at } from "../../core/at.ts";
import { atKey, InputError } from "../../core/errors.ts";
import { grouped } from "../../core/grouped.ts";
import { counted, fold, listed, quoted } from "../../core/words.ts";
import type { Document } from "../../data/corpus/documents.ts";
import { dateReader } from "../../data/table/column-reader.ts";
import { findColumn, type Table } from "../../data/table/table.ts";
import { isMissing } from "../../data/table/values.ts";
import { findAmendment } from "./decide/merge.ts";
import type { FillOptions } from "./options.ts";
import type { FormField } from "./types.ts";

/** A document is an amendment if it says so within so many characters. One with an addendum at its end is none. */
const OPENING = 200;

export interface Dated extends Document {
  readonly amends?: Document | undefined;
}

export function checkTimeKeys(options: FillOptions, fields: readonly FormField[]): void {
  const needs = [
    ["date", "by"],
    ["accession", "by"],
    ["around", "date"],
    ["days-before", "around"],
    ["days-after", "around"],
  ] as const;
  const [key, needed] = needs.find(([own, other]) => options[own] !== undefined && options[other] === undefined) ?? [];
  if (key) throw new InputError(`\`${key}\` needs \`${needed}\` too.`);
  if (options.around !== undefined && (options["days-before"] ?? options["days-after"]) === undefined)
    throw new InputError("`around` needs `days-before`, `days-after` or both.");
  const timed = fields.filter(({ take }) => take === "first" || take === "last").map(({ name }) => name);
  if (timed.length > 0 && options.by !== undefined && options.date === undefined)
    throw new InputError(
      `The form takes the first or last value of ${listed(timed)}. Name the column of the documents' dates with \`date\`.`,
    );
}

type Days = (document: Document) => number | undefined;

async function daysIn(
  table: Table,
  documents: readonly Document[],
  options: FillOptions,
  key: "date" | "around",
): Promise<Days> {
  const name = options[key];
  if (name === undefined) return () => undefined;
  const column = await atKey([key], () => findColumn(table, name));
  const read = dateReader({ table, rows: documents }, [column], options.data["date-order"]);
  return ({ cells, number }) => {
    const cell = cells[column] ?? "";
    const day = isMissing(cell) ? undefined : read(cell);
    if (day !== undefined || isMissing(cell)) return day;
    throw new InputError(`${table.name}, ${table.unit} ${number}: ${quoted(cell)} under ${quoted(name)} is no date.`);
  };
}

/** Only a letterhead may come before the heading. */
function saysItAmends({ text }: Document): boolean {
  const start = findAmendment(text);
  return start < OPENING && !/(\w{3}|\d)\.\s/.test(text.slice(0, start));
}

/**
 * A document amends the first with its accession number, if it is of a later day or says so. With no number, one that
 * says so amends the last original before it.
 */
function withAmendments(
  documents: readonly Document[],
  accessionOf: (document: Document) => string,
  dayOf: Days,
): Dated[] {
  const originals = documents.filter((own) => !saysItAmends(own));
  return documents.map((own, place) => {
    const original = accessionOf(own)
      ? [...originals, ...documents].find((other) => accessionOf(other) === accessionOf(own))
      : (originals.findLast((other) => documents.indexOf(other) < place) ?? originals[0]);
    const isLater =
      accessionOf(own) !== "" && original !== undefined && (dayOf(own) ?? 0) > (dayOf(original) ?? Infinity);
    return { ...own, amends: original !== own && (isLater || saysItAmends(own)) ? original : undefined };
  });
}

/** In minutes, where a date has its time beside it. */
function timeIn(cell = ""): number {
  const [, hour = 0, minute = 0, half] = /(\d\d?):(\d\d)(?::[\d.]+)? ?([ap]m)?/i.exec(cell) ?? [];
  return 60 * (half ? (Number(hour) % 12) + 12 * Number(/p/i.test(half)) : Number(hour)) + Number(minute);
}

/** Each patient's documents by date, and those that are left out. An amendment goes where its original does. */
export async function timelines(
  table: Table,
  documents: readonly Document[],
  patientColumn: number,
  options: FillOptions,
): Promise<{ patients: Dated[][]; outside: { document: Document; reason: string }[] }> {
  const { date, around, accession, "days-before": before = Infinity, "days-after": after = Infinity } = options;
  const [dayOf, anchorOf] = [
    await daysIn(table, documents, options, "date"),
    await daysIn(table, documents, options, "around"),
  ];
  const column = accession === undefined ? -1 : await atKey(["accession"], () => findColumn(table, accession));
  const accessionOf = ({ cells }: Document): string =>
    isMissing(cells[column] ?? "") ? "" : fold(cells[column] ?? "");
  const dateColumn = date === undefined ? -1 : findColumn(table, date);
  const outside: { document: Document; reason: string }[] = [];

  function reasonFor(day: number | undefined, anchor: number | undefined): string | undefined {
    if (date !== undefined && day === undefined) return `It has no date under ${quoted(date)}.`;
    if (around === undefined || day === undefined) return undefined;
    if (anchor === undefined) return `Its patient has no date under ${quoted(around)}.`;
    if (day >= anchor - before && day <= anchor + after) return undefined;
    return `It is ${counted(Math.abs(day - anchor), "day")} ${day < anchor ? "before" : "after"} ${quoted(around)}.`;
  }

  const patients = [...grouped(documents, ({ cells }) => fold(cells[patientColumn] ?? "")).values()].map((own) => {
    const [anchor, other] = new Set(own.flatMap((document) => anchorOf(document) ?? []));
    if (other !== undefined)
      throw new InputError(
        `${table.name}: the rows of ${quoted(at(own, 0).cells[patientColumn] ?? "")} (${listed(own.map(({ number }) => number))}) have different dates under ${quoted(around ?? "")}.`,
      );
    const byDate = own.toSorted(
      (a, b) =>
        (dayOf(a) ?? Infinity) - (dayOf(b) ?? Infinity) ||
        Number(saysItAmends(a)) - Number(saysItAmends(b)) ||
        timeIn(a.cells[dateColumn]) - timeIn(b.cells[dateColumn]),
    );
    return withAmendments(byDate, accessionOf, dayOf).flatMap((document): Dated | [] => {
      const { amends } = document;
      const ofOriginal = amends && reasonFor(dayOf(amends), anchor);
      if (amends && !ofOriginal) return document;
      // With no accession number, its true original may not be among the data.
      const reason =
        ofOriginal && accessionOf(document)
          ? `It amends a document that is left out. ${ofOriginal}`
          : reasonFor(dayOf(document), anchor);
      if (reason) outside.push({ document, reason });
      return reason ? [] : { ...document, amends: undefined };
    });
  });
  return { patients: patients.filter(({ length }) => length > 0), outside };
}
