import { at } from "../core/at.ts";
import type { Estimate } from "../core/evaluation.ts";
import { Z } from "./intervals.ts";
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
  let [cases, controls, right] = [0, 0, 0];
  for (const run of ties) {
    let [ownCases, ownControls] = [0, 0];
    for (const i of run) {
      if (labels[i] === 1) ownCases += weights[i] ?? 0;
      else ownControls += weights[i] ?? 0;
    }
    right += ownCases * (controls + ownControls / 2);
    cases += ownCases;
    controls += ownControls;
  }
  return right / (cases * controls);
}

/** For each item, the share of the other class that it is rightly ordered against. */
function placementsOf(labels: readonly number[], scores: readonly number[]): number[] {
  const cases = labels.filter((label) => label === 1).length;
  const placements = labels.map(() => 0);
  let [casesBelow, controlsBelow] = [0, 0];
  for (const run of tiesOf(scores)) {
    const own = run.filter((i) => labels[i] === 1).length;
    for (const i of run)
      placements[i] =
        labels[i] === 1
          ? (controlsBelow + (run.length - own) / 2) / (labels.length - cases)
          : 1 - (casesBelow + own / 2) / cases;
    casesBelow += own;
    controlsBelow += run.length - own;
  }
  return placements;
}

/** The mean placement, which is the AUC, with DeLong's variance. */
function summaryOf(labels: readonly number[], placements: readonly number[]): { value: number; variance: number } {
  const classes = [1, 0].map((label) => {
    const own = placements.filter((_, i) => labels[i] === label);
    const mean = own.reduce((sum, value) => sum + value, 0) / own.length;
    return { mean, variance: own.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (own.length - 1) / own.length };
  });
  return { value: at(classes, 0).mean, variance: at(classes, 0).variance + at(classes, 1).variance };
}

export const ONE_CLASS = "It needs patients both with the event and without.";

function intervalOf({ value, variance }: ReturnType<typeof summaryOf>, floor: number): Estimate {
  if (Number.isNaN(value)) return { defined: false, reason: ONE_CLASS };
  if (Number.isNaN(variance)) return { defined: true, value, note: "Too few patients for an interval." };
  const half = Z * Math.sqrt(variance);
  const note = variance === 0 ? "DeLong's variance is 0 here, so the interval says nothing." : undefined;
  return { defined: true, value, low: Math.max(floor, value - half), high: Math.min(1, value + half), note };
}

export function delong(labels: readonly number[], scores: readonly number[]): Estimate {
  return intervalOf(summaryOf(labels, placementsOf(labels, scores)), 0);
}

/** `a` minus `b` on the same items, with DeLong's paired test. */
export function delongDifference(
  labels: readonly number[],
  a: readonly number[],
  b: readonly number[],
): { difference: Estimate; p: number | undefined } {
  const others = placementsOf(labels, b);
  const differences = placementsOf(labels, a).map((value, i) => value - at(others, i));
  const summary = summaryOf(labels, differences);
  const p = summary.value === 0 && summary.variance === 0 ? 1 : twoSidedP(summary.value / Math.sqrt(summary.variance));
  return { difference: intervalOf(summary, -1), p: Number.isNaN(p) ? undefined : p };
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
