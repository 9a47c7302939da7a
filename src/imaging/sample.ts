import { type Grid, locator, pointOf, type Triple, type Volume } from "./grid.ts";

/** A volume's value at a continuous index. */
export type Sampler = (x: number, y: number, z: number) => number;

/** Halves round up. Outside the volume the value is 0. */
export function nearest({ grid, voxels }: Volume, from: Triple = [0, 0, 0]): Sampler {
  const [width, height, depth] = grid.size;
  const [left, top, front] = from;
  return (x, y, z) => {
    const i = Math.floor(x + 0.5) - left;
    const j = Math.floor(y + 0.5) - top;
    const k = Math.floor(z + 0.5) - front;
    return i < 0 || j < 0 || k < 0 || i >= width || j >= height || k >= depth
      ? 0
      : (voxels[(k * height + j) * width + i] ?? 0);
  };
}

/**
 * Trilinear, with ITK's order of sums. For half a voxel past the outermost centres the edge repeats; further out the
 * value is `outside`, or if that is undefined, still the edge's.
 */
export function linear({ grid, voxels }: Volume, outside?: number): Sampler {
  const [width, height, depth] = grid.size;
  return (x, y, z) => {
    if (
      outside !== undefined &&
      !(x >= -0.5 && y >= -0.5 && z >= -0.5 && x < width - 0.5 && y < height - 0.5 && z < depth - 0.5)
    )
      return outside;
    const i = Math.max(0, Math.min(width - 1, Math.floor(x)));
    const j = Math.max(0, Math.min(height - 1, Math.floor(y)));
    const k = Math.max(0, Math.min(depth - 1, Math.floor(z)));
    const right = x > i && i + 1 < width ? 1 : 0;
    const down = y > j && j + 1 < height ? width : 0;
    const back = z > k && k + 1 < depth ? width * height : 0;
    const at = (k * height + j) * width + i;
    const a = mix(voxels[at] ?? 0, voxels[at + right] ?? 0, x - i);
    const b = mix(voxels[at + down] ?? 0, voxels[at + down + right] ?? 0, x - i);
    const c = mix(voxels[at + back] ?? 0, voxels[at + back + right] ?? 0, x - i);
    const d = mix(voxels[at + back + down] ?? 0, voxels[at + back + down + right] ?? 0, x - i);
    return mix(mix(a, b, y - j), mix(c, d, y - j), z - k);
  };
}

function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/**
 * Fills `target` with what `sample` gives at each of its voxels' places in the grid `source`. `move` takes a point of
 * the target to the same point of the source. An array of whole numbers truncates toward zero, as ITK does.
 */
export function fill(
  { grid, voxels }: Volume,
  source: Grid,
  sample: Sampler,
  move = (point: Triple): Triple => point,
): void {
  const [width, height, depth] = grid.size;
  const locate = locator(source);
  for (let k = 0, at = 0; k < depth; k++) {
    for (let j = 0; j < height; j++) {
      const [x, y, z] = locate(move(pointOf(grid, [0, j, k])));
      const [x1, y1, z1] = locate(move(pointOf(grid, [width, j, k])));
      for (let i = 0; i < width; i++) {
        const share = i / width;
        voxels[at++] = sample(x + share * (x1 - x), y + share * (y1 - y), z + share * (z1 - z));
      }
    }
  }
}
