import type { Estimate, Sampled } from "../core/evaluation.ts";
import { quantile } from "../core/quantile.ts";

/** The 97.5th percentile of the standard normal distribution. */
export const Z = 1.959963984540054;

/** With fewer items than this, the bootstrap's intervals are too narrow and its tests too eager. */
export const FEWEST_FOR_BOOTSTRAP = 30;

/** A proportion with its Wilson score interval, without continuity correction. */
export function wilson(hits: number, total: number): Estimate {
  if (total === 0) return { defined: false, reason: "There are no items to count." };
  return { defined: true, value: hits / total, ...wilsonBounds(hits, total) };
}

export function wilsonBounds(hits: number, total: number): { low: number; high: number } {
  const centre = (hits + Z ** 2 / 2) / (total + Z ** 2);
  const half = (Z * Math.sqrt((hits * (total - hits)) / total + Z ** 2 / 4)) / (total + Z ** 2);
  return { low: hits === 0 ? 0 : centre - half, high: hits === total ? 1 : centre + half };
}

export interface Scale {
  readonly items: number;
  /** The statistic's least value. Its greatest is 1. */
  readonly floor: 0 | -1;
  /** Why it can be undefined. */
  readonly undefinedWhen?: string;
}

/** The bootstrap's percentile interval. */
export function percentileInterval({ value, draws }: Sampled, { items, floor, undefinedWhen }: Scale): Estimate {
  if (Number.isNaN(value)) return { defined: false, reason: undefinedWhen ?? "There are no items to score." };
  const sorted = draws.filter((draw) => !Number.isNaN(draw)).sort();
  if (items < 2 || sorted.length < draws.length / 2)
    return { defined: true, value, note: "Too few items for an interval." };
  if ((value === 1 || value === floor) && sorted[0] === sorted.at(-1)) {
    // Every resample of a flawless sample is flawless, which would claim certainty.
    const { low, high } = wilsonBounds(value === 1 ? items : 0, items);
    const note = "Every resample gave this value, so the interval is Wilson's for this many items.";
    return { defined: true, value, low: floor + (1 - floor) * low, high: floor + (1 - floor) * high, note };
  }
  const lost = draws.length - sorted.length;
  const note =
    lost > draws.length / 100
      ? `Undefined in ${lost} of ${draws.length} resamples, which the interval leaves out.`
      : items < FEWEST_FOR_BOOTSTRAP
        ? `With under ${FEWEST_FOR_BOOTSTRAP} items, the interval is likely too narrow.`
        : undefined;
  return {
    defined: true,
    value,
    low: Math.min(value, quantile(sorted, 0.025)),
    high: Math.max(value, quantile(sorted, 0.975)),
    note,
  };
}
