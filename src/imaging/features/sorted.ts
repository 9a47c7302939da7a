import type { Extent } from "./levels.ts";

/** A bucket with more is left to the built-in sort. */
const SMALL = 24;

/** NaN if any value is. */
export function extentOf(values: Float64Array): Extent {
  let least = Number.POSITIVE_INFINITY;
  let most = Number.NEGATIVE_INFINITY;
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? 0;
    if (value < least) least = value;
    if (value > most) most = value;
    sum += value;
  }
  return Number.isFinite(sum) ? { least, most } : { least: Number.NaN, most: Number.NaN };
}

/** A bucket sort, which on a scan's values takes a third of the built-in's time. */
export function sorted(values: Float64Array, { least, most }: Extent): Float64Array {
  const { length } = values;
  const scale = length / (most - least);
  if (!Number.isFinite(scale)) return values.toSorted();
  const ends = new Int32Array(length + 2);
  for (let i = 0; i < length; i++) {
    const next = 1 + ((((values[i] ?? 0) - least) * scale) | 0);
    ends[next] = (ends[next] ?? 0) + 1;
  }
  for (let bucket = 1; bucket < ends.length; bucket++) ends[bucket] = (ends[bucket] ?? 0) + (ends[bucket - 1] ?? 0);
  const result = new Float64Array(length);
  for (let i = 0; i < length; i++) {
    const value = values[i] ?? 0;
    const bucket = ((value - least) * scale) | 0;
    const place = ends[bucket] ?? 0;
    result[place] = value;
    ends[bucket] = place + 1;
  }
  for (let bucket = 0, start = 0; bucket <= length; start = ends[bucket++] ?? 0)
    if ((ends[bucket] ?? 0) - start > SMALL) result.subarray(start, ends[bucket]).sort();
  for (let i = 1; i < length; i++) {
    const value = result[i] ?? 0;
    let place = i;
    for (; place > 0 && (result[place - 1] ?? 0) > value; place--) result[place] = result[place - 1] ?? 0;
    result[place] = value;
  }
  return result;
}
