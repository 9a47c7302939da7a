import type { Cell } from "../../../core/blocks.ts";
import type { Estimate } from "../../../core/estimate.ts";
import { capital } from "../../../core/words.ts";
import { competes, type Sample } from "../evaluation/sample.ts";

/** The reason is in `metrics.csv`, and in a neighbouring cell or the caption. */
export const dashed = (estimate: Estimate): Cell => (estimate.defined ? estimate : "–");

/** What an endpoint's curve shows. */
export function curveName(sample: Sample): string {
  const { words } = sample.endpoint;
  return competes(sample)
    ? `cumulative incidence of ${words}`
    : words === "death"
      ? "overall survival"
      : `freedom from ${words}`;
}

/** The metric that holds the curve's value at the horizon, and its name. */
export const atHorizon = (sample: Sample): { metric: string; heading: string } => ({
  metric: competes(sample) ? "incidence_at_horizon" : "survival_at_horizon",
  heading: `${capital(curveName(sample))} at ${sample.plan.horizon.text}`,
});
