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
  /** The memory of each slot's block. New memory is slow to get, so a block lasts until its slot is taken again. */
  readonly slots: Float64Array[];
}

function blockIn({ slots }: Source, slot: number, size: Triple): Block {
  const [known, count] = [slots[slot], countOf(size)];
  const memory = known && known.length >= count ? known : new Float64Array(count);
  slots[slot] = memory;
  return { size, values: memory.subarray(0, count) };
}

/** A block for what a pass keeps of each line. It holds old values. */
export function turned(source: Source, slot: number, { size: [, height, depth] }: Block, kept: number): Block {
  return blockIn(source, slot, [height, depth, kept]);
}

/** The voxels at these indexes of each axis, in slot 0. */
export function gathered(source: Source, indexesOn: (axis: Axis) => number[]): Block {
  const {
    image: { grid, voxels },
    limits,
  } = source;
  const xs = Int32Array.from(indexesOn(0));
  const [ys, zs] = [indexesOn(1), indexesOn(2)];
  const size = [xs.length, ys.length, zs.length] as const;
  const [low, high] = [+limits[0], +limits[1]];
  const { values } = blockIn(source, 0, size);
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
