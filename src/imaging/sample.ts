import { type Box, type Grid, locator, pointOf, sizeOf, type Triple, type Volume, wholeBox } from "./grid.ts";

/** Fills a row with a volume's values at these shares of the way from one continuous index to another. */
export type Sampler = (row: Float64Array, shares: Float64Array, from: Triple, to: Triple) => void;

/** Halves round up. Outside the volume the value is 0. */
export function nearest({ grid, voxels }: Volume, low: Triple = [0, 0, 0]): Sampler {
  const [width = 0, height = 0, depth = 0, left = 0, top = 0, front = 0] = Int32Array.of(...grid.size, ...low);
  return (row, shares, from, to) => {
    for (let n = 0; n < row.length; n++) {
      const share = shares[n] ?? 0;
      const i = Math.floor(mix(from[0], to[0], share) + 0.5) - left;
      const j = Math.floor(mix(from[1], to[1], share) + 0.5) - top;
      const k = Math.floor(mix(from[2], to[2], share) + 0.5) - front;
      const isOutside = i < 0 || j < 0 || k < 0 || i >= width || j >= height || k >= depth;
      row[n] = isOutside ? 0 : (voxels[(k * height + j) * width + i] ?? 0);
    }
  };
}

/**
 * Trilinear, with ITK's order of sums. For half a voxel past the outermost centres the edge repeats; further out the
 * value is `outside`, or if that is undefined, still the edge's.
 */
export function linear({ grid, voxels }: Volume, outside?: number): Sampler {
  const [width = 0, height = 0, depth = 0] = Int32Array.of(...grid.size);
  return (row, shares, from, to) => {
    for (let n = 0; n < row.length; n++) {
      const share = shares[n] ?? 0;
      const x = mix(from[0], to[0], share);
      const y = mix(from[1], to[1], share);
      const z = mix(from[2], to[2], share);
      if (outside !== undefined && !isInside(grid.size, x, y, z)) {
        row[n] = outside;
        continue;
      }
      const i = Math.max(0, Math.min(width - 1, x | 0));
      const j = Math.max(0, Math.min(height - 1, y | 0));
      const k = Math.max(0, Math.min(depth - 1, z | 0));
      const right = x > i && i + 1 < width ? 1 : 0;
      const down = y > j && j + 1 < height ? width : 0;
      const back = z > k && k + 1 < depth ? width * height : 0;
      const at = (k * height + j) * width + i;
      const a = mix(voxels[at] ?? 0, voxels[at + right] ?? 0, x - i);
      const b = mix(voxels[at + down] ?? 0, voxels[at + down + right] ?? 0, x - i);
      const c = mix(voxels[at + back] ?? 0, voxels[at + back + right] ?? 0, x - i);
      const d = mix(voxels[at + back + down] ?? 0, voxels[at + back + down + right] ?? 0, x - i);
      row[n] = mix(mix(a, b, y - j), mix(c, d, y - j), z - k);
    }
  };
}

/** An image ends half a voxel past its outermost centres. */
export function isInside(size: Triple, x: number, y: number, z: number): boolean {
  return x >= -0.5 && y >= -0.5 && z >= -0.5 && x < size[0] - 0.5 && y < size[1] - 0.5 && z < size[2] - 0.5;
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** The voxels are those of `box`, which may reach beyond the grid. By default they are the grid's own. */
interface Target extends Volume {
  readonly box?: Box;
}

/**
 * Fills a target with what `sample` gives at each of its voxels' places in the grid `source`. `move` takes a point of
 * the target to the same point of the source. As in ITK, places are found from the two ends of the grid's row, and an
 * array of whole numbers truncates toward zero.
 */
export function fill(
  { grid, voxels, box = wholeBox(grid) }: Target,
  source: Grid,
  sample: Sampler,
  move = (point: Triple): Triple => point,
): void {
  const [{ low, high }, [width], [length]] = [box, sizeOf(box), grid.size];
  const locate = locator(source);
  const row = new Float64Array(width);
  const shares = row.map((_, n) => (low[0] + n) / length);
  for (let k = low[2], start = 0; k <= high[2]; k++) {
    for (let j = low[1]; j <= high[1]; j++, start += width) {
      sample(row, shares, locate(move(pointOf(grid, [0, j, k]))), locate(move(pointOf(grid, [length, j, k]))));
      voxels.set(row, start);
    }
  }
}
