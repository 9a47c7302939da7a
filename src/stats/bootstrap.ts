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
  const { codes, values } = statistic.terms;
  return sumsOf(statistic, weigh(codes, values.length, new Int32Array(codes.length).fill(1)));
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
    return { statistic, observed, sampled };
  });
  const weights = new Int32Array(statistics[0]?.terms.codes.length ?? 0);
  for (let draw = 0; draw < resamples; draw++) {
    resample(weights, random);
    const counted = new Map<Int32Array, Int32Array>();
    for (const { statistic, observed, sampled } of jobs) {
      const { codes, values } = statistic.terms;
      const counts = counted.get(codes) ?? weigh(codes, values.length, weights);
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

function weigh(codes: Int32Array, kinds: number, weights: Int32Array): Int32Array {
  const counts = new Int32Array(kinds);
  for (let i = 0; i < codes.length; i++) {
    const code = codes[i] ?? 0;
    counts[code] = (counts[code] ?? 0) + (weights[i] ?? 0);
  }
  return counts;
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
