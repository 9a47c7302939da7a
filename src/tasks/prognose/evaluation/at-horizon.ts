import { at } from "../../../core/at.ts";
import type { Estimate, Sampled } from "../../../core/evaluation.ts";
import { seededRandom } from "../../../core/random.ts";
import { brier, delong, delongDifference, ONE_CLASS, tiesOf, weightedAuc } from "../../../stats/auc.ts";
import { differenceOf, resample } from "../../../stats/bootstrap.ts";
import { differenceInterval, differenceP } from "../../../stats/differences.ts";
import { percentileInterval, wilson } from "../../../stats/intervals.ts";
import { censoringWeights, classOf } from "../../../stats/survival/horizon.ts";
import type { TaskContext } from "../../task.ts";
import type { HeadlineMetric, PrognoseOptions } from "../options.ts";
import { highsOf, lacking, type Member, NO_SCORES, scoresOf } from "./sample.ts";

const SCORES = ["auc", "balanced_accuracy", "sensitivity", "specificity", "brier"] as const;
type Score = (typeof SCORES)[number];

/** Scores systems on one set of patients, who all have a call from them. */
export interface Scorer {
  /** How many patients count. */
  readonly n: number;
  /** `brier` is there only where the system gives risks. */
  scores(system: number): Partial<Record<Score, Estimate>>;
  difference(metric: HeadlineMetric, a: number, b: number): { difference: Estimate; p: number | undefined };
}

export function scorerOf(
  members: readonly Member[],
  horizon: number,
  rule: PrognoseOptions["censored"],
  context: TaskContext,
): Scorer {
  const known = members.filter(({ outcome }) => classOf(outcome, horizon) >= 0);
  return rule === "weight"
    ? weighted(members, horizon, context)
    : plain(rule === "low" ? members : known, horizon, context);
}

const random = ({ seed, place }: TaskContext): (() => number) => seededRandom("bootstrap", seed, place);

function chancesOf(members: readonly Member[], system: number, among: "all" | "complete"): number[] | undefined {
  const chances = members.flatMap(({ calls }) => calls[system]?.chance?.[among] ?? []);
  return chances.length === members.length && chances.length > 0 ? chances : undefined;
}

/** Each statistic in the sample and in its resamples. They are the same resamples on every call, so draws are paired. */
function sampled(n: number, context: TaskContext, statistics: (counts: Int32Array) => readonly number[]): Sampled[] {
  const counts = new Int32Array(n).fill(1);
  const results = statistics(counts).map((value) => ({ value, draws: new Float64Array(context.resamples) }));
  const draw = random(context);
  for (let i = 0; i < context.resamples; i++) {
    resample(counts, draw);
    for (const [j, value] of statistics(counts).entries()) at(results, j).draws[i] = value;
  }
  return results;
}

const unscored = { difference: lacking(NO_SCORES), p: undefined };

/** Every patient counts once, and has a class. */
function plain(members: readonly Member[], horizon: number, context: TaskContext): Scorer {
  const labels = members.map(({ outcome }) => Number(classOf(outcome, horizon) === 1));
  const n = members.length;
  const valuesOf = (metric: HeadlineMetric, system: number): number[] | undefined =>
    metric === "auc" ? scoresOf(members, system) : highsOf(members, system);
  return {
    n,
    scores(system) {
      const [highs, scores, chances] = [
        highsOf(members, system),
        scoresOf(members, system),
        chancesOf(members, system, "complete"),
      ];
      const rightIn = (label: number): Estimate => {
        const own = highs.filter((_, i) => labels[i] === label);
        return wilson(own.filter((high) => high === label).length, own.length);
      };
      const error =
        chances &&
        at(
          sampled(n, context, (counts) => [brier(labels, chances, counts, n)]),
          0,
        );
      return {
        auc: scores ? delong(labels, scores) : lacking(NO_SCORES),
        balanced_accuracy: delong(labels, highs),
        sensitivity: rightIn(1),
        specificity: rightIn(0),
        ...(error && { brier: percentileInterval(error, { items: n, floor: 0 }) }),
      };
    },
    difference(metric, a, b) {
      const [own, other] = [valuesOf(metric, a), valuesOf(metric, b)];
      return own && other ? delongDifference(labels, own, other) : unscored;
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
  const blind = labels.includes(-1) && outcomes.every(({ time }) => time <= horizon);
  const cache = new Map<number, Record<Score, Sampled>>();

  function drawsOf(system: number): Record<Score, Sampled> {
    const [highs, scores, chances] = [
      highsOf(members, system),
      scoresOf(members, system),
      chancesOf(members, system, "all"),
    ];
    const ties = scores && tiesOf(scores);
    const compute = (): Sampled[] =>
      sampled(n, context, (counts) => {
        const weights = weigh(counts);
        let [cases, found, controls, cleared] = [0, 0, 0, 0];
        for (let i = 0; i < n; i++) {
          const weight = weights[i] ?? 0;
          if (labels[i] === 1) [cases, found] = [cases + weight, found + (highs[i] ? weight : 0)];
          else [controls, cleared] = [controls + weight, cleared + (highs[i] ? 0 : weight)];
        }
        const [sensitivity, specificity] = [found / cases, cleared / controls];
        const auc = ties ? weightedAuc(ties, labels, weights) : Number.NaN;
        return [
          auc,
          (sensitivity + specificity) / 2,
          sensitivity,
          specificity,
          chances ? brier(labels, chances, weights, n) : Number.NaN,
        ];
      });
    const draws =
      cache.get(system) ?? (Object.fromEntries(compute().map((own, i) => [SCORES[i], own])) as Record<Score, Sampled>);
    cache.set(system, draws);
    return draws;
  }

  const [cases, controls] = [1, 0].map((label) => labels.filter((own) => own === label).length);
  // A share rests on its own class alone, which matters where every resample gives 0 or 1.
  const sizes: Partial<Record<Score, number | undefined>> = { sensitivity: cases, specificity: controls, brier: n };
  return {
    n,
    scores(system) {
      const draws = drawsOf(system);
      const given = SCORES.filter((score) => score !== "brier" || chancesOf(members, system, "all"));
      const estimateOf = (score: Score): Estimate =>
        score === "auc" && !scoresOf(members, system)
          ? lacking(NO_SCORES)
          : blind
            ? lacking(NOBODY)
            : percentileInterval(draws[score], {
                items: sizes[score] ?? Math.min(cases ?? 0, controls ?? 0),
                floor: 0,
                undefinedWhen: ONE_CLASS,
              });
      return Object.fromEntries(given.map((score) => [score, estimateOf(score)]));
    },
    difference(metric, a, b) {
      if (metric === "auc" && !(scoresOf(members, a) && scoresOf(members, b))) return unscored;
      if (blind) return { difference: lacking(NOBODY), p: undefined };
      const difference = differenceOf(drawsOf(a)[metric], drawsOf(b)[metric]);
      return { difference: differenceInterval(difference, 1), p: differenceP(difference) };
    },
  };
}
