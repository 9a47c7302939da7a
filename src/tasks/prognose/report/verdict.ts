import { at } from "../../../core/at.ts";
import { decimal, type Estimate, estimateText } from "../../../core/estimate.ts";
import { capital, counted, listed } from "../../../core/words.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { bestOf, caveatsOf, pairsOf, STANDING_WORDS, shareOf } from "../../../scoring/standing.ts";
import { FEWEST } from "../cross-validation.ts";
import { OTHER_ENDPOINT } from "../decide.ts";
import { classCounts, followedPast, isEnough, isThin, type JudgedPair } from "../evaluation/discrimination.ts";
import { adjustmentText, rivalsOf } from "../evaluation/hazard-ratios.ts";
import type { Lopsided } from "../evaluation/median-split.ts";
import { competes, type Kept, type Sample } from "../evaluation/sample.ts";
import { type HeadlineMetric, metricNames } from "../options.ts";
import type { Plan } from "../plan.ts";

type Said = Kept["said"][number][number];

/** The arms that have enough patients for a verdict. */
export const eligible = (sample: Sample): number[] =>
  contenders(sample.plan).filter((i) => isEnough(sample.inAll(i), sample.plan.horizon.days));

const metricOf = (sample: Sample): HeadlineMetric =>
  eligible(sample).every((i) => sample.estimate(i, sample.plan.metric).defined)
    ? sample.plan.metric
    : "balanced_accuracy";

export function bestArm(sample: Sample): number | undefined {
  const metric = metricOf(sample);
  const scoreOf = (i: number): Estimate => sample.estimate(i, metric);
  const scored = eligible(sample).filter((i) => scoreOf(i).defined);
  return bestOf(scored, scoreOf);
}

function plannedVerdict(sample: Sample, pairs: readonly JudgedPair[]): string {
  const pair = pairs.find(({ planned }) => planned);
  const opening = `In the planned comparison, for ${sample.endpoint.name}`;
  if (pair === undefined || !isEnough(sample.inAll(pair.a, pair.b), sample.plan.horizon.days))
    return `${opening}, there is no verdict: the two models need ${FEWEST} patients in common in each class.`;
  const { a, b, standing, metric, difference } = pair;
  return `${opening}, ${sample.nameOf(a)} ${STANDING_WORDS[standing]} ${sample.nameOf(b)}: the difference in ${metricNames[metric]} is ${estimateText(difference)}.`;
}

function endpointVerdict(sample: Sample, pairs: readonly JudgedPair[]): string[] {
  const { horizon, systems } = sample.plan;
  const opening = `${capital(sample.endpoint.name)} by ${horizon.text}:`;
  const best = bestArm(sample);
  if (best === undefined) {
    const [cases, controls, unknown] = classCounts(sample.members, horizon.days);
    if (Math.min(cases, controls) >= FEWEST && isThin(sample.members, horizon.days))
      return [
        `${opening} no verdict, as only ${followedPast(sample.members, horizon.days)} were followed past then, and ${unknown} were censored before. Take an earlier horizon.`,
      ];
    return [
      `${opening} no verdict, which needs a model with ${FEWEST} patients in each class. ${cases} had the event, ${controls} did not, and ${unknown} left follow-up before then.`,
    ];
  }
  const metric = metricOf(sample);
  const score = sample.estimate(best, metric);
  const arms = eligible(sample).length;
  const { low = 0, high = 1 } = score.defined ? score : {};
  const chance = high < 0.5 ? ", which is worse than chance" : low <= 0.5 ? ", which can't be told from chance" : "";
  const sentences = [
    `${opening} ${sample.nameOf(best)}${arms > 1 ? ` did best of ${arms} models, and` : ""} has ${metric === "auc" ? "an" : "a"} ${metricNames[metric]} of ${estimateText(score)} on ${counted(sample.find(best, metric)?.n ?? 0, "patient")}${chance}.`,
  ];
  const against = pairsOf(best, pairs).filter(({ a, b }) => isEnough(sample.inAll(a, b), horizon.days));
  const backwards = against.filter(({ other }) => {
    const auc = sample.estimate(other, "auc");
    return at(systems, other).source === "column" && auc.defined && (auc.high ?? 1) < 0.5;
  });
  for (const { other } of backwards)
    sentences.push(
      `${sample.nameOf(other)} runs the other way, so it is no fair test; give it \`baseline.reversed: true\`.`,
    );
  for (const standing of ["better", "worse", "unclear"] as const) {
    const others = against
      .filter((pair) => pair.standing === standing && !backwards.includes(pair))
      .sort((a, b) => b.other - a.other)
      .map(({ a, other, metric: own, n, difference }) => {
        const [name, prefix] = [sample.nameOf(other), own === metric ? "" : `${metricNames[own]} `];
        if (!difference.defined) return name;
        // Scores on different patients can't be set side by side.
        return [best, other].every((i) => sample.find(i, own)?.n === n)
          ? `${name} (${prefix}${decimal(sample.value(other, own))})`
          : `${name} (${prefix}difference ${decimal(a === best ? difference.value : -difference.value)} on the ${n} in both)`;
      });
    if (others.length > 0) sentences.push(`It ${STANDING_WORDS[standing]} ${listed(others, 6)}.`);
  }
  if (!against.some(({ other }) => at(systems, other).role === "baseline"))
    sentences.push("No baseline with enough patients stands beside it; `variables` or `baseline` gives one.");
  sentences.push(...rivalsOf(sample, best).map((rival) => claimOf(sample, best, rival, arms)));
  return [at(sentences, 0), sentences.slice(1).join(" ")].filter(Boolean);
}

/** Whether the best of some arms tells more than a baseline reads. Its p-value pays for that choice. */
function claimOf(sample: Sample, best: number, rival: number, arms: number): string {
  const [where, by] = [{ versus: sample.nameOf(rival) }, adjustmentText(sample, rival)];
  const ratio = sample.estimate(best, "hazard_ratio_adjusted", where);
  if (!ratio.defined) return `Whether its calls tell more than ${by} can't be judged. ${ratio.reason}`;
  const adds = ratio.value > 1 && sample.value(best, "hazard_ratio_adjusted_p", where) < 0.05 / arms;
  const luck = !adds && (ratio.low ?? 0) > 1 ? `, given that ${arms} models were tried` : "";
  return `Adjusted for ${by}, its ${competes(sample) ? "cause-specific " : ""}hazard ratio is ${estimateText(ratio)}, so its calls ${adds ? "may add" : "are not shown to add"} to that${luck}.`;
}

export function scoredVerdict(
  plan: Plan,
  results: readonly { sample: Sample; pairs: readonly JudgedPair[] }[],
): string[] {
  const planned = results.find(({ sample }) => sample.endpoint === plan.endpoints[plan.primary?.endpoint ?? -1]);
  const safeguard =
    "Models are told apart by Holm-adjusted tests over all models and endpoints. Brackets hold 95% intervals, which are not adjusted.";
  const exploratory = results.some(({ sample }) => bestArm(sample) !== undefined);
  return [
    ...(planned ? [plannedVerdict(planned.sample, planned.pairs)] : []),
    ...results.flatMap(({ sample, pairs }) => endpointVerdict(sample, pairs)),
    ...(exploratory
      ? [
          `${planned ? "All but the planned comparison is exploratory" : "This is exploratory, as no comparison was planned"}. ${safeguard}`,
        ]
      : []),
  ];
}

/** Who was not answered or not scored, and whose rationale quotes numbers from nowhere. */
export function caveats(plan: Plan, patients: readonly Kept[]): string[] {
  const shares = (wanted: (said: Said) => boolean, among = (_: Said): boolean => true): string[] =>
    contenders(plan).flatMap((i) => {
      const [count = 0, all = 0] = [wanted, among].map(
        (test) => patients.filter(({ said }) => at(said, i).some(test)).length,
      );
      return shareOf(at(plan.systems, i).name, count, all);
    });
  const unscored = plan.endpoints.flatMap(({ name, scored }, e) => {
    const count = patients.filter(({ observed }) => !at(observed, e).outcome).length;
    return shareOf(name, scored ? count : 0, patients.length);
  });
  const kinds = {
    "Not scored, as they have no outcome": unscored,
    "Given no risk, as they have no features or no call": shares(
      (said) => said.status === "excluded" && said.reason !== OTHER_ENDPOINT.reason,
    ),
    "Invalid answers, which are not scored": shares(({ status }) => status === "invalid"),
    "Failed patients, who are not scored until the study is run again": shares(({ status }) => status === "failed"),
    "Patients whose rationale quotes a number that is not in their record": shares(
      (said) => said.status === "ok" && (said.flagged?.length ?? 0) > 0,
      (said) => said.status === "ok" && said.flagged !== undefined,
    ),
  };
  return caveatsOf(Object.entries(kinds));
}

export function lopsidedAlarm({ arm, endpoint, risk, count, total, split }: Lopsided): string {
  const who = count === total ? "every patient" : `${count} of ${total} patients`;
  const step = split
    ? `So the patients are also split at its median score, as ${split.nameOf(0)}.`
    : "Rank the patients by its scores, if it has any that differ, or try a larger model.";
  return `${arm} calls ${who} ${risk} risk for ${endpoint}, so its calls say little. ${step}`;
}
