import { at } from "../core/at.ts";
import { type Spread, weightedMean } from "./intervals.ts";
import { twoSidedP } from "./tails.ts";

/** The places of the items, in runs of equal score, the lowest first. */
export function tiesOf(scores: ArrayLike<number>): number[][] {
  const runs: number[][] = [];
  for (const i of Array.from(scores, (_, place) => place).sort((a, b) => at(scores, a) - at(scores, b))) {
    const last = runs.at(-1);
    if (last && scores[at(last, 0)] === scores[i]) last.push(i);
    else runs.push([i]);
  }
  return runs;
}

/** The weighted share of pairs of a case and a control in which the case scores higher. A tie counts half. */
export function weightedAuc(
  ties: readonly (readonly number[])[],
  labels: ArrayLike<number>,
  weights: ArrayLike<number>,
): number {
  let [cases, controls, right, wrong] = [0, 0, 0, 0];
  for (const run of ties) {
    let [ownCases, ownControls] = [0, 0];
    for (const i of run) {
      if (labels[i] === 1) ownCases += weights[i] ?? 0;
      else ownControls += weights[i] ?? 0;
    }
    right += ownCases * (controls + ownControls / 2);
    wrong += ownControls * (cases + ownCases / 2);
    cases += ownCases;
    controls += ownControls;
  }
  // Sums of weights are rounded, and a flawless order must still give 1.
  return wrong === 0 && right > 0 ? 1 : Math.min(1, right / (cases * controls));
}

export type RocPoint = Readonly<Record<"sensitivity" | "specificity", number>>;

/** A point for each threshold, the highest first. The area under the lines between them is `weightedAuc`. */
export function rocCurve(scores: readonly number[], labels: readonly number[], weights: readonly number[]): RocPoint[] {
  let [cases, controls] = [0, 0];
  const passed = tiesOf(scores)
    .toReversed()
    .map((run) => {
      for (const i of run) {
        if (labels[i] === 1) cases += at(weights, i);
        else controls += at(weights, i);
      }
      return { cases, controls };
    });
  if (cases === 0 || controls === 0) return [];
  return [{ cases: 0, controls: 0 }, ...passed].map((own) => ({
    sensitivity: own.cases / cases,
    specificity: 1 - own.controls / controls,
  }));
}

/** The mean of the weighted sensitivity and specificity of calls of 0 and 1. */
export function balancedAccuracy(
  labels: ArrayLike<number>,
  calls: ArrayLike<number>,
  weights: ArrayLike<number>,
): number {
  let [cases, found, controls, cleared] = [0, 0, 0, 0];
  for (let i = 0; i < labels.length; i++) {
    const weight = weights[i] ?? 0;
    if (labels[i] === 1) [cases, found] = [cases + weight, found + (calls[i] ? weight : 0)];
    else [controls, cleared] = [controls + weight, cleared + (calls[i] ? 0 : weight)];
  }
  return (found / cases + cleared / controls) / 2;
}

/** The weighted mean of some numbers among the cases, and among the controls. */
export function classMeans(
  labels: readonly number[],
  values: readonly number[],
  weights: readonly number[],
): [cases: Spread, controls: Spread] {
  function meanIn(label: number): Spread {
    const inClass = (_: number, i: number): boolean => labels[i] === label;
    return weightedMean(values.filter(inClass), weights.filter(inClass));
  }
  return [meanIn(1), meanIn(0)];
}

/** For each item, the weighted share of the other class that it is rightly ordered against. */
function placementsOf(labels: readonly number[], scores: readonly number[], weights: readonly number[]): number[] {
  const weightIn = (places: readonly number[], label: number): number =>
    places.reduce((sum, i) => sum + (labels[i] === label ? at(weights, i) : 0), 0);
  const [cases, controls] = [weightIn([...labels.keys()], 1), weightIn([...labels.keys()], 0)];
  const placements = labels.map(() => 0);
  let [casesBelow, controlsBelow] = [0, 0];
  for (const run of tiesOf(scores)) {
    const [ownCases, ownControls] = [weightIn(run, 1), weightIn(run, 0)];
    for (const i of run)
      placements[i] =
        labels[i] === 1 ? (controlsBelow + ownControls / 2) / controls : 1 - (casesBelow + ownCases / 2) / cases;
    casesBelow += ownCases;
    controlsBelow += ownControls;
  }
  return placements;
}

/**
 * The mean placement, which is the AUC, with DeLong's variance. A case that scores as the controls do loses half of its
 * pairs, so the size is twice the smaller class's.
 */
function summaryOf(labels: readonly number[], placements: readonly number[], weights: readonly number[]): Spread {
  const [cases, controls] = classMeans(labels, placements, weights);
  const unbiased = ({ variance, size }: Spread): number => (size > 1 ? (variance * size) / (size - 1) : Number.NaN);
  const size = 2 * Math.min(cases.size, controls.size);
  return { value: size > 0 ? cases.value : Number.NaN, variance: unbiased(cases) + unbiased(controls), size };
}

export const ONE_CLASS = "It needs patients both with the event and without.";

/** The AUC. Labels other than 0 and 1 are left out, and weights are taken as fixed. */
export function delong(
  labels: readonly number[],
  scores: readonly number[],
  weights: readonly number[] = labels.map(() => 1),
): Spread {
  return summaryOf(labels, placementsOf(labels, scores, weights), weights);
}

/** `a` minus `b` on the same items, with DeLong's paired test. */
export function delongDifference(
  labels: readonly number[],
  a: readonly number[],
  b: readonly number[],
): { difference: Spread; p: number | undefined } {
  const ones = labels.map(() => 1);
  const others = placementsOf(labels, b, ones);
  const differences = placementsOf(labels, a, ones).map((value, i) => value - at(others, i));
  const difference = summaryOf(labels, differences, ones);
  const { value, variance } = difference;
  const p = value === 0 && variance === 0 ? 1 : twoSidedP(value / Math.sqrt(variance));
  return { difference, p: Number.isNaN(p) ? undefined : p };
}

/** The weighted mean squared error of risks. */
export function brier(
  labels: ArrayLike<number>,
  risks: ArrayLike<number>,
  weights: ArrayLike<number>,
  patients: number,
): number {
  let sum = 0;
  for (let i = 0; i < risks.length; i++) sum += (weights[i] ?? 0) * ((risks[i] ?? 0) - (labels[i] === 1 ? 1 : 0)) ** 2;
  return sum / patients;
}
