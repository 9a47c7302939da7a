import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/estimate.ts";
import type { Metric } from "../../../core/evaluation.ts";
import { differenceInterval, differenceOf } from "../../../stats/differences.ts";
import { scoreInterval } from "../../../stats/intervals.ts";
import { headlineOf } from "../options.ts";
import { BLANK, type CodedLabels, type Design } from "./coded-labels.ts";
import { scoreSystems } from "./score-systems.ts";

export interface LearningCurve {
  readonly arm: string;
  /** The verdict's score on the same items, after learning from so many labels. */
  readonly points: readonly { readonly labelled: number; readonly estimate: Estimate }[];
  /** The last point less the one before it. */
  readonly lastGain: Estimate;
}

export function learningCurves(coded: CodedLabels, design: Design): LearningCurve[] {
  const scored = [...coded.gold.keys()].filter((item) => coded.gold[item] !== BLANK);
  const all = coded.rated.filter((code) => code !== BLANK).length;
  return coded.lessons.flatMap((lessons, place) => {
    if (lessons.size === 0 || scored.length === 0) return [];
    const [system, final] = [at(design.systems, place), at(coded.systems, place)];
    const earlier = [...lessons.values()].map((codes) => final.map((code, item) => codes.get(item) ?? code));
    // Each point is scored as a system of its own, so that all share their resamples.
    const systems = [...earlier, final];
    const scores = scoreSystems(
      { ...coded, systems },
      { ...design, systems: systems.map(() => system) },
      scored,
    ).scored.map(({ sampled }) => sampled[headlineOf(design.options)]);
    return {
      arm: system.name,
      points: [...lessons.keys(), all].map((labelled, i) => ({ labelled, estimate: scoreInterval(at(scores, i)) })),
      lastGain: differenceInterval(differenceOf(at(scores, scores.length - 1), at(scores, scores.length - 2))),
    };
  });
}

export function curveMetrics({ arm, points }: LearningCurve, metric: string, n: number): Metric[] {
  return points.map(({ labelled, estimate }) => ({ arm, metric: `${metric}_from_${labelled}_labels`, estimate, n }));
}
