import { InputError } from "../../../core/errors.ts";
import { fold, listed, quoted } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { isUnknown } from "../../../data/table/values.ts";
import type { Endpoint } from "../options.ts";
import { type Cohort, rowName } from "./cohort.ts";

const YES = ["1", "yes", "y", "true", "dead", "died", "deceased", "event", "recurred/progressed"];
const NO = ["0", "no", "n", "false", "alive", "living", "censored", "none", "diseasefree"];

/** A code with its meaning, as in cBioPortal's `1:Recurred/Progressed`. */
const CODED = /^(\d+) ?[:=-] ?(\p{L}.*)$/u;
const ANSWER = /^([01]|yes|y|true|no|n|false)$/;

/** Names under which a yes is good news. */
const CENSORING = /cnsr|cens|alive|living|surviv(ed|or|es|ing)\b/;
const FREEDOM =
  /surviv|free|\b(ned|remission|cured?|control(led)?|vivant|survie|vivo|supervivencia|lebt|lebend)\b|berleb/;
/** Names that say which way round they are, as `event_overall_survival` does. */
const OF_EVENTS = /\b(event|death|dead|died|failure)s?\b(?! free)/;
const NEGATED = /^(no|not|without) |free (of|from)|(death|failure) free/;

/** `1.0` is `1`, and `1:DECEASED` too. */
const keyOf = (cell: string): string =>
  fold(cell)
    .replace(/^(\d+)[.,]0+$/, "$1")
    .replace(CODED, "$1");

/** Asks, where a column's name or its own words suggest that 1 is not the event. */
function checkDirection(cohort: Cohort, name: string, cells: readonly string[]): void {
  const words = fold(name.replace(/(?<=[a-z])(?=[A-Z])|[_.-]/g, " "));
  const answers = cells.map(fold).filter((cell) => ANSWER.test(keyOf(cell)));
  const contrary = answers.some((cell) => {
    const [, code, meaning = ""] = CODED.exec(cell) ?? [];
    const isGood = NO.includes(meaning) || /^(alive|living|no |disease.?free)/.test(meaning);
    return code === "1" ? isGood : code === "0" && YES.includes(meaning);
  });
  const bare = answers.filter((cell) => ANSWER.test(keyOf(CODED.exec(cell)?.[2] ?? cell)));
  const suspect =
    bare.length > 0 &&
    (CENSORING.test(words) || NEGATED.test(words) || (FREEDOM.test(words) && !OF_EVENTS.test(words)));
  // By custom, a survival status of 1 is the event.
  const customary =
    !CENSORING.test(words) &&
    /\b(status|indicator)\b/.test(words) &&
    /surviv/.test(words) &&
    bare.every((cell) => /^\d/.test(cell));
  const step = "Say which values are events with `events.yes` and `events.no`.";
  if (contrary || (suspect && !customary))
    throw new InputError(`Does 1 or yes under ${quoted(name)} mean the event, or that there was none? ${step}`);
  if (suspect) cohort.warnings.add(`1 under ${quoted(name)} is read as the event, and not as survival. ${step}`);
}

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
  if (yes === undefined) checkDirection(cohort, name, [...new Set(cohort.kept.map(cellOf))]);
  const odd = cohort.kept.filter((row) => !meanings.has(keyOf(cellOf(row))) && !isUnknown(cellOf(row)));
  if (odd.length > 0) {
    const places = odd.map((row) => `${quoted(cellOf(row))} in ${rowName(cohort, row)}`);
    throw new InputError(
      `${cohort.table.name}, column ${quoted(name)} has values that are not known to mean an event or none: ${listed(places, 20)}. ` +
        "List every value with `events.yes` and `events.no`, and marks for unknown with `missing`.",
    );
  }
  return (row) => meanings.get(keyOf(cellOf(row))) ?? (blankIsNo && cellOf(row) === "" ? false : undefined);
}
