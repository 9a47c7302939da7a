import binomialCdf from "@stdlib/stats-base-dists-binomial-cdf";

/** The exact two-sided p-value, from the counts of items that only one of the two got right. */
export function mcnemarExact(onlyA: number, onlyB: number): number {
  if (onlyA === onlyB) return 1;
  return Math.min(1, 2 * binomialCdf(Math.min(onlyA, onlyB), onlyA + onlyB, 0.5));
}
