import { choice } from "./choice.ts";
import { choices } from "./choices.ts";
import { date } from "./date.ts";
import type { Field, FieldType, Value } from "./field.ts";
import { number } from "./number.ts";
import { text } from "./text.ts";
import { keyOf } from "./values.ts";
import { yesNo } from "./yes-no.ts";

export const fieldTypes: Readonly<Record<Field["type"], FieldType>> = {
  choice,
  choices,
  "yes-no": yesNo,
  number,
  date,
  text,
};

/** For numbers in their unit, and for dates in days. */
export const distance = ({ type }: Field, a: Value, b: Value): number | undefined =>
  a === null || b === null ? undefined : fieldTypes[type].distance?.(a, b);

export function isSame(field: Field, a: Value, b: Value): boolean {
  if (a === null || b === null) return a === b;
  const { normalize = keyOf } = fieldTypes[field.type];
  const apart = distance(field, a, b);
  return apart === undefined ? normalize(a) === normalize(b) : apart <= field.tolerance;
}
