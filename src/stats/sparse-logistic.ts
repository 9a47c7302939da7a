import { at } from "../core/at.ts";
import { orderOf, seededRandom } from "../core/random.ts";
import { inner } from "./linear.ts";
import { expit } from "./logistic.ts";

/** The numbers of a long row that are not 0, and where they stand. */
export interface SparseRow {
  readonly places: Int32Array;
  readonly values: Float32Array;
}

export interface Case {
  readonly row: SparseRow;
  readonly label: boolean;
  /** The log odds that hold before anything is learnt. */
  readonly offset: number;
}

const MOST_PASSES = 100;

export function product({ places, values }: SparseRow, weights: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < places.length; i++) sum += (values[i] ?? 0) * (weights[places[i] ?? 0] ?? 0);
  return sum;
}

export function addTo(weights: Float32Array, { places, values }: SparseRow, times: number): void {
  for (let i = 0; i < places.length; i++) {
    const place = places[i] ?? 0;
    weights[place] = (weights[place] ?? 0) + times * (values[i] ?? 0);
  }
}

/**
 * Minimises the summed log loss plus half the squared weights. At the minimum, the weights are the sum of the rows times
 * their residuals, so each case's residual is settled in turn (dual coordinate ascent). A pass is linear in the cases,
 * and the passes end once no residual moves by `tolerance`.
 */
export function fitSparseLogistic(cases: readonly Case[], width: number, tolerance: number): Float32Array {
  const weights = new Float32Array(width);
  const residuals = new Float64Array(cases.length);
  const squares = cases.map(({ row }) => inner(row.values, row.values));
  const random = seededRandom("passes");
  for (let pass = 0, largest = 1; pass < MOST_PASSES && largest > tolerance; pass++) {
    largest = 0;
    for (const i of orderOf(cases.length, random)) {
      const { row, label, offset } = at(cases, i);
      const others = offset + product(row, weights) - at(squares, i) * at(residuals, i);
      const move = settledResidual(Number(label), others, at(squares, i)) - at(residuals, i);
      residuals[i] = at(residuals, i) + move;
      largest = Math.max(largest, Math.abs(move));
      if (Math.abs(move) > 0) addTo(weights, row, move);
    }
  }
  return weights;
}

/** Solves r = label − expit(others + square × r), by halving. */
function settledResidual(label: number, others: number, square: number): number {
  let [low, high] = [label - 1, label];
  for (let step = 0; step < 16; step++) {
    const middle = (low + high) / 2;
    if (middle > label - expit(others + square * middle)) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}
