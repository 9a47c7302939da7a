// What a form's ranges, branching and checks make of one item's values.
import type { Field, Value } from "./field.ts";
import { formatFault } from "./formats.ts";
import { textOf } from "./values.ts";

/** By field. Undefined where there is none, not even "not stated". */
export type ValuesOf = (field: string) => Value | undefined;

const isStated = (value: Value | undefined): value is NonNullable<Value> => value !== undefined && value !== null;

/** Why a value can't be right, whatever the other fields say. */
export function rangeFault(field: Field, value: Value | undefined): string | undefined {
  if (!isStated(value)) return undefined;
  const [min, max] = [field.min, field.max].map((own) =>
    own === "today" ? new Date().toISOString().slice(0, 10) : own,
  );
  if (min !== undefined && value < min) return `It is under the form's least, ${textOf(min, field.unit)}.`;
  if (max !== undefined && value > max) return `It is over the form's most, ${textOf(max, field.unit)}.`;
  return formatFault(field, value);
}

/** The fields that don't apply. To the others' conditions, those are blank. */
export function inapplicable(fields: readonly Field[], valuesOf: ValuesOf): Set<string> {
  const branched = new Map(fields.flatMap(({ name, onlyIf }) => (onlyIf ? [[name, onlyIf] as const] : [])));
  const known = new Map<string, boolean>();
  function applies(name: string): boolean {
    if (!known.has(name))
      known.set(name, branched.get(name)?.holds((other) => (applies(other) ? valuesOf(other) : undefined)) ?? true);
    return known.get(name) === true;
  }
  return new Set([...branched.keys()].filter((name) => !applies(name)));
}

/** By field, the conditions that its value has a part in breaking. A check needs all of its values. */
export function conditionFaults(
  fields: readonly Field[],
  valuesOf: ValuesOf,
  moot: ReadonlySet<string>,
): Map<string, string> {
  const faults = new Map<string, string>();
  for (const { name, check, onlyIf, row } of fields) {
    const value = valuesOf(name);
    if (!isStated(value)) continue;
    // A group's spare rows are asked about too, and a "no" fits a question that doesn't apply.
    if (onlyIf && moot.has(name) && !row && value !== "no" && value !== 0 && String(value) !== "")
      for (const own of [name, ...onlyIf.names])
        faults.set(own, `${name} is ${textOf(value)}, but applies only if ${onlyIf.text}.`);
    const involved = [name, ...(check?.names ?? [])];
    if (check && involved.every((own) => !moot.has(own) && isStated(valuesOf(own))) && !check.holds(valuesOf))
      for (const own of involved) faults.set(own, `It breaks the check ${check.text}.`);
  }
  return faults;
}
