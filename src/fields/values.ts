import { type Field, NONE, NOT_STATED, type Value } from "./field.ts";

/** Each choice, or else the one value, in words. */
export function partsOf(value: Value, empty = NONE): string[] {
  const parts = value === null ? [NOT_STATED] : [value].flat().map(String);
  return parts.length > 0 ? parts : [empty];
}

export const textOf = (value: Value, unit?: string): string =>
  partsOf(value).join("; ") + (unit && value !== null ? ` ${unit}` : "");

/** Several doubts as one note, each said once. */
export const joinedDoubts = (doubts: readonly (string | false | undefined)[]): string | undefined =>
  [...new Set(doubts)].filter(Boolean).join(" ") || undefined;

/** The same for values that are the same. */
export const keyOf = (value: Value): string => JSON.stringify(value);

/** For tables and figures. */
export const titleOfField = ({ name, unit }: Pick<Field, "name" | "unit">): string =>
  unit ? `${name} (${unit})` : name;
