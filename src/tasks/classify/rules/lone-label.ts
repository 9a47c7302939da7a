// A lone label has no rival to be measured against, so the items are parted in two by its evidence alone.
import { at } from "../../../core/at.ts";
import { Moments } from "../../../stats/moments.ts";
import type { Evidence, Judgement } from "./fuse.ts";

export const LONE_LABEL_METHODS =
  "That cosine was fused with the BM25 score of the label's words, both standardised over the items. The label was " +
  "given above the cut that left the least variance within the two groups (Otsu's method), without gold.";

/** The cut with the most variance between its sides, of values whose mean is 0. Where all are alike, none is above it. */
function otsuCut(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  let best = { between: 0, cut: sorted[0] ?? 0 };
  for (let below = 1, sum = 0; below < sorted.length; below++) {
    const [last, next] = [at(sorted, below - 1), at(sorted, below)];
    sum += last;
    const between = sum ** 2 / (below * (sorted.length - below));
    if (next > last && between > best.between) best = { between, cut: (last + next) / 2 };
  }
  return best.cut;
}

/** The score is how far an item is above the cut. */
export function fitLoneLabel(items: readonly Evidence[], weights: readonly number[]): (item: Evidence) => Judgement {
  const signalOf = (item: Evidence, signal: number): number => at(at(item, signal), 0);
  const scales = weights.map((_, signal) =>
    items.reduce((own, item) => own.add(signalOf(item, signal)), new Moments()),
  );
  const fused = (item: Evidence): number =>
    scales.reduce((sum, scale, signal) => sum + at(weights, signal) * scale.standardise(signalOf(item, signal)), 0);
  const cut = otsuCut(items.map(fused));
  return (item) => ({ scores: [fused(item) - cut], applies: [fused(item) > cut] });
}
