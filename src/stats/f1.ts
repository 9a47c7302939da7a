import type { Estimate } from "../core/evaluation.ts";
import { counted } from "../core/words.ts";
import { observedSums, type Statistic, type Term } from "./bootstrap.ts";
import { type Column, mapColumn } from "./column.ts";
import { wilson, wilsonBounds } from "./intervals.ts";

/** An item's gold and predicted labels, as indexes. Null is no usable prediction: a miss, and never an exact match. */
export interface LabelSets<Label = number> {
  readonly gold: readonly Label[];
  readonly predicted: readonly Label[] | null;
}

export type SetScore = "micro_f1" | "macro_f1" | "weighted_f1" | "micro_precision" | "micro_recall" | "accuracy";

export function isExact<Label>({ gold, predicted }: LabelSets<Label>): boolean {
  return (
    predicted !== null &&
    gold.every((label) => predicted.includes(label)) &&
    predicted.every((label) => gold.includes(label))
  );
}

// Each label has three sums: true positives, false positives and false negatives. Two more count items and exact ones.
const countsOf = (sums: Float64Array, label: number): [tp: number, fp: number, fn: number] => [
  sums[3 * label] ?? 0,
  sums[3 * label + 1] ?? 0,
  sums[3 * label + 2] ?? 0,
];
const ratio = (top: number, bottom: number): number => (bottom === 0 ? 0 : top / bottom);
const f1 = (tp: number, fp: number, fn: number): number => ratio(2 * tp, 2 * tp + fp + fn);

/** As in scikit-learn: averages run over all the labels, unused ones too, and 0/0 counts as 0. */
export function setScores(items: Column<LabelSets>, labels: number): Statistic<SetScore> {
  const terms = mapColumn(items, (item): Term[] => {
    const [gold, predicted] = [new Set(item.gold), new Set(item.predicted)];
    return [
      ...[...predicted].map((label): Term => [3 * label + (gold.has(label) ? 0 : 1), 1]),
      ...[...gold].filter((label) => !predicted.has(label)).map((label): Term => [3 * label + 2, 1]),
      [3 * labels, 1],
      [3 * labels + 1, Number(isExact(item))],
    ];
  });
  function values(sums: Float64Array, observed: Float64Array): Record<SetScore, number> {
    let [hits, extra, missed, macro, weighted] = [0, 0, 0, 0, 0];
    for (let label = 0; label < labels; label++) {
      const [tp, fp, fn] = countsOf(sums, label);
      // A resample that happens to lack a rare label says nothing of it; scoring it 0 would drag the interval down.
      const score = tp + fp + fn === 0 ? f1(...countsOf(observed, label)) : f1(tp, fp, fn);
      hits += tp;
      extra += fp;
      missed += fn;
      macro += score;
      weighted += score * (tp + fn);
    }
    return {
      micro_f1: f1(hits, extra, missed),
      macro_f1: macro / labels,
      weighted_f1: ratio(weighted, hits + missed),
      micro_precision: ratio(hits, hits + extra),
      micro_recall: ratio(hits, hits + missed),
      accuracy: ratio(sums[3 * labels + 1] ?? 0, sums[3 * labels] ?? 0),
    };
  }
  return { terms, slots: 3 * labels + 2, values };
}

export interface LabelScore {
  readonly precision: Estimate;
  readonly recall: Estimate;
  readonly f1: Estimate;
  readonly support: number;
  readonly predicted: number;
}

/** Each label's scores, with closed-form intervals. */
export function labelScores(statistic: Statistic<SetScore>): LabelScore[] {
  const sums = observedSums(statistic);
  const zero = (cause: string): Estimate => ({ defined: true, value: 0, note: `${cause}; 0/0 counts as 0.` });
  return Array.from({ length: (statistic.slots - 2) / 3 }, (_, label) => {
    const [tp, fp, fn] = countsOf(sums, label);
    // F1 is 2J / (1 + J), where J = tp / (tp + fp + fn) is a plain proportion.
    const { low, high } = wilsonBounds(tp, tp + fp + fn);
    return {
      precision: tp + fp === 0 ? zero("Never predicted") : wilson(tp, tp + fp),
      recall: tp + fn === 0 ? zero("Never in the gold") : wilson(tp, tp + fn),
      f1:
        tp + fp + fn === 0
          ? zero("Never predicted and never in the gold")
          : { defined: true, value: f1(tp, fp, fn), low: (2 * low) / (1 + low), high: (2 * high) / (1 + high) },
      support: tp + fn,
      predicted: tp + fp,
    };
  });
}

/** The bootstrap says too little of a label with fewer gold items than this. */
const RARE = 5;

/**
 * Widens macro-F1's bootstrap interval where labels are rare. No resample can show a label doing what it never did in
 * the sample, so each rare label adds what its own interval allows, and one with no gold item could score anything.
 */
export function widenedForRareLabels(macro: Estimate, labels: readonly LabelScore[]): Estimate {
  const rare = labels.filter(({ support }) => support < RARE);
  if (!macro.defined || rare.length === 0) return macro;
  const { value, low = 0, high = 1 } = macro;
  const margins = rare.flatMap(({ f1, support }) =>
    f1.defined && support > 0 ? [{ down: f1.value - (f1.low ?? 0), up: (f1.high ?? 1) - f1.value }] : [],
  );
  const unseen = rare.length - margins.length;
  const spread = (resampled: number, parts: readonly number[]): number =>
    Math.hypot(resampled, Math.hypot(...parts) / labels.length);
  const note =
    `${counted(rare.length, "label")} with under ${RARE} gold items, so the interval is widened.` +
    (unseen > 0 ? ` ${counted(unseen, "label")} with none at all, which count as 0 in the mean.` : "");
  return {
    defined: true,
    value,
    low: Math.max(
      0,
      value -
        spread(
          value - low,
          margins.map(({ down }) => down),
        ),
    ),
    high: Math.min(
      1,
      value +
        spread(
          high - value,
          margins.map(({ up }) => up),
        ) +
        unseen / labels.length,
    ),
    note,
  };
}
