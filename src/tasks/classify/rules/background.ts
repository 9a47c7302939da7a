import { at } from "../../../core/at.ts";
import { Moments } from "../../../stats/moments.ts";

/** An item's evidence: for each signal, such as words or cosines, a number for each label. */
export type Evidence = readonly ArrayLike<number>[];

/** How many labels an item has. */
export type Mode = "one" | "some" | "any";

/** An item's score for each label, and how far it holds each: 1 or 0, or a part where labels tie. */
export interface Judgement {
  readonly scores: readonly number[];
  readonly held: readonly number[];
}

/** Shares drift slowly upward with more. */
const ROUNDS = 8;
/** A label's background is pulled toward that of all labels, as by this share of the items and by so many more. */
const [PULL, IMAGINED] = [0.2, 2];
/** The part of a label's variance that is taken from all labels. */
const POOLED = 0.75;
/** The weight of the logarithm of a label's share, and the share that even an unseen label is credited with. */
const [SHARE_WEIGHT, LEAST_SHARE] = [0.75, 0.02];
/** With one label an item, a label starts to be taken for dominant at the first of these shares, and fully at the second. */
const DOMINANT = [0.5, 0.7] as const;
/** The score at which a label applies, and that at which an item's best does where it may have none. */
const [CUT, CUT_FOR_BEST] = [1, -1.5];
/** Keeps a division defined where nothing varies. */
const TINY = 1e-6;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/**
 * Standardising a label over the whole corpus assumes that every label is uncommon: it finds an absent one in a sixth of
 * the items, and a dominant one in no more. So each label is measured against its background instead, the items that
 * don't hold it, and is credited with its share. Who holds what, and the backgrounds, are estimated in turn. The last
 * signal gives the first guess.
 */
export function fitBackgrounds(
  items: readonly Evidence[],
  weights: readonly number[],
  mode: Mode,
): (item: Evidence) => Judgement {
  if (items.length === 0) return () => ({ scores: [], held: [] });
  let held = items.map((item) => Float32Array.from(winners(Array.from(at(item, weights.length - 1)))));
  const labels = at(held, 0).length;
  const sharesOf = (): number[] =>
    Array.from({ length: labels }, (_, j) => sum(held.map((own) => at(own, j))) / items.length);
  // In a mixed corpus with one label an item, shares mostly show which descriptions are broad, so they are not trusted.
  const dominance = (Math.max(...sharesOf()) - DOMINANT[0]) / (DOMINANT[1] - DOMINANT[0]);
  const trust = mode === "one" ? Math.min(1, Math.max(0, dominance)) : 1;
  const inBackground = (i: number, j: number): number => 1 - (at(at(held, i), j) * (1 + trust)) / 2 + TINY;

  for (let round = 1; ; round++) {
    const pull = PULL * trust * items.length + IMAGINED;
    const scales = weights.map((_, signal) =>
      scaleOf(
        items.map((item) => at(item, signal)),
        inBackground,
        pull,
      ),
    );
    const fuse = (item: Evidence): number[] =>
      Array.from({ length: labels }, (_, j) =>
        sum(scales.map((scale, s) => at(weights, s) * scale(at(at(item, s), j), j))),
      );
    let [squares, mass] = [0, 0];
    for (const [i, item] of items.entries()) {
      for (const [j, value] of fuse(item).entries()) {
        squares += inBackground(i, j) * value ** 2;
        mass += inBackground(i, j);
      }
    }
    const spread = Math.sqrt(squares / mass) + TINY;
    const credits = sharesOf().map(
      (share) => trust * SHARE_WEIGHT * Math.log(share + LEAST_SHARE + IMAGINED / (items.length * labels)),
    );
    const judge = (item: Evidence): Judgement =>
      judgementOf(
        fuse(item).map((value) => value / spread),
        credits,
        mode,
      );
    if (round === ROUNDS) return judge;
    held = items.map((item) => Float32Array.from(judge(item).held));
  }
}

/** Turns one signal's value for a label into a standard score against that label's background. */
function scaleOf(
  rows: readonly ArrayLike<number>[],
  weightOf: (i: number, j: number) => number,
  pull: number,
): (value: number, label: number) => number {
  const columns = Array.from(at(rows, 0), () => ({ mass: 0, total: 0, squares: 0 }));
  const whole = new Moments();
  for (const [i, row] of rows.entries()) {
    for (const [j, column] of columns.entries()) {
      const [weight, value] = [weightOf(i, j), at(row, j)];
      column.mass += weight;
      column.total += weight * value;
      column.squares += weight * value ** 2;
      whole.add(value);
    }
  }
  const allMass = sum(columns.map(({ mass }) => mass));
  const commonLevel = sum(columns.map(({ total }) => total)) / allMass;
  const backgrounds = columns.map(({ mass, total, squares }) => {
    const level = (total + pull * commonLevel) / (mass + pull);
    return { level, mass, deviations: Math.max(0, squares - 2 * level * total + mass * level ** 2) };
  });
  const pooled = sum(backgrounds.map(({ deviations }) => deviations)) / allMass;
  // Word matches are sparse, and leave a background with almost no variance, so that of all the values is added.
  const spreads = backgrounds.map(
    ({ mass, deviations }) => Math.sqrt(((1 - POOLED) * deviations) / mass + POOLED * pooled + whole.variance) + TINY,
  );
  return (value, label) => (value - at(backgrounds, label).level) / at(spreads, label);
}

function judgementOf(standard: readonly number[], credits: readonly number[], mode: Mode): Judgement {
  // Rounded, so that the order in which the items were summed leaves no trace.
  const scores = standard.map((value, j) => Math.round((value + at(credits, j)) * 1e6) / 1e6);
  if (mode === "one") return { scores, held: winners(scores) };
  const best = winners(standard);
  const least = mode === "any" ? CUT_FOR_BEST : Number.NEGATIVE_INFINITY;
  return { scores, held: scores.map((score, j) => (score > CUT ? 1 : score > least ? at(best, j) : 0)) };
}

/** 1 for the highest, shared out in a tie. */
function winners(values: readonly number[]): number[] {
  const highest = Math.max(...values);
  const ties = values.map((value) => Number(value >= highest - 1e-9));
  const count = sum(ties);
  return ties.map((tie) => tie / count);
}
