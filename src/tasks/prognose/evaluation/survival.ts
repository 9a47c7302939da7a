import type { Estimate } from "../../../core/estimate.ts";
import { Z } from "../../../stats/intervals.ts";
import { concordance } from "../../../stats/survival/concordance.ts";
import { incidence, kaplanMeier, medianOf, reversed, type Step, stepAt } from "../../../stats/survival/curves.ts";
import { logRank } from "../../../stats/survival/log-rank.ts";
import { atRiskAt } from "../../../stats/survival/outcome.ts";
import { UNITS } from "../options.ts";
import { RISKS } from "../types.ts";
import { classCounts } from "./discrimination.ts";
import { addHazardRatios, obstacle } from "./hazard-ratios.ts";
import { competes, eventsIn, highsOf, lacking, type Member, type Sample, scoresOf, withRisk } from "./sample.ts";

/** The event's cumulative incidence where another competes with it, and otherwise survival. */
export function curveOf(sample: Sample, members: readonly Member[]): Step[] {
  return (competes(sample) ? incidence : kaplanMeier)(members.map(({ outcome }) => outcome));
}

function medianIn(sample: Sample, steps: readonly Step[]): Estimate {
  const { unit = "days" } = sample.plan.options.time;
  const { value, low, high } = medianOf(steps);
  if (value === undefined) return lacking("The curve doesn't fall to a half.");
  const note = `In ${unit}.${low === undefined || high === undefined ? " The interval is open, as its band doesn't fall to a half." : ""}`;
  return {
    defined: true,
    value: value / UNITS[unit],
    low: low && low / UNITS[unit],
    high: high && high / UNITS[unit],
    note,
  };
}

/** The counts and the curve of the cohort, of one of its groups, or of one of a system's risk groups. */
export function describe(
  sample: Sample,
  members: readonly Member[],
  system?: number,
  where: { label?: string; group?: string } = {},
): void {
  const { days } = sample.plan.horizon;
  const add = (metric: string, value: Estimate | number): void =>
    sample.add(system, metric, value, members.length, where);
  const [cases, controls, unknown] = classCounts(members, days);
  const outcomes = members.map(({ outcome }) => outcome);
  const counts = {
    patients: members.length,
    events: eventsIn(members),
    events_by_horizon: cases,
    no_event_by_horizon: controls,
    censored_before_horizon: unknown,
    at_risk_at_horizon: atRiskAt(outcomes, days),
  };
  for (const [metric, count] of Object.entries(counts)) add(metric, count);
  if (members.length === 0) return;
  const steps = curveOf(sample, members);
  if (competes(sample)) add("incidence_at_horizon", stepAt(steps, days, 0));
  else {
    add("survival_at_horizon", stepAt(steps, days, 1));
    add("median_survival", medianIn(sample, steps));
  }
  if (members === sample.members) add("median_follow_up", medianIn(sample, kaplanMeier(reversed(outcomes))));
}

/** Adds what uses the whole of follow-up to the sample's metrics. */
export function analyseSurvival(sample: Sample): void {
  describe(sample, sample.members);
  for (const system of sample.systems) {
    const members = sample.inAll(system);
    const add = (metric: string, value: Estimate | number, note?: string): void =>
      sample.add(system, metric, value, members.length, { note });
    describe(sample, members, system);
    for (const risk of RISKS) describe(sample, withRisk(members, system, risk), system, { label: risk });
    const [outcomes, highs, scores] = [
      members.map(({ outcome }) => outcome),
      highsOf(members, system),
      scoresOf(members, system),
    ];
    const specific = competes(sample) ? "Cause-specific." : undefined;

    const test = logRank(outcomes, highs);
    const untested = lacking(obstacle(members, system) ?? "No event happened while both groups were at risk.");
    add("logrank_p", test?.p ?? untested, specific);
    add("logrank_chi_square", test?.chiSquare ?? untested, specific);
    addHazardRatios(sample, system);

    const { value, error } = concordance(outcomes, scores ?? highs);
    const isFlat = new Set(scores ?? highs).size === 1;
    const index = {
      defined: true,
      value,
      low: Math.max(0, value - Z * error),
      high: Math.min(1, value + Z * error),
    } as const;
    add(
      "c_index",
      Number.isNaN(value) ? lacking("No pair of patients can be compared.") : index,
      [specific, scores ? "Of the scores." : "Of the calls.", isFlat && "They are all the same, so it is 0.5 exactly."]
        .filter(Boolean)
        .join(" "),
    );
  }
}
