import gammainc from "@stdlib/math-base-special-gammainc";
import normalCdf from "@stdlib/stats-base-dists-normal-cdf";

// Both compute the tail itself, since one minus the rest loses a small p-value.

export function twoSidedP(z: number): number {
  return 2 * normalCdf(-Math.abs(z), 0, 1);
}

export function chiSquareP(value: number, degrees: number): number {
  return value <= 0 ? 1 : gammainc(value / 2, degrees / 2, true, true);
}
