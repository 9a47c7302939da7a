import { at } from "../core/at.ts";
import type { ExpertQuestion } from "../core/review.ts";
import { fold, listed, oneLine, withoutStop } from "../core/words.ts";
import { type DateOrder, isUnknown } from "../data/table/values.ts";
import { choice } from "./choice.ts";
import { choices } from "./choices.ts";
import { date } from "./date.ts";
import { DECISION, decision } from "./decision.ts";
import {
  DOESNT_APPLY,
  type Field,
  type FieldType,
  NO_LABEL,
  NOT_STATED,
  type Notation,
  overlap,
  type Place,
  UNSTATED,
  type Value,
} from "./field.ts";
import { labels } from "./labels.ts";
import { number } from "./number.ts";
import { plainSpaced } from "./pattern.ts";
import { text } from "./text.ts";
import { keyOf, partsOf } from "./values.ts";
import { yesNo } from "./yes-no.ts";

/** Those that a form may name. */
export const fieldTypes: Record<string, FieldType> = { choice, choices, "yes-no": yesNo, number, date, text };

export const typeOf = ({ type }: Pick<Field, "type">): FieldType =>
  fieldTypes[type] ?? (type === DECISION.type ? decision : labels);

export const isLabels = (field: Pick<Field, "type">): boolean => typeOf(field) === labels;

/** For numbers in their unit, and for dates in days. */
export const distance = (field: Field, a: Value, b: Value): number | undefined =>
  a === null || b === null ? undefined : typeOf(field).distance?.(a, b);

export function isSame(field: Field, a: Value, b: Value): boolean {
  if (a === null || b === null) return a === b;
  const { normalize = keyOf } = typeOf(field);
  const apart = distance(field, a, b);
  return apart === undefined ? normalize(a) === normalize(b) : apart <= field.tolerance;
}

/** Each choice, or else the one value, in a person's words. */
export const wordsFor = (field: Pick<Field, "type">, value: Value): string[] => partsOf(value, typeOf(field).empty);

/** The type's own parser, with the words for "not stated". */
export function parserOf(field: Field, notation: Notation): (typed: string) => Value | undefined {
  const parse = typeOf(field).parser(field, notation);
  if (isLabels(field)) return parse;
  return (typed) => ([NOT_STATED, NO_LABEL].includes(withoutStop(fold(typed))) ? null : parse(typed));
}

/** A mark for unknown or for a field that doesn't apply, unless the field has an answer of that name. */
export const isBlank = (field: Field, typed: string): boolean =>
  (isUnknown(typed) || fold(typed).replace("’", "'") === DOESNT_APPLY) &&
  !questionOf(field).choices.some(({ name }) => fold(name) === fold(typed));

/** The value that a stretch of a text gives, if it gives just one. */
export function valueInWords(
  field: Field,
  text: string,
  place: Place,
  dateOrder: DateOrder | undefined,
): Value | undefined {
  const [query, other] = typeOf(field).queries({ ...field, pattern: undefined }, dateOrder);
  if (query === undefined || other) return undefined;
  const { answer, find } = query;
  if (answer.kind === "words") return oneLine(text.slice(place.start, place.end)) || undefined;
  const found = (answer.kind === "figure" ? answer.candidates : find)(plainSpaced(text)).filter((own) =>
    overlap(own, place),
  );
  // Of "3 x 2 cm", a person may have picked the whole or one part.
  const inside = found.filter(({ start, end }) => start >= place.start && end <= place.end);
  const nearest = (inside.length > 0 ? inside : found).toSorted(
    (a, b) => Math.abs(a.start - place.start) - Math.abs(b.start - place.start),
  )[0];
  const rivals = found.filter((own) => nearest && !overlap(own, nearest) && own.value !== nearest.value);
  return rivals.length > 0 ? undefined : (nearest?.value ?? undefined);
}

/** What a value has to be, for a message. */
export const wantedFor = ({ type, choices, unit }: Field): string =>
  choices.length > 0
    ? `one of ${listed(
        choices.map(({ name }) => name),
        30,
      )}`
    : `a ${type}${unit ? ` in ${unit}` : ""}`;

export function questionOf(field: Field): ExpertQuestion {
  const { name, question, unit, count } = field;
  const { control, otherAnswers = () => [UNSTATED], howToType } = typeOf(field);
  const others = otherAnswers(field);
  return {
    name,
    question,
    kind: count?.most === 1 ? "one" : control,
    choices: [...field.choices, ...others.slice(0, -1)].map(({ name, description }) => ({ name, description })),
    unit,
    none: others.length > 0 ? at(others, others.length - 1).name : undefined,
    howToType: howToType?.(field),
  };
}
