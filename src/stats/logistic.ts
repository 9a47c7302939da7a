import { Matrix } from "ml-matrix";
import { at } from "../core/at.ts";
import { inner, type Rows, solverOf } from "./linear.ts";

export const expit = (value: number): number => 1 / (1 + Math.exp(-value));
export const logit = (share: number): number => Math.log(share / (1 - share));

/**
 * Minimises the summed, weighted log loss plus `lambda` / 2 times the squared coefficients. Gives the intercept, which
 * is not penalised, and then the coefficients; or undefined if there is one class, or no finite answer.
 */
export function fitLogistic(
  x: Rows,
  labels: readonly number[],
  lambda: number,
  weights = labels.map(() => 1),
): number[] | undefined {
  if (new Set(labels).size < 2) return undefined;
  const rows = x.map((row) => [1, ...row]);
  const design = new Matrix(rows);
  const penalties = at(rows, 0).map((_, j) => (j === 0 ? 0 : lambda));
  const loss = (beta: readonly number[]): number =>
    rows.reduce(
      (sum, row, i) => {
        const margin = inner(row, beta) * (labels[i] ? -1 : 1);
        return sum + at(weights, i) * (Math.max(0, margin) + Math.log1p(Math.exp(-Math.abs(margin))));
      },
      inner(
        penalties,
        beta.map((value) => value ** 2),
      ) / 2,
    );

  let beta = penalties.map(() => 0);
  for (let round = 0; round < 100; round++) {
    const risks = rows.map((row) => expit(inner(row, beta)));
    const residuals = Matrix.rowVector(risks.map((risk, i) => at(weights, i) * (at(labels, i) - risk)));
    const gradient = residuals
      .mmul(design)
      .getRow(0)
      .map((value, j) => value - at(penalties, j) * at(beta, j));
    const spread = design.clone().mulColumnVector(risks.map((risk, i) => at(weights, i) * risk * (1 - risk)));
    const step = solverOf(design.transpose().mmul(spread).add(Matrix.diag(penalties)))?.(gradient);
    if (step === undefined) return undefined;
    const before = loss(beta);
    const moved = (share: number): number[] => beta.map((value, j) => value + share * at(step, j));
    let share = 1;
    while (share > 1e-6 && loss(moved(share)) > before + 1e-10 * before) share /= 2;
    beta = moved(share);
    if (step.every((value) => Math.abs(value) < 1e-9)) return beta;
  }
  return undefined;
}
