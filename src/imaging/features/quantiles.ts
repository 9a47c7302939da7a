import type { Extent } from "./levels.ts";

const BUCKETS = 4096;

/** NumPy's quantiles of values in any order. Only the buckets that hold one are sorted. */
export function quantilesOf(values: Float64Array, { least, most }: Extent, shares: readonly number[]): number[] {
  const scale = Number.isFinite(BUCKETS / (most - least)) ? BUCKETS / (most - least) : 0;
  const counts = new Int32Array(BUCKETS + 1);
  for (let i = 0; i < values.length; i++) {
    const bucket = (((values[i] ?? 0) - least) * scale) | 0;
    counts[bucket] = (counts[bucket] ?? 0) + 1;
  }
  const positions = shares.map((share) => (values.length - 1) * share);
  const wanted = positions.flatMap((position) => [Math.floor(position), Math.ceil(position)]);
  const { isKept, total, places } = bucketsAt(wanted, counts);
  const kept = new Float64Array(total);
  for (let i = 0, next = 0; next < total; i++) {
    const value = values[i] ?? 0;
    if (isKept[((value - least) * scale) | 0] === 1) kept[next++] = value;
  }
  kept.sort();
  const valueAt = (rank: number): number => kept[places.get(rank) ?? 0] ?? Number.NaN;
  return positions.map((position) => {
    const below = valueAt(Math.floor(position));
    return below + (position % 1) * (valueAt(Math.ceil(position)) - below);
  });
}

/** The buckets that hold these ranks, and each rank's place among those buckets' values. */
function bucketsAt(ranks: readonly number[], counts: Int32Array) {
  const isKept = new Uint8Array(counts.length);
  const places = new Map<number, number>();
  let bucket = 0;
  let before = 0;
  let total = 0;
  for (const rank of ranks.toSorted((a, b) => a - b)) {
    while (before + (counts[bucket] ?? 0) <= rank) before += counts[bucket++] ?? 0;
    const count = counts[bucket] ?? 0;
    if (isKept[bucket] === 0) total += count;
    isKept[bucket] = 1;
    places.set(rank, total - count + rank - before);
  }
  return { isKept, total, places };
}
