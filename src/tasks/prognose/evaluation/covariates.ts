import { at } from "../../../core/at.ts";
import { quantile } from "../../../core/quantile.ts";
import { fold } from "../../../core/words.ts";
import { encoded, isNumeric } from "../cross-validation.ts";
import type { Datum } from "../types.ts";

/** A variable's name, and its value for each patient. */
export interface Covariate {
  readonly name: string;
  readonly values: readonly Datum[];
}

/** With fewer events for each term, a Cox model's tests can't be trusted (Vittinghoff and McCulloch 2007). */
export const EVENTS_PER_TERM = 5;
/** A number with no more values than this is a grade, whose steps need not be equal. */
const MOST_GRADES = 7;
const KNOTS = [0.1, 0.5, 0.9];

type Term = readonly number[];

const varies = (term: Term): boolean => term.some((value) => value !== term[0]);
const rowsOf = (terms: readonly Term[], length: number): number[][] =>
  Array.from({ length }, (_, i) => terms.map((term) => at(term, i)));

/**
 * Terms that stand for the variables themselves, as a row for each patient. A call that is made of the variables can
 * pick up whatever these leave out, so grades get a term for each step and other numbers a curve, if the events allow.
 * Undefined if they are too few even for straight lines.
 */
export function termsFor(covariates: readonly Covariate[], patients: number, events: number): number[][] | undefined {
  for (const curved of [true, false]) {
    const terms = covariates.flatMap(({ values }) => termsOf(values, curved)).filter(varies);
    if (events >= EVENTS_PER_TERM * (terms.length + 1)) return rowsOf(terms, patients);
  }
  return undefined;
}

/** Being unknown is a level of its own, since a call can see that too. */
function termsOf(values: readonly Datum[], curved: boolean): Term[] {
  if (!isNumeric(values)) return indicatorsOf(values.map((value) => value ?? ""));
  const known = Float64Array.from(values.filter((value) => typeof value === "number")).sort();
  if (curved && new Set(known).size <= MOST_GRADES)
    return indicatorsOf(values.map((value) => (typeof value === "number" ? `${value}` : "")));
  const median = quantile(known, 0.5);
  const line = values.map((value) => (typeof value === "number" ? value : median));
  const unknown = values.map((value) => Number(typeof value !== "number"));
  return [line, unknown, ...(curved ? [line.map(bendOf(known))] : [])];
}

function indicatorsOf(levels: readonly Datum[]): Term[] {
  const rows = encoded(
    levels.map((level) => [level]),
    true,
  );
  return (rows[0] ?? []).map((_, j) => rows.map((row) => at(row, j)));
}

/** The one curved term of a restricted cubic spline with three knots. It is 0 where ties leave no room for them. */
function bendOf(sorted: Float64Array): (value: number) => number {
  const [first = 0, middle = 0, last = 0] = KNOTS.map((share) => quantile(sorted, share));
  if (first === middle || middle === last) return () => 0;
  return (value) => {
    const past = (knot: number): number => Math.max(0, value - knot) ** 3;
    return past(first) - (past(middle) * (last - first) - past(last) * (middle - first)) / (last - middle);
  };
}

/** The levels that can't be estimated by themselves: those with no event, or with a single patient. */
export function rareLevels(covariates: readonly Covariate[], hadEvent: readonly boolean[]): string[] {
  return covariates.flatMap(({ name, values }) => {
    const levels = new Map<string, { shown: Datum; patients: number; events: number }>();
    for (const [i, value] of values.entries()) {
      const key = fold(`${value}`);
      const { shown = value ?? "unknown", patients = 0, events = 0 } = levels.get(key) ?? {};
      levels.set(key, { shown, patients: patients + 1, events: events + Number(hadEvent[i]) });
    }
    if (isNumeric(values) && levels.size > MOST_GRADES) return [];
    const rare = [...levels.values()].filter(({ patients, events }) => events === 0 || patients === 1);
    return rare.map(({ shown }) => `${name} ${shown}`);
  });
}
