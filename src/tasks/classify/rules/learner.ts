// One fit to some of the expert's labels: a logistic regression for each label, and the way from its chances to labels.
import { at } from "../../../core/at.ts";
import { expit } from "../../../stats/logistic.ts";
import { fitSparseLogistic, product } from "../../../stats/sparse-logistic.ts";
import type { Count } from "../options.ts";
import type { Point } from "./text-features.ts";

export interface Taught extends Point {
  /** Whether the expert gave each label. */
  readonly has: readonly boolean[];
}

/** Each label's chance, and the places of those that are given, the best first. */
export type Learner = (point: Point) => { chances: number[]; chosen: number[] };

/** With a fixed number of labels an item, a label's chance is divided by this power of its share, to find rare ones. */
const RARITY = 0.3;

/** So few labels leave a fit too timid, so a label is given a little before its best cut. */
const BOLDNESS = 0.9;

const TOLERANCE = 0.01;

/** `reference` is a sample of the corpus, with no gold, which shows how common each label is. */
export function learn(
  taught: readonly Taught[],
  reference: readonly Point[],
  { width, count }: { width: number; count: Count },
): Learner {
  const weights = at(reference, 0).offsets.map((_, label) =>
    fitSparseLogistic(
      taught.map((own) => ({ row: own.row, label: at(own.has, label), offset: at(own.offsets, label) })),
      width,
      TOLERANCE,
    ),
  );
  const chanceOf = (point: Point, label: number): number =>
    expit(at(point.offsets, label) + product(point.row, at(weights, label)));
  const bars = weights.map((_, label) => {
    const chances = reference.map((point) => chanceOf(point, label));
    return "top" in count ? meanOf(chances) ** RARITY : BOLDNESS * bestCut(chances);
  });
  return (point) => {
    const chances = weights.map((_, label) => chanceOf(point, label));
    const lead = (label: number): number => at(chances, label) / at(bars, label);
    const ranked = [...chances.keys()].sort((a, b) => lead(b) - lead(a));
    const chosen = ranked.filter((label, rank) =>
      "top" in count ? rank < count.top : rank < count.least || lead(label) >= 1,
    );
    return { chances, chosen };
  };
}

const meanOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The chance from which a label is given, so that its expected F1 is highest. That is half of that F1. */
function bestCut(chances: readonly number[]): number {
  const expected = meanOf(chances) * chances.length;
  let [hits, best] = [0, 0];
  for (const [rank, chance] of chances.toSorted((a, b) => b - a).entries()) {
    hits += chance;
    best = Math.max(best, (2 * hits) / (rank + 1 + expected));
  }
  return best / 2;
}
