import { Moments } from "../../../stats/moments.ts";
import type { Tier } from "../../labels/label-set.ts";
import type { Rule } from "../../method.ts";
import { type ClassifyOptions, countOf } from "../options.ts";
import type { Prediction, RawScores } from "../types.ts";

/** With fewer items, a label's mean and spread are too unsure to standardise by. */
export const FEWEST_TO_CALIBRATE = 30;

/** The standard score at which a label applies, unless the study gives another. */
export const THRESHOLD = 1;

/** A share of the range of an item's raw scores. */
const NEAR_BEST = 0.1;

/** A Tier-I label with the score of its best child, and that of the next, which breaks ties. */
export interface Rolled {
  readonly label: string;
  readonly score: number;
  readonly child: string;
  readonly next: number;
}

/** A parent takes its best child's score, and a shared child credits each of its parents. */
export function rollUp(raw: RawScores, tier: Tier): Rolled[] {
  const parents = new Map<string, { label: string; score: number; child: string; next: number }>();
  for (const [child, score] of raw.toSorted((a, b) => b[1] - a[1])) {
    for (const label of tier.roots(child)) {
      const parent = parents.get(label);
      if (parent) parent.next = Math.max(parent.next, score);
      else parents.set(label, { label, score, child, next: -Number.MAX_VALUE });
    }
  }
  return ranked([...parents.values()]);
}

export function ranked(parents: Rolled[]): Rolled[] {
  return parents.sort((a, b) => b.score - a.score || b.next - a.next || (a.label < b.label ? -1 : 1));
}

export function predictionOf(chosen: readonly Rolled[], all: readonly Rolled[]): Prediction & { status: "ok" } {
  const lower = chosen.some(({ child, label }) => child !== label);
  return {
    status: "ok",
    labels: chosen.map(({ label }) => label),
    scores: new Map(all.map(({ label, score }) => [label, score])),
    via: lower ? [...new Set(chosen.map(({ child }) => child))] : undefined,
  };
}

/** Turns similarities into labels, for encoders and for the TF-IDF baseline alike. */
export function scoreRule<Row>(
  options: ClassifyOptions,
  tier: Tier,
  scoresOf: (row: Row) => RawScores,
): Rule<Row, Prediction> {
  return {
    fit(rows) {
      const moments = new Map<string, Moments>();
      for (const row of options.calibrate ? rows() : [])
        for (const { label, score } of rollUp(scoresOf(row), tier))
          moments.set(label, (moments.get(label) ?? new Moments()).add(score));
      if (![...moments.values()].some(({ count }) => count >= FEWEST_TO_CALIBRATE))
        return (row) => fromRaw(rollUp(scoresOf(row), tier), options);
      const standardised = (parent: Rolled): Rolled => ({
        ...parent,
        score: moments.get(parent.label)?.standardise(parent.score) ?? 0,
      });
      return (row) =>
        choose(
          ranked(rollUp(scoresOf(row), tier).map(standardised)),
          options,
          (score) => score >= (options.threshold ?? THRESHOLD),
        );
    },
  };
}

/** Raw scores have no scale of their own, so a label has to stand out among the item's labels, or be near the best. */
function fromRaw(all: readonly Rolled[], options: ClassifyOptions): Prediction {
  const own = all.reduce((moments, { score }) => moments.add(score), new Moments());
  const [best = 0, worst = 0] = [all[0]?.score, all.at(-1)?.score];
  const near = best - NEAR_BEST * (best - Math.min(0, worst));
  return choose(
    all,
    options,
    (score) => score > 0 && (score >= near || own.standardise(score) >= (options.threshold ?? THRESHOLD)),
  );
}

/** Takes the first K of ranked labels or, where their number is open, those whose score `applies`. */
export function choose(
  all: readonly Rolled[],
  options: ClassifyOptions,
  applies: (score: number) => boolean,
): Prediction {
  const count = countOf(options);
  const chosen = all.filter(({ score }, rank) =>
    "top" in count ? rank < count.top : rank < count.least || applies(score),
  );
  return predictionOf(chosen, all);
}
