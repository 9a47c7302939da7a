import type { Estimate } from "../../../core/estimate.ts";
import { seededRandom } from "../../../core/random.ts";
import {
  balancedAccuracy,
  brier,
  classMeans,
  delong,
  delongDifference,
  ONE_CLASS,
  type RocPoint,
  rocCurve,
  tiesOf,
  weightedAuc,
} from "../../../stats/auc.ts";
import { resample, type Score } from "../../../stats/bootstrap.ts";
import { differenceInterval, differenceOf, differenceP } from "../../../stats/differences.ts";
import { meanLimits, type Spread, scoreInterval, weightedMean } from "../../../stats/intervals.ts";
import { censoringWeights, classOf } from "../../../stats/survival/horizon.ts";
import type { TaskContext } from "../../task.ts";
import type { HeadlineMetric, PrognoseOptions } from "../options.ts";
import { highsOf, lacking, type Member, NO_SCORES, scoresOf } from "./sample.ts";

type Scores = Partial<
  Record<"auc" | "balanced_accuracy" | "sensitivity" | "specificity" | "ppv" | "npv" | "brier", Estimate>
>;

/** Scores systems on one set of patients, who all have a call from them. */
export interface Scorer {
  /** How many patients count. */
  readonly n: number;
  /** `brier` is there only where the system gives risks. */
  scores(system: number): Scores;
  /** From the scores, or where there are none from the calls. */
  roc(system: number): RocPoint[];
  difference(metric: HeadlineMetric, a: number, b: number): { difference: Estimate; p: number | undefined };
}

export function scorerOf(
  members: readonly Member[],
  horizon: number,
  rule: PrognoseOptions["censored"],
  context: TaskContext,
): Scorer {
  const known = members.filter(({ outcome }) => classOf(outcome, horizon) >= 0);
  return rule === "weight" && known.length < members.length
    ? weighted(members, horizon, context)
    : plain(rule === "low" ? members : known, horizon);
}

/** Patients with their classes and weights. */
interface Classed {
  readonly members: readonly Member[];
  readonly labels: readonly number[];
  readonly weights: readonly number[];
  /** Whom the risks are meant for. */
  readonly among: "all" | "complete";
  /** The AUC of some numbers, which for calls is their balanced accuracy. */
  areaOf(metric: HeadlineMetric, values: readonly number[]): Spread;
}

const valuesOf = (members: readonly Member[], metric: HeadlineMetric, system: number): number[] | undefined =>
  metric === "auc" ? scoresOf(members, system) : highsOf(members, system);

function scoreSystem({ members, labels, weights, among, areaOf }: Classed, system: number): Scores {
  const [highs, scores] = [highsOf(members, system), scoresOf(members, system)];
  const right = highs.map((high, i) => Number(high === labels[i]));
  const [found, cleared] = classMeans(labels, right, weights);
  const [sensitivity, specificity] = [scoreInterval(found, ONE_CLASS), scoreInterval(cleared, ONE_CLASS)];
  const limits = sensitivity.defined && specificity.defined && meanLimits(found, cleared);
  const balanced: Estimate = limits
    ? { defined: true, value: areaOf("balanced_accuracy", highs).value, ...limits }
    : lacking(ONE_CLASS);

  function aucOf(scores: readonly number[]): Estimate {
    const auc = scoreInterval(areaOf("auc", scores), ONE_CLASS);
    // Scores that order the patients just as the calls do have the calls' balanced accuracy as their AUC.
    const isTheCalls = JSON.stringify(tiesOf(scores)) === JSON.stringify(tiesOf(highs));
    return auc.defined && isTheCalls ? { ...auc, ...limits } : auc;
  }
  function brierOf(chances: readonly number[]): Estimate {
    const errors = chances.map((chance, i) => (chance - Number(labels[i] === 1)) ** 2);
    return scoreInterval({ ...weightedMean(errors, weights), value: brier(labels, chances, weights, members.length) });
  }
  // The share that is right among the high calls, and among the low.
  const [ofHigh, ofLow] = classMeans(highs, right, weights);
  const chances = members.flatMap(({ calls }) => calls[system]?.chance?.[among] ?? []);
  return {
    auc: scores ? aucOf(scores) : lacking(NO_SCORES),
    balanced_accuracy: balanced,
    sensitivity,
    specificity,
    ppv: scoreInterval(ofHigh, "Nobody whose outcome is known is called high risk."),
    npv: scoreInterval(ofLow, "Nobody whose outcome is known is called low risk."),
    ...(chances.length === members.length && chances.length > 0 && { brier: brierOf(chances) }),
  };
}

const rocOf = (
  { members, labels, weights }: Pick<Classed, "members" | "labels" | "weights">,
  system: number,
): RocPoint[] => rocCurve(scoresOf(members, system) ?? highsOf(members, system), labels, weights);

const unscored = { difference: lacking(NO_SCORES), p: undefined };

/** Every patient counts once, and has a class. */
function plain(members: readonly Member[], horizon: number): Scorer {
  const labels = members.map(({ outcome }) => Number(classOf(outcome, horizon) === 1));
  const weights = labels.map(() => 1);
  const classed: Classed = { members, labels, weights, among: "complete", areaOf: (_, own) => delong(labels, own) };
  return {
    n: members.length,
    scores: (system) => scoreSystem(classed, system),
    roc: (system) => rocOf(classed, system),
    difference(metric, a, b) {
      const [own, other] = [valuesOf(members, metric, a), valuesOf(members, metric, b)];
      if (!own || !other) return unscored;
      const { difference, p } = delongDifference(labels, own, other);
      return { difference: difference.size > 0 ? differenceInterval(difference) : lacking(ONE_CLASS), p };
    },
  };
}

const NOBODY = "Nobody was followed past the horizon, so there is no one to stand in for those who were censored.";

/** Weighted for censoring. Each resample has its own weights, which are no sums, so the shared bootstrap can't serve. */
function weighted(members: readonly Member[], horizon: number, context: TaskContext): Scorer {
  const outcomes = members.map(({ outcome }) => outcome);
  const labels = outcomes.map((outcome) => classOf(outcome, horizon));
  const n = members.length;
  const weigh = censoringWeights(outcomes, horizon);
  const weights = [...weigh(new Int32Array(n).fill(1))];
  const blind = outcomes.every(({ time }) => time <= horizon);

  function measureOf(metric: HeadlineMetric, values: readonly number[]): (weights: ArrayLike<number>) => number {
    const ties = tiesOf(values);
    return (own) => (metric === "auc" ? weightedAuc(ties, labels, own) : balancedAccuracy(labels, values, own));
  }

  function areaOf(metric: HeadlineMetric, values: readonly number[]): Spread {
    return { ...delong(labels, values, weights), value: measureOf(metric, values)(weights) };
  }

  /** They are the same resamples on every call, so draws are paired. */
  function resampled(metric: HeadlineMetric, values: readonly number[]): Score {
    const [measure, counts] = [measureOf(metric, values), new Int32Array(n)];
    const random = seededRandom("bootstrap", context.seed, context.place);
    const draws = new Float64Array(context.resamples).map(() => {
      resample(counts, random);
      return measure(weigh(counts));
    });
    return { ...areaOf(metric, values), draws };
  }
  const cache = new Map<string, Score | undefined>();
  function drawn(metric: HeadlineMetric, system: number): Score | undefined {
    const [key, values] = [`${metric} ${system}`, valuesOf(members, metric, system)];
    if (!cache.has(key)) cache.set(key, values && resampled(metric, values));
    return cache.get(key);
  }

  return {
    n,
    roc: (system) => (blind ? [] : rocOf({ members, labels, weights }, system)),
    scores(system) {
      const scores = scoreSystem({ members, labels, weights, among: "all", areaOf }, system);
      const reasonFor = (name: string): string => (name === "auc" && !scoresOf(members, system) ? NO_SCORES : NOBODY);
      return blind ? Object.fromEntries(Object.keys(scores).map((name) => [name, lacking(reasonFor(name))])) : scores;
    },
    difference(metric, a, b) {
      const [own, other] = [drawn(metric, a), drawn(metric, b)];
      if (!own || !other) return unscored;
      if (blind) return { difference: lacking(NOBODY), p: undefined };
      const difference = differenceOf(own, other);
      return { difference: differenceInterval(difference), p: differenceP(difference) };
    },
  };
}
