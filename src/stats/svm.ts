// A linear support vector machine with the squared hinge loss, by dual coordinate descent (Hsieh et al. 2008).
import { at } from "../core/at.ts";
import { orderOf, seededRandom } from "../core/random.ts";

/** Rows of features, which are too many to be written out. */
export interface Features {
  readonly width: number;
  product(row: number, weights: Float32Array): number;
  addTo(weights: Float32Array, row: number, times: number): void;
  square(row: number): number;
}

export interface Example {
  readonly row: number;
  readonly isPositive: boolean;
  /** What a unit of its squared loss costs, beside half the squared weights. */
  readonly cost: number;
}

const MOST_PASSES = 60;
const TOLERANCE = 0.01;

export function fitSvm(features: Features, examples: readonly Example[]): Float32Array {
  const [weights, duals] = [new Float32Array(features.width), new Float64Array(examples.length)];
  const random = seededRandom("passes");
  for (let pass = 0, steepest = 1; pass < MOST_PASSES && steepest > TOLERANCE; pass++) {
    steepest = 0;
    for (const i of orderOf(examples.length, random)) {
      const [{ row, isPositive, cost }, dual] = [at(examples, i), at(duals, i)];
      const sign = isPositive ? 1 : -1;
      const slope = sign * features.product(row, weights) - 1 + dual / (2 * cost);
      if (dual === 0 && slope >= 0) continue;
      steepest = Math.max(steepest, Math.abs(slope));
      duals[i] = Math.max(0, dual - slope / (features.square(row) + 1 / (2 * cost)));
      features.addTo(weights, row, sign * (at(duals, i) - dual));
    }
  }
  return weights;
}
