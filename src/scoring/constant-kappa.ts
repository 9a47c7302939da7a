import type { Metric } from "../core/evaluation.ts";

const CONSTANT = ["baseline:majority", "baseline:all-labels"];

/** A rater who always gives one answer has a kappa of exactly 0 in every sample, so there is nothing to estimate. */
export function withConstantKappa(metrics: readonly Metric[]): Metric[] {
  return metrics.map((row) =>
    CONSTANT.includes(row.arm) && row.metric === "kappa" && row.versus === undefined && row.estimate.defined
      ? { ...row, estimate: { defined: true, value: 0, low: 0, high: 0, note: "It is 0 in every sample." } }
      : row,
  );
}
