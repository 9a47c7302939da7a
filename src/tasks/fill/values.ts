import { fold } from "../../core/words.ts";
import { type Field, NONE, NOT_STATED } from "./form.ts";
import type { Value } from "./types.ts";

const DAY = 86_400_000;

/** Each choice, or else the one value, in words. */
export function partsOf(value: Value): string[] {
  const parts = value === null ? [NOT_STATED] : [value].flat().map(String);
  return parts.length > 0 ? parts : [NONE];
}

export const textOf = (value: Value, unit?: string): string =>
  partsOf(value).join("; ") + (unit && value !== null ? ` ${unit}` : "");

/** Several doubts as one note, each said once. */
export const joinedDoubts = (doubts: readonly (string | false | undefined)[]): string | undefined =>
  [...new Set(doubts)].filter(Boolean).join(" ") || undefined;

/** The same for values that are the same. */
export const keyOf = (value: Value): string => JSON.stringify(value);

/** For numbers in their unit, and for dates in days. */
export function distance({ type }: Field, a: Value, b: Value): number | undefined {
  if (a === null || b === null) return undefined;
  if (type === "date") return Math.abs(Date.parse(String(a)) - Date.parse(String(b))) / DAY;
  return type === "number" ? Number(Math.abs(Number(a) - Number(b)).toPrecision(10)) : undefined;
}

/** Its words, numbers and signs. The hyphen of "non-small" is no sign, and that of "ER-" is one. */
const termsOf = (text: string): string | undefined =>
  fold(text)
    .match(/\d+(?:\.\d+)?|[\p{L}\p{M}]+|[+<>≤≥%]|(?<=\p{L})-(?![\p{L}\d])/gu)
    ?.join(" ");

/** Numbers and dates may differ by the tolerance, and texts in case and punctuation, but not in signs. */
export function isSame(field: Field, a: Value, b: Value): boolean {
  const apart = distance(field, a, b);
  if (apart !== undefined) return apart <= field.tolerance;
  const isText = field.type === "text" && typeof a === "string" && typeof b === "string";
  return isText ? termsOf(a) === termsOf(b) : keyOf(a) === keyOf(b);
}
