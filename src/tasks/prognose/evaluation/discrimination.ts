import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/estimate.ts";
import { counted } from "../../../core/words.ts";
import type { Standing } from "../../../scoring/standing.ts";
import { holm } from "../../../stats/holm.ts";
import { mcnemarExact } from "../../../stats/mcnemar.ts";
import { classOf } from "../../../stats/survival/horizon.ts";
import type { TaskContext } from "../../task.ts";
import { FEWEST } from "../cross-validation.ts";
import type { HeadlineMetric, PrognoseOptions } from "../options.ts";
import { isRegression } from "../plan.ts";
import { type Scorer, scorerOf } from "./at-horizon.ts";
import { highsOf, lacking, type Member, type Sample, scoresOf } from "./sample.ts";

export const RULES = {
  weight: "Weighted for censoring.",
  drop: "Complete cases.",
  low: "Patients who were censored before the horizon count as having no event.",
} as const;

/** Other folds would move a cross-validated score by about this much, which no test on the patients sees. */
export const FOLD_NOISE = 0.02;

/** Two systems on the patients whom both gave a call: `a` minus `b`. */
export interface Pair {
  readonly a: number;
  readonly b: number;
  readonly planned: boolean;
  /** The verdict's score, or balanced accuracy where one of the two has no scores. */
  readonly metric: HeadlineMetric;
  readonly difference: Estimate;
  readonly n: number;
  /** Undefined where a class is too small. */
  readonly p: number | undefined;
  readonly mcnemar: number;
}

export interface JudgedPair extends Pair {
  readonly adjusted: number | undefined;
  readonly standing: Standing;
}

/** How many have the event by the horizon, are known not to, and were censored before it. */
export function classCounts(
  members: readonly Member[],
  horizon: number,
): [cases: number, controls: number, unknown: number] {
  const count = (label: number): number => members.filter(({ outcome }) => classOf(outcome, horizon) === label).length;
  return [count(1), count(0), count(-1)];
}

export const followedPast = (members: readonly Member[], horizon: number): number =>
  members.filter(({ outcome }) => outcome.time > horizon).length;

/** Whether so few were followed past the horizon that each stands in for many who were censored. */
export const isThin = (members: readonly Member[], horizon: number): boolean =>
  followedPast(members, horizon) < Math.min(FEWEST, classCounts(members, horizon)[2]);

export const isEnough = (members: readonly Member[], horizon: number): boolean =>
  !isThin(members, horizon) &&
  classCounts(members, horizon)
    .slice(0, 2)
    .every((count) => count >= FEWEST);

/** Adds each system's scores at the horizon to the sample's metrics, and compares every pair. */
export function discriminate(
  sample: Sample,
  context: TaskContext,
  planned: readonly [number, number] | undefined,
): Pair[] {
  const { horizon, options, metric: headline } = sample.plan;
  const scorers = new Map<string, Scorer>();
  function scorerFor(members: readonly Member[], rule: PrognoseOptions["censored"]): Scorer {
    const key = JSON.stringify([rule, members.map(({ id }) => id)]);
    const scorer = scorers.get(key) ?? scorerOf(members, horizon.days, rule, context);
    scorers.set(key, scorer);
    return scorer;
  }
  const versions = [
    ["", options.censored],
    ["_complete", "drop"],
  ] as const;
  const groups = [undefined, ...new Set(sample.members.flatMap(({ group }) => group ?? []))];
  for (const system of sample.systems) {
    for (const group of groups) {
      const members = sample.inAll(system).filter((member) => group === undefined || member.group === group);
      for (const [suffix, rule] of members.length > 0 ? versions : []) {
        const scorer = scorerFor(members, rule);
        const thin = isThin(members, horizon.days)
          ? ` Unreliable: only ${followedPast(members, horizon.days)} were followed past the horizon.`
          : "";
        for (const [metric, estimate] of Object.entries(scorer.scores(system)))
          sample.add(system, metric + suffix, estimate, scorer.n, { group, note: RULES[rule] + thin });
      }
    }
  }

  const { systems } = sample;
  const pairs = systems.flatMap((a) =>
    systems.filter((b) => b > a).map((b) => (planned?.[0] === b && planned[1] === a ? [b, a] : [a, b])),
  );
  const compared = pairs.map(([a = 0, b = 0]): Pair => {
    const members = sample.inAll(a, b);
    const versus = sample.nameOf(b);
    const enough = isEnough(members, horizon.days);
    for (const [suffix, rule] of versions) {
      const scorer = scorerFor(members, rule);
      for (const metric of ["auc", "balanced_accuracy"] as const) {
        const { difference, p } = scorer.difference(metric, a, b);
        sample.add(a, `${metric}_difference${suffix}`, difference, scorer.n, { versus, note: RULES[rule] });
        const reason = enough
          ? "The difference is undefined, or never varies."
          : `Fewer than ${FEWEST} patients are in a class, or were followed past the horizon.`;
        sample.add(a, `${metric}_p${suffix}`, enough && p !== undefined ? p : lacking(reason), scorer.n, {
          versus,
          note: "Not adjusted.",
        });
      }
    }
    const metric = scoresOf(members, a) && scoresOf(members, b) ? headline : "balanced_accuracy";
    const scorer = scorerFor(members, options.censored);
    const { difference, p } = scorer.difference(metric, a, b);
    const mcnemar = testCalls(sample, members, a, b);
    const isPlanned = planned?.[0] === a && planned[1] === b;
    return { a, b, planned: isPlanned, metric, difference, n: scorer.n, p: enough ? p : undefined, mcnemar };
  });
  const family = `Holm-adjusted over this endpoint's ${counted(compared.length, "pair")}.`;
  for (const [i, p = 1] of holm(compared.map(({ mcnemar }) => mcnemar)).entries()) {
    const { a, b } = at(compared, i);
    const versus = sample.nameOf(b);
    sample.add(a, "mcnemar_p_holm", p, sample.find(a, "mcnemar_p", { versus })?.n ?? 0, { versus, note: family });
  }
  return compared;
}

function testCalls(sample: Sample, all: readonly Member[], a: number, b: number): number {
  const { horizon, options } = sample.plan;
  const members = all.filter(({ outcome }) => options.censored === "low" || classOf(outcome, horizon.days) >= 0);
  const [own, other] = [highsOf(members, a), highsOf(members, b)];
  const differing = members.flatMap(({ outcome }, i) =>
    own[i] === other[i] ? [] : [own[i] === Number(classOf(outcome, horizon.days) === 1)],
  );
  const onlyA = differing.filter(Boolean).length;
  const p = mcnemarExact(onlyA, differing.length - onlyA);
  const note = `Exact, from ${onlyA} and ${differing.length - onlyA} patients whom only one got right. Not adjusted.`;
  sample.add(a, "mcnemar_p", p, members.length, { versus: sample.nameOf(b), note });
  return p;
}

/** Says how each pair stands. The planned one is judged alone, and the others as one family, over all endpoints. */
export function judge(all: readonly { sample: Sample; pairs: readonly Pair[] }[]): JudgedPair[][] {
  const inFamily = ({ sample, pairs }: (typeof all)[number]): Pair[] =>
    pairs.filter(({ a, b, planned }) => planned || [a, b].some((i) => sample.plan.systems[i]?.role !== "baseline"));
  const family = all.flatMap(inFamily);
  const adjustedPs = holm(family.map(({ p }) => p));
  const note = `Holm-adjusted over ${counted(family.filter(({ p }) => p !== undefined).length, "comparison")}, of all endpoints.`;
  return all.map((own) =>
    inFamily(own).map((pair) => {
      const { a, b, metric, difference, planned, p, n } = pair;
      const adjusted = adjustedPs[family.indexOf(pair)];
      if (adjusted !== undefined)
        own.sample.add(a, `${metric}_p_holm`, adjusted, n, { versus: own.sample.nameOf(b), note });
      const fitted = [a, b].some((i) => isRegression(at(own.sample.plan.systems, i)));
      const real =
        difference.defined &&
        (difference.low ?? 0) * (difference.high ?? 0) > 0 &&
        !(fitted && Math.abs(difference.value) < FOLD_NOISE) &&
        ((planned ? p : adjusted) ?? 1) < 0.05;
      return { ...pair, adjusted, standing: real ? (difference.value > 0 ? "better" : "worse") : "unclear" };
    }),
  );
}
