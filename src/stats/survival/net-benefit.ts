import { incidence, stepAt } from "./curves.ts";
import { atRiskAt, type Outcome } from "./outcome.ts";

/**
 * For each patient, the events that are treated, less those treated in vain at the odds of the threshold (Vickers et
 * al. 2008). A patient is treated if their risk is at least the threshold. The event's rate among them is
 * Aalen–Johansen's, which with no competing event is one minus Kaplan–Meier. Undefined if none was followed that long.
 */
export function netBenefit(
  outcomes: readonly Outcome[],
  risks: readonly number[],
  threshold: number,
  horizon: number,
): number | undefined {
  const treated = outcomes.filter((_, i) => (risks[i] ?? 0) >= threshold);
  if (treated.length === 0) return 0;
  const rate = stepAt(incidence(treated), horizon, 0);
  if (!rate.defined || atRiskAt(treated, horizon) === 0) return undefined;
  return (treated.length / outcomes.length) * (rate.value - ((1 - rate.value) * threshold) / (1 - threshold));
}
