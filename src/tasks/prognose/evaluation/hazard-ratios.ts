import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/estimate.ts";
import { counted, listed } from "../../../core/words.ts";
import { Z } from "../../../stats/intervals.ts";
import { cox } from "../../../stats/survival/cox.ts";
import { EVENT } from "../../../stats/survival/outcome.ts";
import { twoSidedP } from "../../../stats/tails.ts";
import { encoded } from "../cross-validation.ts";
import { nameOf } from "../options.ts";
import { RISKS } from "../types.ts";
import { type Covariate, EVENTS_PER_TERM, rareLevels, termsFor } from "./covariates.ts";
import { competes, eventsIn, highsOf, lacking, type Member, type Sample, withRisk } from "./sample.ts";

/** Enough to keep a covariate's effect finite, and too little to move the call's. */
const SLIGHT_PENALTY = 1e-3;
/** A standard error of the log ratio beyond this comes from the penalty, and not from the patients. */
const MOST_ERROR = 4;
const FOLLOWS =
  "The groups follow what is adjusted for too closely, or one has all its events before the other's first.";

/** Why high risk can't be set against low. */
export function obstacle(members: readonly Member[], system: number): string | undefined {
  const groups = RISKS.map((risk) => ({ risk, own: withRisk(members, system, risk) }));
  const [empty, quiet] = [groups.find(({ own }) => own.length === 0), groups.find(({ own }) => eventsIn(own) === 0)];
  return empty ? `Nobody is called ${empty.risk} risk.` : quiet && `There is no event in the ${quiet.risk}-risk group.`;
}

/** The baselines that read what an arm reads: the regression with the same features, and the column. */
export function rivalsOf(sample: Sample, system: number): number[] {
  const { systems } = sample.plan;
  const { role, set } = at(systems, system);
  return sample.systems.filter((i) => {
    const other = at(systems, i);
    return (
      role !== "baseline" &&
      i !== system &&
      (other.source === "column" || other.source === "fitted" || (other.source === "logistic" && other.set === set))
    );
  });
}

/** What a ratio is adjusted for, in words. */
export function adjustmentText(sample: Sample, rival?: number): string {
  if (rival === undefined) return sample.plan.options.adjust.map(nameOf).join(", ");
  const isRegression = at(sample.plan.systems, rival).source === "logistic";
  return `${sample.nameOf(rival)}${isRegression ? "'s variables" : ""}`;
}

/** The patients of a Cox model, with its terms beside the call, or the reason that it can't have them. */
export interface Design {
  readonly members: readonly Member[];
  readonly covariates: readonly Covariate[];
  readonly terms: readonly (readonly number[])[] | string;
}

/** As the user stated it: numbers as straight lines, and only the patients for whom all is known. */
export function statedDesign(sample: Sample, patients: readonly Member[]): Design {
  const known = patients.filter(({ covariates }) => !covariates.includes(null));
  const termsOf = (own: readonly Member[]): number[][] =>
    encoded(
      own.map(({ covariates }) => covariates),
      true,
    );
  const all = termsOf(known);
  const members = known.filter((_, i) => !at(all, i).some(Number.isNaN));
  const covariates = sample.plan.options.adjust.map((variable, j) => ({
    name: nameOf(variable),
    values: members.map((member) => at(member.covariates, j)),
  }));
  return { members, covariates, terms: termsOf(members) };
}

/** A regression's cross-validated score is too noisy to stand for its variables, so the model holds them themselves. */
function rivalDesign(sample: Sample, system: number, rival: number): Design {
  const members = sample.inAll(system, rival);
  const { source, set } = at(sample.plan.systems, rival);
  const named = (names: readonly string[], of: (member: Member) => Covariate["values"]): Covariate[] =>
    names.map((name, j) => ({ name, values: members.map((member) => of(member)[j] ?? null) }));
  const covariates =
    source === "logistic"
      ? [
          ...named(sample.plan.options.variables.map(nameOf), ({ values }) => values),
          ...(set === undefined ? [] : named(at(sample.plan.sets, set).features, ({ features }) => at(features, set))),
        ]
      : named([sample.nameOf(rival)], ({ calls }) => [calls[rival]?.score ?? calls[rival]?.risk ?? null]);
  const events = eventsIn(members);
  const tooFew = `With ${counted(events, "event")}, a model can't hold ${counted(covariates.length, "variable")}: it needs ${EVENTS_PER_TERM} events for each number and each level.`;
  return { members, covariates, terms: termsFor(covariates, members.length, events) ?? tooFew };
}

interface Ratio {
  readonly ratio: Estimate;
  readonly p: Estimate | number;
  readonly proportional: Estimate | number;
}

export const noRatio = (reason: string): Ratio => ({
  ratio: lacking(reason),
  p: lacking(reason),
  proportional: lacking(reason),
});

function ratioOf(design: Design, system: number): Ratio {
  const fault = obstacle(design.members, system);
  return fault === undefined
    ? at(
        fitRatios(design, (member) => highsOf([member], system)),
        0,
      )
    : noRatio(fault);
}

/** A ratio for each of the indicators that a patient has, from one Cox model with the design's terms. */
export function fitRatios({ members, covariates, terms }: Design, indicatorsOf: (member: Member) => number[]): Ratio[] {
  if (members[0] === undefined) return [];
  const places = [...indicatorsOf(members[0]).keys()];
  if (typeof terms === "string") return places.map(() => noRatio(terms));
  const outcomes = members.map(({ outcome }) => outcome);
  const x = members.map((member, i) => [...indicatorsOf(member), ...at(terms, i)]);
  const plain = cox(outcomes, x);
  const penalties = at(x, 0).map((_, j) => (j < places.length ? 0 : SLIGHT_PENALTY));
  const isPenalised = plain.fit !== "finite";
  const model = isPenalised && covariates.length > 0 ? cox(outcomes, x, penalties) : plain;
  const rare = rareLevels(
    covariates,
    outcomes.map(({ status }) => status === EVENT),
  );
  const cause = rare.length > 0 ? `these levels are too rare to estimate: ${listed(rare)}` : "they repeat each other";
  return places.map((j) => {
    if (model.fit !== "finite" || (isPenalised && at(model.errors, j) > MOST_ERROR))
      return noRatio(
        covariates.length > 0 ? FOLLOWS : "The groups part the patients completely, so the ratio is infinite.",
      );
    const [beta, error] = [at(model.coefficients, j), at(model.errors, j)];
    return {
      ratio: {
        defined: true,
        value: Math.exp(beta),
        low: Math.exp(beta - Z * error),
        high: Math.exp(beta + Z * error),
        note: isPenalised ? `The covariates were slightly penalised, as ${cause}.` : undefined,
      },
      p: twoSidedP(beta / error),
      proportional: model.proportional([j]) ?? lacking("There are too few events to test it."),
    };
  });
}

/** Adds a system's hazard ratio of high against low risk: alone, adjusted as the user asked, and for each baseline. */
export function addHazardRatios(sample: Sample, system: number): void {
  function add(design: Design, adjusted?: { readonly rival?: number }): void {
    const { ratio, p, proportional } = ratioOf(design, system);
    const by = adjusted ? `, adjusted for ${adjustmentText(sample, adjusted.rival)}` : "";
    const where = {
      versus: adjusted?.rival === undefined ? undefined : sample.nameOf(adjusted.rival),
      note: `${competes(sample) ? "Cause-specific. " : ""}High against low risk${by}.`,
    };
    const [suffix, n] = [adjusted ? "_adjusted" : "", design.members.length];
    sample.add(system, `hazard_ratio${suffix}`, ratio, n, where);
    sample.add(system, `hazard_ratio${suffix}_p`, p, n, where);
    sample.add(system, `proportional_hazards${suffix}_p`, proportional, n, where);
  }
  const members = sample.inAll(system);
  add({ members, covariates: [], terms: members.map(() => []) });
  if (sample.plan.options.adjust.length > 0) add(statedDesign(sample, members), {});
  for (const rival of rivalsOf(sample, system)) add(rivalDesign(sample, system, rival), { rival });
}
