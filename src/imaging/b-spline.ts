// Cubic B-spline interpolation (Unser 1993), with ITK's order of sums: rounding decides how a whole number is truncated.
import { type Axis, type Box, minus, padded, sizeOf, type Triple, type Volume, type Voxels } from "./grid.ts";
import { cropped } from "./region.ts";
import { isInside, mix, type Sampler } from "./sample.ts";

const POLE = Math.sqrt(3) - 2;
const GAIN = (1 - POLE) * (1 - 1 / POLE);
/** A line starts from so many of its values. */
const HORIZON = 18;
/** A voxel further away has a weight too small to change a value in single precision, or how one is truncated. */
const REACH = 32;

/** So many lines of a block, `gap` apart from `start` on. Each has `length` values, `step` apart. */
interface Lines {
  readonly start: number;
  readonly count: number;
  readonly gap: number;
  readonly length: number;
  readonly step: number;
}

function firstState(values: Float64Array, first: number, { length, step }: Lines): number {
  const isShort = length <= HORIZON;
  const farthest = isShort ? POLE ** (length - 1) : 0;
  let sum = GAIN * (values[first] ?? 0) + farthest * (GAIN * (values[first + (length - 1) * step] ?? 0));
  let power = POLE;
  let mirrored = farthest * (farthest * (1 / POLE));
  for (let i = 1; i < (isShort ? length - 1 : HORIZON); i++) {
    sum += (power + mirrored) * (GAIN * (values[first + i * step] ?? 0));
    power *= POLE;
    mirrored *= 1 / POLE;
  }
  return isShort ? sum / (1 - power * power) : sum;
}

/** Turns lines into their coefficients, forth and back. They advance together, so that no sum waits for the last. */
function deconvolve(values: Float64Array, lines: Lines): void {
  if (lines.length === 1) return;
  const gap = lines.gap | 0;
  const step = lines.step | 0;
  const reach = (lines.count * gap) | 0;
  const first = lines.start | 0;
  const last = (first + (lines.length - 1) * step) | 0;
  for (let i = first; i < first + reach; i += gap) values[i] = firstState(values, i, lines);
  for (let from = first + step; from <= last; from += step)
    for (let i = from, end = from + reach; i < end; i += gap)
      values[i] = GAIN * (values[i] ?? 0) + POLE * (values[i - step] ?? 0);
  for (let i = last; i < last + reach; i += gap)
    values[i] = (POLE / (POLE * POLE - 1)) * (POLE * (values[i - step] ?? 0) + (values[i] ?? 0));
  for (let from = last - step; from >= first; from -= step)
    for (let i = from, end = from + reach; i < end; i += gap)
      values[i] = POLE * ((values[i + step] ?? 0) - (values[i] ?? 0));
}

/** They fill the box `around`, and are right within `box`. */
function coefficientsOf(image: Volume, box: Box, around: Box): Float64Array {
  const values = new Float64Array(cropped(image, around).voxels);
  const [[width, height, depth], [left, top]] = [sizeOf(around), minus(box.low, around.low)];
  const [count, rows] = sizeOf(box);
  const plane = width * height;
  for (let start = 0; start < values.length; start += plane) {
    for (let y = 0; y < height; y += 16)
      deconvolve(values, {
        start: start + y * width,
        count: Math.min(16, height - y),
        gap: width,
        length: width,
        step: 1,
      });
    deconvolve(values, { start: start + left, count, gap: 1, length: height, step: width });
  }
  for (let y = top; y < top + rows; y++)
    deconvolve(values, { start: y * width + left, count, gap: 1, length: depth, step: plane });
  return values;
}

/** For each of some places on one axis, the four coefficients that count there, and their weights. */
class Taps {
  readonly places: Int32Array;
  readonly weights: Float64Array;
  readonly #indexes: Float64Array;
  readonly #last: number;
  readonly #low: number;

  constructor(count: number, length: number, low: number) {
    this.places = new Int32Array(4 * count);
    this.weights = new Float64Array(4 * count);
    this.#indexes = new Float64Array(count).fill(Number.NaN);
    this.#last = length - 1;
    this.#low = low;
  }

  /** Past an edge, the image is mirrored. */
  move(n: number, index: number): void {
    if (this.#indexes[n] === index) return;
    this.#indexes[n] = index;
    const below = Math.floor(Math.fround(index));
    const past = index - below;
    const fourth = (1 / 6) * past * past * past;
    const first = 1 / 6 + 0.5 * past * (past - 1) - fourth;
    const third = past + first - 2 * fourth;
    const { places, weights } = this;
    weights[4 * n] = first;
    weights[4 * n + 1] = 1 - first - third - fourth;
    weights[4 * n + 2] = third;
    weights[4 * n + 3] = fourth;
    const last = this.#last;
    for (let i = 0; i < 4; i++)
      places[4 * n + i] = (last && Math.abs(last - Math.abs(last - Math.abs(below - 1 + i)))) - this.#low;
  }
}

/** A spline overshoots, and an array of whole numbers would wrap around. */
function limitsOf(voxels: Voxels): readonly [low: number, high: number] | undefined {
  if (voxels instanceof Float32Array || voxels instanceof Float64Array) return undefined;
  const count = 256 ** voxels.BYTES_PER_ELEMENT;
  return voxels.constructor.name.startsWith("U") ? [0, count - 1] : [-count / 2, count / 2 - 1];
}

/**
 * For rows of `count` places that run along the image's first axis, and need no voxel beyond `box`. Outside the image
 * the value is 0.
 */
export function bSpline(image: Volume, box: Box, count: number): Sampler {
  const [{ size }, limits] = [image.grid, limitsOf(image.voxels)];
  const around = padded(box, [REACH, REACH, REACH], image.grid);
  const [coefficients, [width, height]] = [coefficientsOf(image, box, around), sizeOf(around)];
  const tapsOn = (axis: Axis): Taps => new Taps(axis === 0 ? count : 1, size[axis], around.low[axis]);
  const [across, down, back] = [tapsOn(0), tapsOn(1), tapsOn(2)];
  const rowAt = (j: number, k: number): number => ((back.places[k] ?? 0) * height + (down.places[j] ?? 0)) * width;
  const line = new Float64Array(width);
  const [left = 0, right = 0] = Int32Array.of(box.low[0] - around.low[0], box.high[0] - around.low[0]);

  /** Sums the sixteen lines of coefficients around a row. */
  function gatherLine([, y, z]: Triple): void {
    down.move(0, y);
    back.move(0, z);
    line.fill(0);
    for (let k = 0; k < 4; k++) {
      const a = rowAt(0, k) | 0;
      const b = rowAt(1, k) | 0;
      const c = rowAt(2, k) | 0;
      const d = rowAt(3, k) | 0;
      const weight = back.weights[k] ?? 0;
      const ofA = weight * (down.weights[0] ?? 0);
      const ofB = weight * (down.weights[1] ?? 0);
      const ofC = weight * (down.weights[2] ?? 0);
      const ofD = weight * (down.weights[3] ?? 0);
      for (let i = left; i <= right; i++) {
        const near = ofA * (coefficients[a + i] ?? 0) + ofB * (coefficients[b + i] ?? 0);
        line[i] = (line[i] ?? 0) + near + ofC * (coefficients[c + i] ?? 0) + ofD * (coefficients[d + i] ?? 0);
      }
    }
  }

  function termByTerm(n: number, y: number, z: number): number {
    down.move(0, y);
    back.move(0, z);
    let sum = 0;
    for (let tap = 0; tap < 64; tap++) {
      const i = 4 * n + (tap & 3);
      const j = (tap >> 2) & 3;
      const weight = (across.weights[i] ?? 0) * (down.weights[j] ?? 0) * (back.weights[tap >> 4] ?? 0);
      sum += weight * (coefficients[rowAt(j, tap >> 4) + (across.places[i] ?? 0)] ?? 0);
    }
    return sum;
  }

  return (row, shares, from, to) => {
    gatherLine(from);
    const { places, weights } = across;
    for (let n = 0; n < row.length; n++) {
      const x = mix(from[0], to[0], shares[n] ?? 0);
      const y = mix(from[1], to[1], shares[n] ?? 0);
      const z = mix(from[2], to[2], shares[n] ?? 0);
      let value = 0;
      if (isInside(size, x, y, z)) {
        across.move(n, x);
        for (let i = 4 * n; i < 4 * n + 4; i++) value += (weights[i] ?? 0) * (line[places[i] ?? 0] ?? 0);
        if (limits && Math.abs(value - Math.round(value)) < 1e-7) value = termByTerm(n, y, z);
      }
      row[n] = limits ? Math.max(limits[0], Math.min(limits[1], value)) : value;
    }
  };
}
