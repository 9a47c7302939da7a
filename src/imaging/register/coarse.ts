import {
  boundsOf,
  countOf,
  type Grid,
  IDENTITY,
  pointOf,
  type Triple,
  triple,
  type Volume,
  wholeBox,
} from "../grid.ts";
import { fill, linear } from "../sample.ts";

/** In millimetres. */
const STEP = 6;
const MOST_PROBES = 600;

/** The correlation of pairs of values, added one by one. */
export class Correlation {
  count = 0;
  #a = 0;
  #b = 0;
  #aa = 0;
  #bb = 0;
  #ab = 0;

  add(a: number, b: number): void {
    this.count += 1;
    this.#a += a;
    this.#b += b;
    this.#aa += a * a;
    this.#bb += b * b;
    this.#ab += a * b;
  }

  /** 0 where either side barely varies, as in air. */
  get value(): number {
    const n = this.count;
    const [a, b] = [n * this.#aa - this.#a ** 2, n * this.#bb - this.#b ** 2];
    return a > 1e-9 * n * this.#aa && b > 1e-9 * n * this.#bb
      ? (n * this.#ab - this.#a * this.#b) / Math.sqrt(a * b)
      : 0;
  }
}

/** A copy on a coarse grid along the patient's axes, with NaN where the volume has nothing. */
function coarse(volume: Volume): Volume {
  const { low, high } = boundsOf(wholeBox(volume.grid), 0, (index) => pointOf(volume.grid, index));
  const grid: Grid = {
    size: triple((axis) => Math.floor((high[axis] - low[axis]) / STEP) + 1),
    spacing: [STEP, STEP, STEP],
    origin: low,
    axes: IDENTITY,
  };
  const copy = { grid, voxels: new Float32Array(countOf(grid.size)) };
  fill(copy, volume.grid, linear(volume, Number.NaN));
  return copy;
}

/**
 * The shift that best lays a piece of one scan over another, by trying every place. Scans from different days have
 * different couch positions and lengths, so neither their coordinates nor their centres can be trusted.
 */
export function bestShift(piece: Volume, whole: Volume): Triple {
  const [small, large] = [coarse(piece), coarse(whole)];
  const [[width, height], [columns, rows, slices]] = [small.grid.size, large.grid.size];
  const known = [...small.voxels.keys()].filter((i) => !Number.isNaN(small.voxels[i]));
  // Steps of the golden ratio spread the probes evenly, with no pattern that the grid could echo.
  const probes = Array.from({ length: Math.min(MOST_PROBES, known.length) }, (_, n) => {
    const i = known[known.length <= MOST_PROBES ? n : Math.floor(((n * 0.618_033_988_75) % 1) * known.length)] ?? 0;
    return {
      x: i % width,
      y: Math.floor(i / width) % height,
      z: Math.floor(i / (width * height)),
      value: small.voxels[i] ?? 0,
    };
  });
  const from = triple((axis) => -(small.grid.size[axis] >> 1));
  let best = { score: Number.NEGATIVE_INFINITY, place: from };
  for (let k = from[2]; k < from[2] + slices; k++) {
    for (let j = from[1]; j < from[1] + rows; j++) {
      const inPlane = probes.filter(({ y, z }) => y + j >= 0 && y + j < rows && z + k >= 0 && z + k < slices);
      for (let i = from[0]; i < from[0] + columns; i++) {
        const match = new Correlation();
        for (const { x, y, z, value } of inPlane) {
          if (x + i < 0 || x + i >= columns) continue;
          const other = large.voxels[((z + k) * rows + y + j) * columns + x + i] ?? 0;
          if (!Number.isNaN(other)) match.add(value, other);
        }
        // A small overlap correlates well too easily.
        const score = match.value * (match.count / probes.length) ** 0.25;
        if (score > best.score) best = { score, place: [i, j, k] };
      }
    }
  }
  return triple((axis) => large.grid.origin[axis] + STEP * best.place[axis] - small.grid.origin[axis]);
}
