import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/evaluation.ts";
import { Z } from "../../../stats/intervals.ts";
import { logit } from "../../../stats/logistic.ts";
import { concordance } from "../../../stats/survival/concordance.ts";
import { cox } from "../../../stats/survival/cox.ts";
import { incidence, kaplanMeier, medianOf, reversed, type Step, stepAt } from "../../../stats/survival/curves.ts";
import { logRank } from "../../../stats/survival/log-rank.ts";
import { atRiskAt, EVENT } from "../../../stats/survival/outcome.ts";
import { twoSidedP } from "../../../stats/tails.ts";
import { encoded } from "../cross-validation.ts";
import { nameOf, UNITS } from "../options.ts";
import { type Datum, RISKS } from "../types.ts";
import { classCounts } from "./discrimination.ts";
import { highsOf, lacking, type Member, type Sample, scoresOf } from "./sample.ts";

export const competes = ({ endpoint }: Sample): boolean => endpoint.competing !== undefined;

/** The event's cumulative incidence where another competes with it, and otherwise survival. */
export function curveOf(sample: Sample, members: readonly Member[]): Step[] {
  return (competes(sample) ? incidence : kaplanMeier)(members.map(({ outcome }) => outcome));
}

export const withRisk = (members: readonly Member[], system: number, risk: string): Member[] =>
  members.filter(({ calls }) => calls[system]?.risk === risk);

const eventsIn = (members: readonly Member[]): number =>
  members.filter(({ outcome }) => outcome.status === EVENT).length;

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

/** The counts and the curve of the cohort, or of one of a system's risk groups. */
function describe(sample: Sample, members: readonly Member[], system?: number, label?: string): void {
  const { days } = sample.plan.horizon;
  const add = (metric: string, value: Estimate | number): void =>
    sample.add(system, metric, value, members.length, { label });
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
  if (system === undefined) add("median_follow_up", medianIn(sample, kaplanMeier(reversed(outcomes))));
}

/** Why high risk can't be set against low. */
function obstacle(members: readonly Member[], system: number): string | undefined {
  const groups = RISKS.map((risk) => ({ risk, own: withRisk(members, system, risk) }));
  const [empty, quiet] = [groups.find(({ own }) => own.length === 0), groups.find(({ own }) => eventsIn(own) === 0)];
  return empty ? `Nobody is called ${empty.risk} risk.` : quiet && `There is no event in the ${quiet.risk}-risk group.`;
}

const FAULTS = {
  "no-events": "There are no events.",
  singular: "The covariates repeat each other or the risk call, or one never varies.",
  monotone: "The estimate runs off to infinity, as when a group or a covariate's level has no event.",
};

function addHazardRatio(
  sample: Sample,
  metric: string,
  system: number,
  all: readonly Member[],
  adjust: { of(member: Member): readonly Datum[]; note: string; versus?: string },
): void {
  const members = all.filter((member) => !adjust.of(member).includes(null));
  const x = encoded(members.map(adjust.of), true);
  const usable = [...members.keys()].filter((i) => !at(x, i).some(Number.isNaN));
  const highs = highsOf(members, system);
  const fault = obstacle(
    usable.map((i) => at(members, i)),
    system,
  );
  const model =
    fault === undefined
      ? cox(
          usable.map((i) => at(members, i).outcome),
          usable.map((i) => [at(highs, i), ...at(x, i)]),
        )
      : undefined;
  const note = `${competes(sample) ? "Cause-specific. " : ""}High against low risk${adjust.note}.`;
  const add = (name: string, value: Estimate | number): void =>
    sample.add(system, name, value, usable.length, { versus: adjust.versus, note });
  const names = [metric, `${metric}_p`, metric.replace("hazard_ratio", "proportional_hazards").concat("_p")] as const;
  if (model?.fit !== "finite") {
    for (const name of names) add(name, lacking(model ? FAULTS[model.fit] : (fault ?? "")));
    return;
  }
  const [beta, error] = [at(model.coefficients, 0), at(model.errors, 0)];
  add(names[0], {
    defined: true,
    value: Math.exp(beta),
    low: Math.exp(beta - Z * error),
    high: Math.exp(beta + Z * error),
  });
  add(names[1], twoSidedP(beta / error));
  add(names[2], model.proportional[0] ?? lacking("There are too few events to test it."));
}

/** The baselines that read what an arm reads: the regression with the same features, and the column. */
export function rivalsOf(sample: Sample, system: number): number[] {
  const { systems } = sample.plan;
  const { role, set } = at(systems, system);
  return sample.systems.filter((i) => {
    const other = at(systems, i);
    return role !== "baseline" && (other.source === "column" || (other.source === "logistic" && other.set === set));
  });
}

/** Adds what uses the whole of follow-up to the sample's metrics. */
export function analyseSurvival(sample: Sample): void {
  describe(sample, sample.members);
  const { adjust } = sample.plan.options;
  for (const system of sample.systems) {
    const members = sample.inAll(system);
    const add = (metric: string, value: Estimate | number, note?: string): void =>
      sample.add(system, metric, value, members.length, { note });
    describe(sample, members, system);
    for (const risk of RISKS) describe(sample, withRisk(members, system, risk), system, risk);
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
    addHazardRatio(sample, "hazard_ratio", system, members, { of: () => [], note: "" });
    if (adjust.length > 0)
      addHazardRatio(sample, "hazard_ratio_adjusted", system, members, {
        of: ({ covariates }) => covariates,
        note: `, adjusted for ${adjust.map(nameOf).join(", ")}`,
      });
    for (const rival of rivalsOf(sample, system)) {
      const versus = sample.nameOf(rival);
      const of = ({ calls }: Member): Datum[] => {
        const { score = null, chance } = calls[rival] ?? {};
        return [chance ? logit(Math.min(1 - 1e-12, Math.max(1e-12, chance.complete))) : score];
      };
      addHazardRatio(sample, "hazard_ratio_adjusted", system, members, {
        of,
        versus,
        note: `, adjusted for the score of ${versus}`,
      });
    }

    const { value, error } = concordance(outcomes, scores ?? highs);
    const index = {
      defined: true,
      value,
      low: Math.max(0, value - Z * error),
      high: Math.min(1, value + Z * error),
    } as const;
    add(
      "c_index",
      Number.isNaN(value) ? lacking("No pair of patients can be compared.") : index,
      [specific, scores ? "Of the scores." : "Of the calls."].filter(Boolean).join(" "),
    );
  }
}
