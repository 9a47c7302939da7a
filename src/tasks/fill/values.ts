import { wordsOf } from "../../core/units.ts";
import { type Field, NOT_STATED } from "./form.ts";
import type { Value } from "./types.ts";

const DAY = 86_400_000;

export const textOf = (value: Value, unit?: string): string =>
  value === null ? NOT_STATED : [value].flat().join("; ") + (unit ? ` ${unit}` : "");

/** The same for values that are the same. */
export const keyOf = (value: Value): string => JSON.stringify(value);

/** For numbers in their unit, and for dates in days. */
export function distance({ type }: Field, a: Value, b: Value): number | undefined {
  if (a === null || b === null) return undefined;
  if (type === "date") return Math.abs(Date.parse(String(a)) - Date.parse(String(b))) / DAY;
  return type === "number" ? Number(Math.abs(Number(a) - Number(b)).toPrecision(10)) : undefined;
}

/** Numbers and dates may differ by the tolerance, and texts in case and punctuation. */
export function isSame(field: Field, a: Value, b: Value): boolean {
  const apart = distance(field, a, b);
  if (apart !== undefined) return apart <= field.tolerance;
  const isText = field.type === "text" && typeof a === "string" && typeof b === "string";
  return isText ? wordsOf(a).join() === wordsOf(b).join() : keyOf(a) === keyOf(b);
}
