import { at } from "../../core/at.ts";
import { fold } from "../../core/words.ts";
import { inner, projectorOnto, type Rows, scalerOf } from "../../stats/linear.ts";
import { expit, fitLogistic, logit } from "../../stats/logistic.ts";
import { censoringWeights, classOf } from "../../stats/survival/horizon.ts";
import type { Outcome } from "../../stats/survival/outcome.ts";
import type { Datum, Reading } from "./types.ts";

export const FOLDS = 5;
/** In each class. With fewer there is no fit, and no verdict. */
export const FEWEST = 15;
const MOST_LEVELS = 50;

export const byId = (a: { readonly id: string }, b: { readonly id: string }): number =>
  a.id < b.id ? -1 : Number(a.id > b.id);

export const isNumeric = (values: readonly Datum[]): boolean => values.some((value) => typeof value === "number");

/**
 * Turns rows of data into numbers, with NaN for unknown. A category becomes an indicator for each level; the commonest
 * has none where there are two, or where the columns have to be `independent`.
 */
export function encoded(rows: readonly (readonly Datum[])[], independent = false): number[][] {
  const columns = (rows[0] ?? []).map((_, j): ((value: Datum) => number[]) => {
    const values = rows.map((row) => row[j] ?? null);
    if (isNumeric(values)) return (value) => [typeof value === "number" ? value : Number.NaN];
    const counts = new Map<string, number>();
    for (const value of values)
      if (value !== null) counts.set(fold(String(value)), (counts.get(fold(String(value))) ?? 0) + 1);
    const levels = [...counts]
      .sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1))
      .slice(independent || counts.size <= 2 ? 1 : 0, MOST_LEVELS);
    return (value) => levels.map(([level]) => (value === null ? Number.NaN : Number(fold(String(value)) === level)));
  });
  return rows.map((row) => columns.flatMap((encode, j) => encode(row[j] ?? null)));
}

function scalerFor(rows: Rows): (row: readonly number[]) => number[] {
  const { scale, deviations } = scalerOf(rows);
  if (deviations.length <= rows.length) return scale;
  const project = projectorOnto(rows.map(scale));
  return (row) => project(scale(row));
}

export interface Case {
  readonly id: string;
  readonly outcome: Outcome;
  readonly x: readonly number[];
}

/** Fits to some patients, and gives the way from another's inputs to their reading. */
export type Fit = (training: readonly Case[], horizon: number) => ((x: readonly number[]) => Reading) | undefined;

/** Events are known sooner than their absence, so complete cases overstate how common they are. */
export function sharesOf(cases: readonly Case[], horizon: number): { complete: number; incidence: number } {
  const outcomes = cases.map(({ outcome }) => outcome);
  const labels = outcomes.map((outcome) => classOf(outcome, horizon));
  const weights = censoringWeights(outcomes, horizon)(cases.map(() => 1));
  return {
    complete: labels.filter((label) => label === 1).length / labels.filter((label) => label >= 0).length,
    incidence: labels.reduce<number>((sum, label, i) => sum + (label === 1 ? at(weights, i) : 0), 0) / cases.length,
  };
}

/** Patients whose class is not known take no part in it. */
export const logisticFit =
  (lambda: number): Fit =>
  (cases, horizon) => {
    const training = cases.filter(({ outcome }) => classOf(outcome, horizon) >= 0);
    const scale = scalerFor(training.map(({ x }) => x));
    const beta = fitLogistic(
      training.map(({ x }) => scale(x)),
      training.map(({ outcome }) => classOf(outcome, horizon)),
      lambda,
    );
    if (beta === undefined) return undefined;
    const { complete: share, incidence } = sharesOf(cases, horizon);
    return (x) => {
      const odds = inner([1, ...scale(x)], beta);
      const chance = { all: expit(odds + logit(incidence) - logit(share)), complete: expit(odds) };
      return { status: "ok", risk: chance.complete > share ? "high" : "low", score: chance.complete, chance };
    };
  };

/**
 * Gives each patient the reading of a fit that never saw them, or undefined if a class is too small. Patients are
 * sorted by id and numbered within their class, and that number mod 5 is their fold.
 */
export function crossValidate(
  unsorted: readonly Case[],
  horizon: number,
  fit: Fit,
  onFold: (done: number) => void,
): Map<string, Reading> | undefined {
  const counts = new Map<number, number>();
  const cases = unsorted.toSorted(byId).map((own) => {
    const label = classOf(own.outcome, horizon);
    const number = counts.get(label) ?? 0;
    counts.set(label, number + 1);
    return { ...own, fold: number % FOLDS };
  });
  if ([0, 1].some((label) => (counts.get(label) ?? 0) < FEWEST)) return undefined;
  const readings = new Map<string, Reading>();
  for (let held = 0; held < FOLDS; held++) {
    onFold(held);
    const read = fit(
      cases.filter(({ fold }) => fold !== held),
      horizon,
    );
    if (read === undefined) return undefined;
    for (const { id, x } of cases.filter(({ fold }) => fold === held)) readings.set(id, read(x));
  }
  onFold(FOLDS);
  return readings;
}
