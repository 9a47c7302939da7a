// A filter runs along the first axis and writes that axis last, so three passes bring a block back to its own order.
import { type Axis, type Box, countOf, type Triple, type Volume } from "../grid.ts";

export interface Block {
  readonly size: Triple;
  readonly values: Float64Array;
}

/** The part of an image that a filter sees. Beyond `crop` there is nothing, and values are kept within `limits`. */
export interface Source {
  readonly image: Volume;
  readonly crop: Box;
  readonly limits: readonly [low: number, high: number];
}

/** A block for what a pass keeps of each line. */
export function turned({ size: [, height, depth] }: Block, kept: number): Block {
  const size = [height, depth, kept] as const;
  return { size, values: new Float64Array(countOf(size)) };
}

/** The voxels at these indexes of each axis. */
export function gathered({ image: { grid, voxels }, limits }: Source, indexesOn: (axis: Axis) => number[]): Block {
  const xs = Int32Array.from(indexesOn(0));
  const [ys, zs] = [indexesOn(1), indexesOn(2)];
  const size = [xs.length, ys.length, zs.length] as const;
  const [low, high] = [+limits[0], +limits[1]];
  const values = new Float64Array(countOf(size));
  let next = 0;
  for (const z of zs) {
    for (const y of ys) {
      const row = ((z * grid.size[1] + y) * grid.size[0]) | 0;
      for (let x = 0; x < xs.length; x++) {
        const value = voxels[row + (xs[x] ?? 0)] ?? 0;
        values[next++] = value < low || value > high ? Math.min(high, Math.max(low, value)) : value;
      }
    }
  }
  return { size, values };
}

export const span = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i);
