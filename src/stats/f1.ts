import type { Estimate } from "../core/estimate.ts";
import { observedSums, type Scale, type Statistic, sizeOf, type Term } from "./bootstrap.ts";
import { type Column, mapColumn } from "./column.ts";
import { shareLimits, wilson, Z } from "./intervals.ts";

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
  function scales(observed: Float64Array): Record<SetScore, Scale> {
    // A label's three sums are, in order, its hits, its extras and its misses.
    const over = (weights: readonly number[]): Scale => ({
      size: sizeOf(terms, (slot) => (slot < 3 * labels ? (weights[slot % 3] ?? 0) : 0)),
    });
    const [both, gold] = [over([2, 1, 1]), over([1, 0, 1])];
    const all = Array.from({ length: labels }, (_, label) => countsOf(observed, label));
    const seen = all.filter(([tp, , fn]) => tp + fn > 0);
    // In macro-F1 an item weighs one over its label's support, so rare labels leave it few items to rest on.
    const evenly = labels ** 2 / seen.reduce((sum, [tp, , fn]) => sum + 1 / (tp + fn), 0);
    const gain =
      seen.reduce((sum, [tp, fp, fn]) => Math.hypot(sum, f1(tp + Z ** 2, fp, fn) - f1(tp, fp, fn)), 0) / labels;
    const step = Math.sqrt(all.reduce((sum, [tp, , fn]) => sum + (tp + fn + 2) ** -2, 0)) / labels;
    return {
      micro_f1: both,
      macro_f1: { size: Math.min(both.size, evenly), gain, step, unseen: 1 - seen.length / labels },
      weighted_f1: gold,
      micro_precision: over([1, 1, 0]),
      micro_recall: gold,
      accuracy: { size: observed[3 * labels] ?? 0 },
    };
  }
  return { terms, slots: 3 * labels + 2, values, scales };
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
    const { low, high } = shareLimits(tp, tp + fp + fn);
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
