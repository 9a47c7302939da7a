import { basename } from "node:path";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { checkedGrid } from "../formats/raw.ts";
import { dot, type Grid, lengthOf, locator, minus, misfit } from "../grid.ts";
import type { Frame } from "./frames.ts";

/** How far a slice may be from its place in an even stack, as a share of the spacing. Scanners round their positions. */
const TOLERANCE = 0.1;

/** Where a plane of pixels lies, and the file that it is in. */
export type Slice = Pick<Frame, "path" | "grid">;

/** Three or more slices in a row that are evenly spaced, by their places in the stack. */
export interface Run {
  readonly first: number;
  readonly last: number;
  readonly spacing: number;
}

export const heightOf = (slice: Slice, { axes }: Grid): number => dot(slice.grid.origin, axes[2]);

export const heightsOf = (slices: readonly Slice[]): number[] =>
  slices.map((slice) => heightOf(slice, at(slices, 0).grid));

const gapsOf = (heights: readonly number[]): number[] => heights.slice(1).map((height, i) => height - at(heights, i));

export const mm = (length: number): string => `${Number(length.toFixed(3))} mm`;

const pairAt = (slices: readonly Slice[], i: number): string =>
  `${basename(at(slices, i).path)} and ${basename(at(slices, i + 1).path)}`;

export function checkAlike(slices: readonly Slice[], name: string): void {
  const first = at(slices, 0);
  const flat = ({ grid }: Slice): Grid => ({
    ...grid,
    origin: [0, 0, 0],
    spacing: [grid.spacing[0], grid.spacing[1], 1],
  });
  const odd = slices.find((slice) => misfit(flat(slice), flat(first)) > TOLERANCE);
  if (odd)
    throw new InputError(
      `${name} has slices of different sizes, spacings or directions, such as ${basename(first.path)} and ${basename(odd.path)}.`,
    );
}

/**
 * Puts slices in order, and refuses any that don't make one straight stack. If they are not evenly spaced, `runs` has
 * the parts that are, and `grid` only the mean spacing.
 */
export function stackOf<Plane extends Slice>(
  unsorted: readonly Plane[],
  name: string,
): { frames: Plane[]; grid: Grid; runs?: Run[] } {
  checkAlike(unsorted, name);
  const { grid: plane } = at(unsorted, 0);
  const frames = unsorted.toSorted((a, b) => heightOf(a, plane) - heightOf(b, plane));
  const heights = heightsOf(frames);
  const gaps = gapsOf(heights);
  if (gaps.length === 0)
    throw new InputError(`${name} is a single slice. Name the folder that holds the whole series.`);

  const doubled = gaps.findIndex((gap) => gap < 0.01);
  if (doubled >= 0)
    throw new InputError(
      `${name} has a doubled slice at ${mm(at(heights, doubled))}: ${pairAt(frames, doubled)}. Remove the copy, or put each phase in a folder of its own.`,
    );
  const [first, last] = [at(frames, 0).grid, at(frames, gaps.length).grid];
  const spacing = lengthOf(minus(last.origin, first.origin)) / gaps.length;
  const grid = checkedGrid(
    {
      ...first,
      size: [first.size[0], first.size[1], frames.length],
      spacing: [first.spacing[0], first.spacing[1], spacing],
    },
    name,
  );
  const locate = locator(grid);
  const places = frames.map((frame) => locate(frame.grid.origin));
  if (places.some(([x, y]) => Math.hypot(x, y) > 0.5))
    throw new InputError(
      `${name} has slices that are shifted against each other, as with a tilted gantry. Resample it to a straight grid first.`,
    );
  if (places.every(([, , z], i) => Math.abs(z - i) <= TOLERANCE)) return { frames, grid };

  const runs = runsOf(heights);
  if (runs.length > 0) return { frames, grid, runs };
  const usual = at(
    gaps.toSorted((a, b) => a - b),
    (gaps.length - 1) >> 1,
  );
  const worst = gaps.reduce((best, gap, i) => (Math.abs(gap - usual) > Math.abs(at(gaps, best) - usual) ? i : best), 0);
  throw gapError(frames, worst, usual, name);
}

function runsOf(heights: readonly number[]): Run[] {
  const gaps = gapsOf(heights);
  // Positions that are rounded to a tenth of a millimetre make gaps that differ by as much.
  const isLike = (gap: number, other: number): boolean => Math.abs(gap - other) <= Math.min(0.101, 2 * TOLERANCE * gap);
  const runs: Run[] = [];
  for (let first = 0, last = 1; first < gaps.length; first = last++) {
    while (last < gaps.length && isLike(at(gaps, first), at(gaps, last))) last += 1;
    const own = heights.slice(first, last + 1).map((height) => height - at(heights, first));
    const spacing = at(own, last - first) / (last - first);
    if (own.length > 2 && own.every((height, i) => Math.abs(height / spacing - i) <= TOLERANCE))
      runs.push({ first, last, spacing });
  }
  return runs;
}

/** Says what is wrong with the gap after the slice `i`. `where` is its place with regard to the tumour. */
export function gapError(slices: readonly Slice[], i: number, usual: number, name: string, where = ""): InputError {
  const heights = heightsOf(slices);
  const [from, to] = [at(heights, i), at(heights, i + 1)];
  const steps = (to - from) / usual;
  const gap = `those at ${mm(from)} and ${mm(to)} (${pairAt(slices, i)}) are ${mm(to - from)} apart, and others are ${mm(usual)}`;
  return new InputError(
    steps > 1.5 && Math.abs(steps - Math.round(steps)) < 2 * TOLERANCE
      ? `${name} has a missing slice${where}: ${gap}. Copy or export the series again.`
      : `${name} has uneven spacing between its slices${where}: ${gap}. Resample it to an even grid first.`,
  );
}
