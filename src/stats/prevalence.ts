// Shares from a model's labels for all items and an expert's for a random sample.
import betaincinv from "@stdlib/math-base-special-betaincinv";
import type { Estimate } from "../core/estimate.ts";
import { Z } from "./intervals.ts";

/** Items that the expert's sample is random within: how many there are, were checked, and were found positive. */
export interface Stratum {
  readonly items: number;
  readonly checked: number;
  readonly positive: number;
}

/** The share among these very items, or in all that they are a sample of. */
export type Target = "corpus" | "population";

const TAIL = 0.025;

export const sumOver = <T>(parts: readonly T[], of: (part: T) => number): number =>
  parts.reduce((sum, part) => sum + of(part), 0);

/** Jeffreys' limits, modified at the ends (Brown, Cai and DasGupta, 2001). */
function limitsIn({ checked, positive }: Stratum): { low: number; high: number } {
  const negative = checked - positive;
  const quantile = (share: number): number => betaincinv(share, positive + 0.5, negative + 0.5);
  const allAlike = TAIL ** (1 / checked);
  return {
    low: negative === 0 ? allAlike : positive <= 1 ? 0 : quantile(TAIL),
    high: positive === 0 ? 1 - allAlike : negative <= 1 ? 1 : quantile(1 - TAIL),
  };
}

/** The strata's shares, weighted by their sizes. Their margins add in quadrature. Each has to have a checked item. */
export function correctedShare(strata: readonly Stratum[], target: Target): Estimate & { defined: true } {
  const total = sumOver(strata, ({ items }) => items);
  const parts = strata.map((stratum) => ({
    weight: stratum.items / total,
    share: stratum.positive / stratum.checked,
    unchecked: target === "corpus" ? 1 - stratum.checked / stratum.items : 1,
    ...limitsIn(stratum),
  }));
  const value = sumOver(parts, ({ weight, share }) => weight * share);
  const between =
    target === "corpus" ? 0 : (Z ** 2 * sumOver(parts, ({ weight, share }) => weight * (share - value) ** 2)) / total;
  const margin = (side: "low" | "high"): number =>
    Math.sqrt(between + sumOver(parts, (part) => part.weight ** 2 * part.unchecked * (part.share - part[side]) ** 2));
  const [low, high] = [value - margin("low"), value + margin("high")];
  if (target === "population") return { defined: true, value, low: Math.max(0, low), high: Math.min(1, high) };

  // A corpus has whole items, and at least those that the expert saw.
  const fewest = sumOver(strata, ({ positive }) => positive);
  const most = total - sumOver(strata, ({ checked, positive }) => checked - positive);
  return {
    defined: true,
    value,
    low: Math.max(fewest, Math.floor(low * total + 1e-9)) / total,
    high: Math.min(most, Math.ceil(high * total - 1e-9)) / total,
  };
}
