import type { Estimate } from "../core/estimate.ts";

/** The 97.5th percentile of the standard normal distribution. */
export const Z = 1.959963984540054;

/** With fewer items than this, the bootstrap's tests are too eager. */
export const FEWEST_FOR_BOOTSTRAP = 30;

/** All that a score's interval follows from. */
export interface Spread {
  /** NaN stands for undefined. */
  readonly value: number;
  /** As the sample shows it, and so 0 for a flawless one. NaN if it can't be estimated. */
  readonly variance: number;
  /** How many items it rests on, as items of equal weight: one of them moves it by about 1 / `size` of its range. */
  readonly size: number;
  /** The least that it can be; 0 unless given. The most is 1. */
  readonly floor?: 0 | -1 | undefined;
  /** What hidden right items could add, where those of a rare label would weigh more than `size` says. */
  readonly gain?: number | undefined;
  /** How far one more item for each label could move it, where that is more than `size` says. */
  readonly step?: number | undefined;
  /** The part of a mean that counts as 0 only because the sample has no item for it. */
  readonly unseen?: number | undefined;
}

type Limits = Readonly<Record<"low" | "high", number>>;

/** Wilson's score interval, without continuity correction. The counts need not be whole. */
export function wilsonBounds(hits: number, total: number): Limits {
  const centre = (hits + Z ** 2 / 2) / (total + Z ** 2);
  const half = (Z * Math.sqrt((hits * (total - hits)) / total + Z ** 2 / 4)) / (total + Z ** 2);
  return { low: hits === 0 ? 0 : centre - half, high: hits === total ? 1 : centre + half };
}

/** A limit this near to 0 or 1 is printed as 0.00 or 1.00 as it is. */
const EDGE = 0.005;

/** A count is rare if it is under this share of all. */
const RARE = 0.2;

/**
 * With one to three hits or misses among many, Wilson's limit on that side stops short, and covers as little as 84%
 * (Brown, Cai and DasGupta, 2001). There it gets the continuity correction of half an item, which fades out by four.
 */
export function shareLimits(hits: number, total: number): Limits {
  const correction = (count: number): number =>
    count < RARE * total ? Math.max(0, Math.min(count, 0.5, (4 - count) / 2)) : 0;
  const { low, high } = wilsonBounds(hits, total);
  const lower = wilsonBounds(hits - correction(hits), total).low;
  const higher = wilsonBounds(Math.min(total, hits + correction(total - hits)), total).high;
  return { low: Math.min(low, Math.max(EDGE, lower)), high: Math.max(high, Math.min(1 - EDGE, higher)) };
}

/** A proportion with its interval. */
export function wilson(hits: number, total: number): Estimate {
  if (total === 0) return { defined: false, reason: "There are no items to count." };
  return { defined: true, value: hits / total, ...shareLimits(hits, total) };
}

/** The share of items that may be of a kind that a sample of this size didn't show: Wilson's limit for a count of 0. */
export const hiddenShare = (size: number, z = Z): number => z ** 2 / (size + z ** 2);

/** Kish's effective size: how many items of equal weight are worth as much as items with these weights. */
export function effectiveSize(weights: Iterable<number>): number {
  let [sum, squares] = [0, 0];
  for (const weight of weights) [sum, squares] = [sum + weight, squares + weight ** 2];
  return sum > 0 ? sum ** 2 / squares : 0;
}

/** Takes off the noise of floating point, so that a score that is a proportion has that proportion's very interval. */
const tidied = (count: number): number => Number(count.toPrecision(9));

/**
 * Any score's interval: that of a proportion with the same value and variance (as in Korn and Graubard, 1998). No
 * variance shows what the sample happens to lack, so each limit also allows for hidden items that are wholly wrong, or
 * wholly right.
 */
function limitsOf({ value, variance, size, floor = 0, gain = 0, unseen = 0 }: Spread): Limits {
  const range = 1 - floor;
  const share = (value - floor) / range;
  const isInside = share > 0 && share < 1;
  const total = tidied(isInside && variance > 1e-20 ? (share * (1 - share) * range ** 2) / variance : size);
  const shown = shareLimits(Math.min(total, tidied(share * total)), total);
  const hidden = isInside ? hiddenShare(size) : 0;
  const low = Math.min(shown.low, share * (1 - hidden));
  const high = Math.max(shown.high, share + (1 - share) * hidden, share + gain / range);
  return { low: floor + range * low, high: Math.min(1, floor + range * high + unseen) };
}

export function scoreInterval(spread: Spread, undefinedWhen = "There are no items to score."): Estimate {
  if (Number.isNaN(spread.value)) return { defined: false, reason: undefinedWhen };
  // Sums of weights are rounded, and may pass the end of the scale by a hair.
  const value = Math.max(spread.floor ?? 0, Math.min(1, spread.value));
  if (!(spread.size > 0)) return { defined: true, value, note: "Too few items for an interval." };
  return { defined: true, value, ...limitsOf({ ...spread, value }) };
}

/**
 * The limits of the mean of two independent shares. Their margins add in quadrature (Newcombe, 1998), which falls short
 * where both have a few misses, so the mean's own limits count too.
 */
export function meanLimits(a: Spread, b: Spread): Limits {
  const value = (a.value + b.value) / 2;
  const own = limitsOf({ value, variance: (a.variance + b.variance) / 4, size: a.size + b.size });
  const [first, second] = [limitsOf(a), limitsOf(b)];
  const down = Math.hypot(a.value - first.low, b.value - second.low) / 2;
  const up = Math.hypot(first.high - a.value, second.high - b.value) / 2;
  return { low: Math.max(0, Math.min(own.low, value - down)), high: Math.min(1, Math.max(own.high, value + up)) };
}

/** A weighted mean of numbers between 0 and 1, with the weights taken as fixed. */
export function weightedMean(values: readonly number[], weights: readonly number[]): Spread {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const value = values.reduce((sum, own, i) => sum + own * (weights[i] ?? 0), 0) / total;
  const squares = values.reduce((sum, own, i) => sum + ((own - value) * (weights[i] ?? 0)) ** 2, 0);
  return { value, variance: squares / total ** 2, size: tidied(effectiveSize(weights)) };
}
