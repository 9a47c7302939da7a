// The image types that need no kernel but the nearest neighbours.
import { type Box, countOf, sizeOf } from "../grid.ts";
import { type Block, gathered, type Source, span } from "./block.ts";

/** Each maps the greatest magnitude that the filter sees onto itself. */
export const CURVES = {
  square: (most: number) => (value: number) => ((1 / Math.sqrt(most)) * value) ** 2,
  squareroot: (most: number) => (value: number) => Math.sign(value) * Math.sqrt(Math.abs(value) * most),
  logarithm: (most: number) => (value: number) =>
    Math.sign(value) * Math.log(Math.abs(value) + 1) * (most / Math.log(most + 1)),
  exponential: (most: number) => (value: number) => Math.exp((Math.log(most) / most) * value),
};

export function greatestMagnitude({ image: { grid, voxels }, crop: { low, high }, limits }: Source): number {
  let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let z = low[2]; z <= high[2]; z++) {
    for (let y = low[1]; y <= high[1]; y++) {
      const row = (z * grid.size[1] + y) * grid.size[0];
      for (let i = row + low[0], last = row + high[0]; i <= last; i++) {
        const value = voxels[i] ?? 0;
        if (value < least) least = value;
        if (value > most) most = value;
      }
    }
  }
  return Math.max(...[least, most].map((value) => Math.abs(Math.min(limits[1], Math.max(limits[0], value)))));
}

export function curved(source: Source, { low, high }: Box, curve: (value: number) => number): Block {
  const block = gathered(source, (axis) => span(low[axis], high[axis]));
  const { values } = block;
  for (let i = 0; i < values.length; i++) values[i] = curve(values[i] ?? 0);
  return block;
}

/** By central differences in mm, in single precision. At the crop's edge, the last voxel repeats. */
export function gradientOf(source: Source, box: Box): Block {
  const { crop, image } = source;
  const { values: around } = gathered(source, (axis) =>
    span(box.low[axis] - 1, box.high[axis] + 1).map((i) => Math.max(crop.low[axis], Math.min(crop.high[axis], i))),
  );
  const size = sizeOf(box);
  const [row, plane] = [size[0] + 2, (size[0] + 2) * (size[1] + 2)];
  const [acrossMm, downMm, backMm] = image.grid.spacing;
  const slope = (place: number, step: number, mm: number): number =>
    ((around[place + step] ?? 0) - (around[place - step] ?? 0)) / (2 * mm);
  const values = new Float64Array(countOf(size));
  for (let z = 1, next = 0; z <= size[2]; z++)
    for (let y = 1; y <= size[1]; y++)
      for (let place = z * plane + y * row + 1, end = place + size[0]; place < end; place++) {
        const square =
          slope(place, 1, acrossMm) ** 2 + slope(place, row, downMm) ** 2 + slope(place, plane, backMm) ** 2;
        values[next++] = Math.fround(Math.sqrt(square));
      }
  return { size, values };
}
