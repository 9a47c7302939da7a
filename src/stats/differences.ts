import type { Estimate, Sampled } from "../core/evaluation.ts";
import { quantile } from "../core/quantile.ts";
import { Z } from "./intervals.ts";
import { twoSidedP } from "./tails.ts";

function standardError({ draws }: Sampled): number {
  const kept = draws.filter((draw) => !Number.isNaN(draw));
  const mean = kept.reduce((sum, draw) => sum + draw, 0) / kept.length;
  const error = Math.sqrt(kept.reduce((sum, draw) => sum + (draw - mean) ** 2, 0) / (kept.length - 1));
  return error < 1e-12 ? 0 : error;
}

/** A paired difference, give or take `multiplier` bootstrap standard errors, within `±bound`. */
export function differenceInterval(difference: Sampled, bound: number, multiplier = Z): Estimate {
  const { value } = difference;
  if (Number.isNaN(value)) return { defined: false, reason: "One of the two scores is undefined." };
  const half = multiplier * standardError(difference);
  if (Number.isNaN(half)) return { defined: true, value, note: "Too few items for an interval." };
  return { defined: true, value, low: Math.max(-bound, value - half), high: Math.min(bound, value + half) };
}

/** Two-sided, and below 0.05 just when `differenceInterval` leaves out 0. */
export function differenceP(difference: Sampled): number | undefined {
  const error = standardError(difference);
  return error > 0 ? twoSidedP(difference.value / error) : undefined;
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
