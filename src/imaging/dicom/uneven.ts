import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { checkedGrid } from "../formats/raw.ts";
import { dot, type Grid, locator, pointOf, type Region, triple, type Volume, type Voxels } from "../grid.ts";
import { alike } from "../region.ts";
import { gapError, heightsOf, mm, type Run, type Slice } from "./stack.ts";

/** A series with missing slices or a change of spacing. A tumour can be measured within one of its even runs. */
export interface UnevenStack {
  readonly name: string;
  readonly slices: readonly Slice[];
  readonly runs: readonly Run[];
  /** Slice after slice. */
  readonly voxels: Voxels;
}

/**
 * The whole scan on the grid of one run. Resampling starts from a scan's corner, so a scan that only lacks a slice
 * keeps the grid, and so the features, that it would have with it. Outside the run each slice is the nearest that was
 * read, which serves for registration and is never measured.
 */
export function evened({ name, slices, voxels }: UnevenStack, { first, spacing }: Run): Volume {
  const heights = heightsOf(slices);
  const [plane, start] = [at(slices, first).grid, at(heights, first)];
  const before = Math.round((start - at(heights, 0)) / spacing);
  const depth = before + 1 + Math.round((at(heights, heights.length - 1) - start) / spacing);
  const grid = checkedGrid(
    {
      axes: plane.axes,
      size: [plane.size[0], plane.size[1], depth],
      spacing: [plane.spacing[0], plane.spacing[1], spacing],
      origin: triple((axis) => plane.origin[axis] - before * spacing * plane.axes[2][axis]),
    },
    name,
  );
  const area = plane.size[0] * plane.size[1];
  const even = alike(voxels, grid.size);
  for (let z = 0, nearest = 0; z < depth; z++) {
    const height = start + (z - before) * spacing;
    while (nearest + 1 < heights.length && at(heights, nearest + 1) - height < height - at(heights, nearest))
      nearest += 1;
    even.set(voxels.subarray(nearest * area, (nearest + 1) * area), z * area);
  }
  return { grid, voxels: even };
}

/** The run that holds most of a region on an evened grid, or else the nearest. */
export function runAround({ slices, runs }: UnevenStack, { grid, box }: Region): Run {
  const heights = heightsOf(slices);
  const [low, high] = [dot(pointOf(grid, box.low), grid.axes[2]), dot(pointOf(grid, box.high), grid.axes[2])];
  const overlap = ({ first, last }: Run): number =>
    Math.min(high, at(heights, last)) - Math.max(low, at(heights, first));
  return runs.reduce((best, run) => (overlap(run) > overlap(best) ? run : best));
}

/**
 * Refuses a tumour, on the grid of `run`, unless it and its ring lie within the run with a slice to spare: the one that
 * shows where the tumour ends, and that resampling reads. Returns the notice for one that does.
 */
export function checkClear({ name, slices }: UnevenStack, run: Run, { grid, box }: Region, margin: number): string {
  const locate = locator(grid);
  const placeOf = (slice: number): number => Math.round(locate(at(slices, slice).grid.origin)[2]);
  const ends = [
    { gap: run.first - 1, spare: box.low[2] - placeOf(run.first) },
    { gap: run.last, spare: placeOf(run.last) - box.high[2] },
  ].filter(({ gap }) => gap >= 0 && gap < slices.length - 1);
  const { gap, spare } = ends.reduce((nearest, end) => (end.spare < nearest.spare ? end : nearest));
  if (spare < Math.ceil(0.5 + margin / run.spacing))
    throw gapError(slices, gap, run.spacing, name, margin > 0 ? " at the tumour or its ring" : " at the tumour");
  const heights = heightsOf(slices);
  return (
    `The slices are not evenly spaced: the gap nearest the tumour is between ${mm(at(heights, gap))} and ${mm(at(heights, gap + 1))}, ` +
    `${mm(spare * run.spacing)} from it. All that was measured lies among slices ${mm(run.spacing)} apart.`
  );
}

/** Converters space a series' slices evenly, so a mask that was drawn on their output says wrongly where its own are. */
export function checkNotConverted({ slices }: UnevenStack, scan: Grid, { grid, box }: Region, name: string): void {
  if (grid.size[2] !== slices.length || Math.abs(dot(grid.axes[2], scan.axes[2])) < 0.999) return;
  const heights = dot(grid.axes[2], scan.axes[2]) > 0 ? heightsOf(slices) : heightsOf(slices).reverse();
  for (let z = box.low[2]; z <= box.high[2]; z++) {
    const off = Math.abs(dot(pointOf(grid, [0, 0, z]), scan.axes[2]) - at(heights, z));
    if (off > 0.1 * grid.spacing[2])
      throw new InputError(
        `${name} has a slice for each of the image's, but those are not evenly spaced, so the two disagree by ${mm(off)} on where the tumour is. ` +
          "Give the converted image that the mask was drawn on, or the RTSTRUCT.",
      );
  }
}
