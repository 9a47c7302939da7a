import { at } from "../../../core/at.ts";
import { Moments } from "../../../stats/moments.ts";

/** An item's evidence: for each signal, such as words or cosines, a number for each label. */
export type Evidence = readonly ArrayLike<number>[];

/** How many labels an item has. */
export type Mode = "one" | "some" | "any";

/** An item's score for each label, and whether each applies where an item may have several. */
export interface Judgement {
  readonly scores: readonly number[];
  readonly applies: readonly boolean[];
}

/** A label's mean is partly how broad its words are, and partly how common it truly is. This share of it is taken off. */
const CENTRING = 0.65;
/** From the first of these shares of wins, a label starts to be taken for dominant, and at the second it is. */
const DOMINANT = { from: 0.5, to: 0.7 };
/** A label applies above this standard score, */
const CUT = 1;
/** or if it is this near to the item's best, */
const NEAR_BEST = 0.6;
/** which has to reach this where an item may have no label. */
const LEAST_BEST = -1;
/** Keeps a division defined where nothing varies. */
const TINY = 1e-6;

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Turns an item's values into standard scores. All labels share one spread, so that an absent one gains nothing. */
function fitScale(rows: readonly ArrayLike<number>[], centring: number): (row: ArrayLike<number>) => number[] {
  const labels = Array.from(at(rows, 0), (_, j) => rows.reduce((own, row) => own.add(at(row, j)), new Moments()));
  const level = mean(labels.map((label) => label.mean));
  const spread = Math.sqrt(mean(labels.map(({ variance }) => variance || 0))) + TINY;
  return (row) => labels.map((label, j) => (at(row, j) - level - centring * (label.mean - level)) / spread);
}

/** 1 for a corpus of mixed labels, and 0 where one label wins most items. */
function measureMixture(rows: readonly ArrayLike<number>[]): number {
  const wins = Array.from(at(rows, 0), () => 0);
  for (const row of rows) {
    const values = Array.from(row);
    const best = Math.max(...values);
    const winners = values.flatMap((value, j) => (value === best ? j : []));
    for (const j of winners) wins[j] = at(wins, j) + 1 / winners.length / rows.length;
  }
  return Math.max(0, Math.min(1, (DOMINANT.to - Math.max(...wins)) / (DOMINANT.to - DOMINANT.from)));
}

/**
 * Adds up the signals' standard scores. Statistics of the corpus assume that its labels are mixed. So where one label
 * dominates, none is centred, and if an item has one label the last signal decides alone.
 */
export function fitFusion(
  items: readonly Evidence[],
  weights: readonly number[],
  mode: Mode,
): (item: Evidence) => Judgement {
  if (items.length === 0) return () => ({ scores: [], applies: [] });
  const signals = weights.map((_, signal) => items.map((item) => at(item, signal)));
  const last = signals.length - 1;
  const mixture = measureMixture(at(signals, last));
  const scales = signals.map((rows) => fitScale(rows, CENTRING * mixture));
  function fuse(item: Evidence): number[] {
    const parts = scales.map((scale, signal) =>
      scale(at(item, signal)).map(
        (score) => score * at(weights, signal) * (signal < last && mode === "one" ? mixture : 1),
      ),
    );
    return at(parts, 0).map((_, j) => parts.reduce((sum, part) => sum + at(part, j), 0));
  }
  const rescale = fitScale(
    items.map((item) => Float32Array.from(fuse(item))),
    0,
  );

  return (item) => {
    // Rounded, so that the order in which the items were summed leaves no trace.
    const scores = rescale(fuse(item)).map((score) => Math.round(score * 1e4) / 1e4);
    const floor = Math.max(Math.max(...scores) - NEAR_BEST, mode === "any" ? LEAST_BEST : Number.NEGATIVE_INFINITY);
    return { scores, applies: scores.map((score) => score > CUT || score >= floor) };
  };
}
