import { InputError } from "../../../core/errors.ts";
import { fold, listed, quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import type { Endpoint } from "../options.ts";
import { type Cohort, isUnknown, rowName } from "./cohort.ts";

const YES = ["1", "yes", "y", "true", "dead", "died", "deceased", "event"];
const NO = ["0", "no", "n", "false", "alive", "living", "censored", "none"];

/** `1.0` is `1`, and TCGA's `1:DECEASED` too. */
const keyOf = (cell: string): string => fold(cell).replace(/^(\d+)([.,]0+|:[a-z ]+)$/, "$1");

/** Whether each row had the event, or undefined where that is not known. A value that is on neither list is an error. */
export function eventReader(
  cohort: Cohort,
  column: number,
  stated: Endpoint["events"],
  blankIsNo: boolean,
): (row: Document) => boolean | undefined {
  const [yes, no] = [stated?.yes?.map(keyOf), stated?.no?.map(keyOf)];
  const both = yes?.find((value) => no?.includes(value));
  if (both !== undefined) throw new InputError(`events: ${quoted(both)} is under both yes and no.`, ["events"]);
  const meanings = new Map([
    ...(yes ? [] : YES).map((value) => [value, true] as const),
    ...(no ?? NO).map((value) => [value, false] as const),
    ...(yes ?? []).map((value) => [value, true] as const),
  ]);
  const cellOf = (row: Document): string => row.cells[column] ?? "";
  const name = cohort.table.columns[column] ?? "";
  if (
    yes === undefined &&
    /cnsr|cens|alive|living/i.test(name) &&
    cohort.kept.some((row) => /^(1|yes|y|true)$/.test(keyOf(cellOf(row))))
  )
    throw new InputError(
      `Does 1 or yes under ${quoted(name)} mean the event, or that there was none? Say which values are events with \`events.yes\` and \`events.no\`.`,
    );
  const odd = cohort.kept.filter((row) => !meanings.has(keyOf(cellOf(row))) && !isUnknown(cellOf(row)));
  if (odd.length > 0) {
    const places = odd.map((row) => `${quoted(cellOf(row))} in ${rowName(cohort, row)}`);
    throw new InputError(
      `${cohort.table.name}, column ${quoted(name)} has values that are not known to mean an event or none: ${listed(places, 20)}. ` +
        "List every value with `events.yes` and `events.no`.",
    );
  }
  return (row) => meanings.get(keyOf(cellOf(row))) ?? (blankIsNo && cellOf(row) === "" ? false : undefined);
}
