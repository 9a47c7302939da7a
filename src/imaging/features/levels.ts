// Puts a region's values into bins, whose numbers are its grey levels.
import type { Settings } from "../settings.ts";

export interface Levels {
  /** For each voxel, its level's place among those that occur, from 1. */
  readonly ranks: Int32Array;
  /** By rank: the level, and how many voxels have it. Both start with an unused 0. */
  readonly levels: Float64Array;
  readonly counts: Float64Array;
}

export interface Extent {
  readonly least: number;
  readonly most: number;
  /** Not finite if some value is not. */
  readonly mean: number;
}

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
  return { least, most, mean: sum / values.length };
}

/** With more bins than this, those that occur are found by sorting. */
const MOST_TALLIED = 1 << 20;

/** Each voxel's bin, from 0. Edges are rounded as NumPy's are, which shows with a width such as 0.1. */
function binsOf(
  values: Float64Array,
  { least, most }: Extent,
  settings: Settings,
  lowEnd: number | undefined,
): Float64Array {
  const { "bin-count": count, "bin-width": width, convention } = settings;
  const bins = new Float64Array(values.length);
  if (convention === "ibsi") {
    const [low, step] = count ? [least, (most - least) / count || 1] : [lowEnd ?? least, width];
    const last = count ? count - 1 : Number.POSITIVE_INFINITY;
    for (let i = 0; i < values.length; i++) bins[i] = Math.min(last, Math.floor(((values[i] ?? 0) - low) / step));
    return bins;
  }
  const rest = least % width;
  const widening = least === most ? 0.5 : 0;
  const low = count ? least - widening : least - (rest < 0 ? rest + width : rest);
  const step = count ? (most + widening - low) / count : low + width - low;
  const last = count ? count - 1 : Number.POSITIVE_INFINITY;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] ?? 0;
    const near = Math.floor((value - low) / step + 0.5);
    bins[i] = Math.min(last, near - +(value < low + near * step));
  }
  return bins;
}

/** Under IBSI's convention, the first bin starts at `lowEnd` where there is one. */
export function levelsOf(values: Float64Array, extent: Extent, settings: Settings, lowEnd?: number): Levels {
  const bins = binsOf(values, extent, settings, lowEnd);
  const [first = 0, last = 0] = binsOf(Float64Array.of(extent.least, extent.most), extent, settings, lowEnd);
  const ranks = new Int32Array(bins.length);
  const levels = [0];
  if (last - first < MOST_TALLIED) {
    const rankOf = new Int32Array(last - first + 1);
    for (let i = 0; i < bins.length; i++) rankOf[((bins[i] ?? 0) - first) | 0] = 1;
    for (let bin = 0; bin < rankOf.length; bin++) if (rankOf[bin]) rankOf[bin] = levels.push(first + bin + 1) - 1;
    for (let i = 0; i < bins.length; i++) ranks[i] = rankOf[((bins[i] ?? 0) - first) | 0] ?? 0;
  } else {
    const rankOf = new Map(Array.from(new Set(bins.toSorted()), (bin) => [bin, levels.push(bin + 1) - 1]));
    ranks.set(bins.map((bin) => rankOf.get(bin) ?? 0));
  }
  const counts = new Float64Array(levels.length);
  for (let i = 0; i < ranks.length; i++) counts[ranks[i] ?? 0] = (counts[ranks[i] ?? 0] ?? 0) + 1;
  return { ranks, levels: Float64Array.from(levels), counts };
}

/** A matrix has a row for each level that occurs, and its time grows with their cube. */
const [MOST_LEVELS, HIGHEST_LEVEL] = [1000, 100_000];

/** Why an image can have no texture, if that is so. */
export function tooManyLevels({ levels }: Levels, image: string): string | undefined {
  const [count, highest] = [levels.length - 1, levels.at(-1) ?? 0];
  return count > MOST_LEVELS || highest > HIGHEST_LEVEL
    ? `Its ${image} values fall into ${count} of ${highest} bins, and texture takes at most ${MOST_LEVELS} of ${HIGHEST_LEVEL}. Make the bins wider, or give their count.`
    : undefined;
}
