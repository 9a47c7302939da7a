import type { Estimate } from "../core/estimate.ts";
import type { Sampled } from "../core/evaluation.ts";
import { quantile } from "../core/quantile.ts";
import { type Score, varianceOf } from "./bootstrap.ts";
import { hiddenShare, type Spread, Z } from "./intervals.ts";
import { twoSidedP } from "./tails.ts";

/** Items that the sample lacks can favour only one of the two. */
const ONE_SIDED_Z = 1.6448536269514722;

const standardError = ({ draws }: Sampled): number => Math.sqrt(varianceOf(draws));

/** `a` minus `b`, from the same resamples. Its `floor` is that of the two scores. */
export function differenceOf(a: Score, b: Score): Score {
  const draws = a.draws.map((value, i) => value - (b.draws[i] ?? Number.NaN));
  // A score with nothing to divide by, such as the F1 of no predictions against no gold, has no size.
  const size = Math.min(a.size || b.size, b.size || a.size);
  return { value: a.value - b.value, draws, variance: varianceOf(draws), size, step: a.step, floor: a.floor };
}

/**
 * A paired difference, give or take `z` standard errors, as if one more item differed (Agresti and Min, 2005), and at
 * least what hidden items could do to it. The limit that is further from 0 is a score limit, since a larger difference
 * would have a larger variance.
 */
export function differenceInterval(difference: Spread, z = Z): Estimate {
  const { value, variance, size, floor = 0 } = difference;
  if (Number.isNaN(value)) return { defined: false, reason: "One of the two scores is undefined." };
  if (Number.isNaN(variance) || !(size > 0)) return { defined: true, value, note: "Too few items for an interval." };
  const bound = 1 - floor;
  const distance = Math.min(bound, Math.abs(value));
  const step = Math.max(bound / size, difference.step ?? 0);
  const margin = z * Math.sqrt(variance + step ** 2);
  const shift = (z ** 2 * growthOf(distance, variance, step)) / 2;
  const hidden = hiddenShare(size, ONE_SIDED_Z);
  const inward = Math.max(margin, (bound + distance) * hidden);
  const outward = Math.max(shift + Math.hypot(shift, margin), (bound - distance) * hidden);
  const [near, far] = [Math.max(-bound, distance - inward), Math.min(bound, distance + outward)];
  return value < 0
    ? { defined: true, value: -distance, low: -far, high: -near }
    : { defined: true, value: distance, low: near, high: far };
}

/**
 * How fast the variance grows with the difference. Where all the items that differ favour one side, it grows in
 * proportion, as a count's does. Where items of one `step` each favour both sides, only their surplus counts.
 */
function growthOf(distance: number, variance: number, step: number): number {
  return distance > 0 && variance > 0 ? Math.min(variance / distance, (distance * step ** 2) / variance) : 0;
}

/** Two-sided, and below 0.05 wherever `differenceInterval` leaves out 0. */
export function differenceP({ value, variance }: Pick<Spread, "value" | "variance">): number | undefined {
  return variance > 0 ? twoSidedP(value / Math.sqrt(variance)) : undefined;
}

/**
 * How many standard errors make intervals that hold for all the differences at once, 95% of the time: the 95th
 * percentile, over resamples, of the largest standardised deviation (the max-t method).
 */
export function simultaneousMultiplier(differences: readonly Sampled[]): number {
  const largest = new Float64Array(differences[0]?.draws.length ?? 0);
  for (const difference of differences) {
    const error = standardError(difference);
    if (!(error > 0)) continue;
    difference.draws.forEach((draw, i) => {
      largest[i] = Math.max(largest[i] ?? 0, Math.abs(draw - difference.value) / error || 0);
    });
  }
  return Math.max(Z, quantile(largest.sort(), 0.95) || 0);
}
