import { matrices } from "./packages.ts";

export type Triple = readonly [number, number, number];
export type Axis = 0 | 1 | 2;
export const AXES = [0, 1, 2] as const;

export const triple = (of: (axis: Axis) => number): Triple => [of(0), of(1), of(2)];
export const dot = (a: Triple, b: Triple): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Triple, b: Triple): Triple => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const minus = (a: Triple, b: Triple): Triple => triple((axis) => a[axis] - b[axis]);
export const lengthOf = (a: Triple): number => Math.sqrt(dot(a, a));
export const unit = (a: Triple): Triple => triple((axis) => a[axis] / lengthOf(a));
export const countOf = (size: Triple): number => size[0] * size[1] * size[2];

/** Where voxels are, in LPS millimetres. The first axis runs fastest in memory. */
export interface Grid {
  readonly size: Triple;
  readonly spacing: Triple;
  /** The centre of the first voxel. */
  readonly origin: Triple;
  /** A unit vector for each voxel axis. */
  readonly axes: readonly [Triple, Triple, Triple];
}

export const IDENTITY: Grid["axes"] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export type Voxels =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

export interface Volume {
  readonly grid: Grid;
  readonly voxels: Voxels;
}

/** A block of a grid, from `low` up to and including `high`. */
export interface Box {
  readonly low: Triple;
  readonly high: Triple;
}

export const sizeOf = ({ low, high }: Box): Triple => triple((axis) => high[axis] - low[axis] + 1);

/** Some voxels of a grid: those of `box` for which `inside` is 1. */
export interface Region {
  readonly grid: Grid;
  readonly box: Box;
  readonly inside: Uint8Array;
}

// These two do their sums in ITK's order, since a sample that falls midway between two voxels is decided by rounding.
export function pointOf({ origin, spacing, axes }: Grid, index: Triple): Triple {
  return triple(
    (i) =>
      axes[0][i] * spacing[0] * index[0] +
      axes[1][i] * spacing[1] * index[1] +
      axes[2][i] * spacing[2] * index[2] +
      origin[i],
  );
}

/** Gives a point's continuous index in a grid. */
export function locator({ origin, spacing, axes }: Grid): (point: Triple) => Triple {
  const back = matrices.inverse(AXES.map((i) => [...triple((j) => axes[j][i] * spacing[j])]));
  const [x, y, z] = [triple((j) => back.get(0, j)), triple((j) => back.get(1, j)), triple((j) => back.get(2, j))];
  return (point) => {
    const offset = minus(point, origin);
    return [dot(x, offset), dot(y, offset), dot(z, offset)];
  };
}

export function subgrid(grid: Grid, box: Box): Grid {
  return { ...grid, size: sizeOf(box), origin: pointOf(grid, box.low) };
}

export function wholeBox({ size }: Grid): Box {
  return { low: [0, 0, 0], high: triple((axis) => size[axis] - 1) };
}

/** A box widened by so many voxels on each axis, as far as the grid goes. */
export function padded({ low, high }: Box, by: Triple, { size }: Grid): Box {
  return {
    low: triple((axis) => Math.max(0, low[axis] - by[axis])),
    high: triple((axis) => Math.min(size[axis] - 1, high[axis] + by[axis])),
  };
}

/** The bounds of a box's corners, with `margin` voxels around them, once `map` has moved them. */
export function boundsOf({ low, high }: Box, margin: number, map: (index: Triple) => Triple): Box {
  const corners = Array.from({ length: 8 }, (_, bits) =>
    map(triple((axis) => ((bits >> axis) & 1 ? high[axis] + margin : low[axis] - margin))),
  );
  return {
    low: triple((axis) => Math.min(...corners.map((corner) => corner[axis]))),
    high: triple((axis) => Math.max(...corners.map((corner) => corner[axis]))),
  };
}

/** `x −31 to 33, y … mm`. */
export function extentText(grid: Grid, box = wholeBox(grid)): string {
  const { low, high } = boundsOf(box, 0.5, (index) => pointOf(grid, index));
  return `${AXES.map((axis) => `${"xyz"[axis]} ${low[axis].toFixed(1)} to ${high[axis].toFixed(1)}`).join(", ")} mm`;
}

/** How far, in voxels, the voxels of one grid are at most from their namesakes in another. */
export function misfit(a: Grid, b: Grid): number {
  if (AXES.some((axis) => a.size[axis] !== b.size[axis])) return Number.POSITIVE_INFINITY;
  const locate = locator(b);
  const { low, high } = boundsOf(wholeBox(a), 0.5, (index) => minus(locate(pointOf(a, index)), index));
  return Math.max(...[...low, ...high].map(Math.abs));
}
