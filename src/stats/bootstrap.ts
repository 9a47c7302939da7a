import { at } from "../core/at.ts";
import type { Sampled } from "../core/evaluation.ts";
import type { Random } from "../core/random.ts";
import { type Column, tabulate } from "./column.ts";
import type { Spread } from "./intervals.ts";

/** What one item adds to one sum. */
export type Term = readonly [slot: number, amount: number];

/** Statistics that are functions of sums over items, so that a resample needs only a count of each kind of item. */
export interface Statistic<Name extends string = string> {
  readonly terms: Column<readonly Term[]>;
  readonly slots: number;
  /** NaN stands for undefined. `observed` are the sums of the real sample. */
  values(sums: Float64Array, observed: Float64Array): Record<Name, number>;
  /** What each one's interval needs to know besides its variance. */
  scales(observed: Float64Array): Record<Name, Scale>;
}

export type Scale = Omit<Spread, "value" | "variance">;

/** A score, with its draws for the means and differences that it takes part in. */
export type Score = Sampled & Spread;

export function observedSums(statistic: Statistic): Float64Array {
  const { terms } = statistic;
  return sumsOf(statistic, weigher(terms)(new Int32Array(terms.codes.length).fill(1)));
}

/** The effective size of a ratio, where an item weighs what it adds to the divisor. `weightOf` picks the divisor's sums. */
export function sizeOf(items: Statistic["terms"], weightOf: (slot: number) => number): number {
  let [sum, squares] = [0, 0];
  for (const [terms, count] of tabulate(items)) {
    const weight = terms.reduce((own, [slot, amount]) => own + weightOf(slot) * amount, 0);
    sum += count * weight;
    squares += count * weight ** 2;
  }
  return sum > 0 ? sum ** 2 / squares : 0;
}

/**
 * Each score with its variance, by the jackknife. That needs no seed, and is scaled to be exactly p(1 - p) / n for a
 * proportion, so one number has one interval wherever it turns up.
 */
export function spreadsOf<Name extends string>(statistic: Statistic<Name>): Record<Name, Spread> {
  const observed = observedSums(statistic);
  const values = statistic.values(observed, observed);
  const moves = (Object.keys(values) as Name[]).map((name) => ({ name, items: 0, sum: 0, squares: 0 }));
  for (const [terms, count] of tabulate(statistic.terms)) {
    const sums = observed.slice();
    for (const [slot, amount] of terms) sums[slot] = (sums[slot] ?? 0) - amount;
    const without = statistic.values(sums, observed);
    for (const own of moves) {
      const move = without[own.name] - values[own.name];
      // An item that a score doesn't count, such as one with no answer for precision, is not one of its n.
      if (move === 0 || Number.isNaN(move)) continue;
      own.items += count;
      own.sum += count * move;
      own.squares += count * move ** 2;
    }
  }
  const scales = statistic.scales(observed);
  const spreads = moves.map(({ name, items, sum, squares }) => {
    const variance = items > 1 ? Math.max(0, squares - sum ** 2 / items) * (1 - 1 / items) ** 2 : 0;
    return [name, { value: values[name], variance, ...scales[name] }];
  });
  return Object.fromEntries(spreads);
}

/** Resamples items with replacement. All the statistics see the same resamples, so their draws are paired. */
export function bootstrap(
  statistics: readonly Statistic[],
  resamples: number,
  random: Random,
): <Name extends string>(statistic: Statistic<Name>) => Record<Name, Score> {
  const jobs = statistics.map((statistic) => {
    const observed = observedSums(statistic);
    const sampled = Object.entries(spreadsOf(statistic)).map(
      ([name, spread]) => [name, { ...spread, draws: new Float64Array(resamples) }] as const,
    );
    return { statistic, observed, sampled, weigh: weigher(statistic.terms) };
  });
  const weights = new Int32Array(statistics[0]?.terms.codes.length ?? 0);
  for (let draw = 0; draw < resamples; draw++) {
    resample(weights, random);
    const counted = new Map<Int32Array, Int32Array>();
    for (const { statistic, observed, sampled, weigh } of jobs) {
      const { codes } = statistic.terms;
      const counts = counted.get(codes) ?? weigh(weights);
      counted.set(codes, counts);
      const results = statistic.values(sumsOf(statistic, counts), observed);
      for (const [name, { draws }] of sampled) draws[draw] = results[name] ?? Number.NaN;
    }
  }
  return <Name extends string>(wanted: Statistic<Name>) => {
    const job = jobs.find(({ statistic }) => statistic === wanted);
    if (job === undefined) throw new RangeError("This statistic was not resampled.");
    return Object.fromEntries(job.sampled) as Record<Name, Score>;
  };
}

/** Fills in how often each item is drawn. */
export function resample(weights: Int32Array, random: Random): void {
  weights.fill(0);
  for (let i = 0; i < weights.length; i++) {
    const item = (random() * weights.length) | 0;
    weights[item] = (weights[item] ?? 0) + 1;
  }
}

/** Counts each kind of item in a resample. With the items sorted by kind once, each count is a running sum. */
function weigher({ codes, values }: Statistic["terms"]): (weights: Int32Array) => Int32Array {
  const ends = new Int32Array(values.length + 1);
  for (const code of codes) ends[code + 1] = (ends[code + 1] ?? 0) + 1;
  for (let code = 0; code < values.length; code++) ends[code + 1] = (ends[code + 1] ?? 0) + (ends[code] ?? 0);
  const order = new Int32Array(codes.length);
  for (const [item, code] of codes.entries()) {
    order[ends[code] ?? 0] = item;
    ends[code] = (ends[code] ?? 0) + 1;
  }
  return (weights) => {
    const counts = new Int32Array(values.length);
    for (let code = 0, i = 0; code < counts.length; code++) {
      let sum = 0;
      for (const end = ends[code] ?? 0; i < end; i++) sum = (sum + (weights[order[i] ?? 0] ?? 0)) | 0;
      counts[code] = sum;
    }
    return counts;
  };
}

function sumsOf({ terms, slots }: Statistic, counts: Int32Array): Float64Array {
  const sums = new Float64Array(slots);
  for (let code = 0; code < counts.length; code++) {
    const count = counts[code] ?? 0;
    if (count > 0) for (const term of terms.values[code] ?? []) sums[term[0]] = (sums[term[0]] ?? 0) + term[1] * count;
  }
  return sums;
}

/** The variance of the draws that are defined. */
export function varianceOf(draws: Float64Array): number {
  const kept = draws.filter((draw) => !Number.isNaN(draw));
  if (kept.length < 2) return Number.NaN;
  const mean = kept.reduce((sum, draw) => sum + draw, 0) / kept.length;
  const variance = kept.reduce((sum, draw) => sum + (draw - mean) ** 2, 0) / (kept.length - 1);
  return variance < 1e-24 ? 0 : variance;
}

/** The mean of scores on the same items, as of several arms, or on separate items, as of several data sets. */
export function meanOf(parts: readonly Score[], items: "same" | "separate"): Score {
  const first = at(parts, 0);
  if (parts.length === 1) return first;
  const mean = (pick: (part: Score) => number): number =>
    parts.reduce((sum, part) => sum + pick(part), 0) / parts.length;
  const draws = first.draws.map((_, i) => mean(({ draws }) => draws[i] ?? Number.NaN));
  const apart = items === "separate" ? parts.length : 1;
  // The draws say how much less the mean varies than its parts do, which gives it their own kind of variance.
  const kept = varianceOf(draws) / mean((part) => Math.sqrt(varianceOf(part.draws))) ** 2;
  const variance =
    items === "separate"
      ? mean((part) => part.variance * (1 + 1 / Math.max(1, part.size - 1))) / apart
      : (kept || 0) * mean((part) => Math.sqrt(part.variance)) ** 2;
  return {
    value: mean(({ value }) => value),
    draws,
    variance,
    size: apart / mean(({ size }) => 1 / size),
    floor: first.floor,
    gain: mean(({ gain = 0 }) => gain) / Math.sqrt(apart),
    step: mean(({ step = 0 }) => step) / Math.sqrt(apart),
    unseen: mean(({ unseen = 0 }) => unseen),
  };
}
