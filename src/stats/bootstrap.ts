import type { Sampled } from "../core/evaluation.ts";
import type { Random } from "../core/random.ts";
import type { Column } from "./column.ts";

/** What one item adds to one sum. */
export type Term = readonly [slot: number, amount: number];

/** Statistics that are functions of sums over items, so that a resample needs only a count of each kind of item. */
export interface Statistic<Name extends string = string> {
  readonly terms: Column<readonly Term[]>;
  readonly slots: number;
  /** NaN stands for undefined. `observed` are the sums of the real sample. */
  values(sums: Float64Array, observed: Float64Array): Record<Name, number>;
}

export function observedSums(statistic: Statistic): Float64Array {
  const { terms } = statistic;
  return sumsOf(statistic, weigher(terms)(new Int32Array(terms.codes.length).fill(1)));
}

/** Resamples items with replacement. All the statistics see the same resamples, so their draws are paired. */
export function bootstrap(
  statistics: readonly Statistic[],
  resamples: number,
  random: Random,
): <Name extends string>(statistic: Statistic<Name>) => Record<Name, Sampled> {
  const jobs = statistics.map((statistic) => {
    const observed = observedSums(statistic);
    const sampled = Object.entries(statistic.values(observed, observed)).map(
      ([name, value]) => [name, { value, draws: new Float64Array(resamples) }] as const,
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
    return Object.fromEntries(job.sampled) as Record<Name, Sampled>;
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

export function meanOf(parts: readonly Sampled[]): Sampled {
  const mean = (pick: (part: Sampled) => number): number =>
    parts.reduce((sum, part) => sum + pick(part), 0) / parts.length;
  const draws = (parts[0]?.draws ?? new Float64Array()).map((_, i) => mean(({ draws }) => draws[i] ?? Number.NaN));
  return { value: mean(({ value }) => value), draws };
}

export function differenceOf(a: Sampled, b: Sampled): Sampled {
  return { value: a.value - b.value, draws: a.draws.map((value, i) => value - (b.draws[i] ?? Number.NaN)) };
}
