// A field's own rule for which of a patient's documents gives its value.
import { at } from "../../../core/at.ts";
import type { Field } from "../../../fields/field.ts";
import type { Filled, Take } from "../types.ts";

interface Rule {
  /** Whether a field of this type can have it. */
  suits(type: string): boolean;
  /** From the documents that state a value, the earliest first. */
  pick(stated: readonly Filled[], field: Field): Filled;
}

/** Choices rise in the order of the form. */
const heightOf = ({ value }: Filled, { type, choices }: Field): number =>
  type === "number"
    ? Number(value)
    : type === "date"
      ? Date.parse(String(value))
      : choices.findIndex(({ name }) => name === value);

const extreme = (sign: 1 | -1): Rule => ({
  suits: (type) => ["number", "date", "choice"].includes(type),
  pick: (stated, field) =>
    at(
      stated.toSorted((a, b) => sign * (heightOf(a, field) - heightOf(b, field)) || b.score - a.score),
      0,
    ),
});

function pickAny(stated: readonly Filled[], { type, choices }: Field): Filled {
  const affirming = stated.filter(({ value }) => value !== "no" && String(value) !== "");
  // One sure yes settles it, where a no needs every document.
  const [
    surest = at(
      stated.toSorted((a, b) => a.score - b.score),
      0,
    ),
  ] = affirming.toSorted((a, b) => b.score - a.score);
  if (type !== "choices" || affirming.length < 2) return surest;
  const named = affirming.flatMap(({ value }) => value);
  return {
    ...surest,
    value: choices.flatMap(({ name }) => (named.includes(name) ? name : [])),
    evidence: affirming.flatMap(({ evidence }) => evidence),
    score: Math.min(...affirming.map(({ score }) => score)),
  };
}

export const TAKES: Readonly<Record<Take, Rule>> = {
  first: { suits: () => true, pick: (stated) => at(stated, 0) },
  last: { suits: () => true, pick: (stated) => at(stated, stated.length - 1) },
  highest: extreme(-1),
  lowest: extreme(1),
  any: { suits: (type) => type === "yes-no" || type === "choices", pick: pickAny },
};
