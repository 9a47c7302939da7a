import { InputError } from "../core/errors.ts";
import { counted, listed } from "../core/words.ts";
import type { Box, Region, Volume, Voxels } from "./grid.ts";
import { cropped, trimmed } from "./region.ts";

const MOST_LABELS = 1000;

/** The voxels of a label image that equal `wanted`, or its one label if none is named. NaN is background, like 0. */
export function labelRegion(mask: Volume, wanted: number | undefined, name: string, notices: string[]): Region {
  const box = occupied(mask);
  if (box === undefined) throw new InputError(`${name} is empty: every voxel is 0.`);
  const { voxels } = cropped(mask, box);
  const { labels, unknown } = labelsOf(voxels, name);
  const [only] = labels;
  if (only === undefined) throw new InputError(`${name} is empty: every voxel is 0 or not a number.`);
  const all = listed(labels, 50);
  if (wanted === undefined && labels.length > 1)
    throw new InputError(`${name} has several labels: ${all}. Choose one with \`label\`.`);
  // A stored 255 times a stored slope of 1/255 is not quite 1.
  const label = wanted === undefined || Math.abs(only - wanted) < 1e-4 ? only : wanted;
  if (!Number.isInteger(label))
    notices.push(`The mask's only value is ${Number(label.toPrecision(6))}, which was taken for the tumour.`);
  if (unknown > 0) notices.push(`The mask has no number at ${counted(unknown, "voxel")}, taken for background.`);
  const inside = new Uint8Array(voxels.length);
  for (let i = 0; i < voxels.length; i++) if (voxels[i] === label) inside[i] = 1;
  const region = trimmed({ grid: mask.grid, box, inside });
  if (region === undefined) throw new InputError(`${name} has no label ${label}. Its labels: ${all}.`);
  return region;
}

/** A mask's values in order, and how many voxels are NaN. A fraction is a label only if it is the one value. */
function labelsOf(voxels: Voxels, name: string): { labels: number[]; unknown: number } {
  const labels = new Set<number>();
  let [unknown, last] = [0, 0];
  let fraction: number | undefined;
  for (let i = 0; i < voxels.length; i++) {
    const value = voxels[i] ?? 0;
    if (value === last || value === 0) continue;
    if (Number.isNaN(value)) {
      unknown += 1;
      continue;
    }
    last = value;
    labels.add(value);
    if (!Number.isInteger(value)) fraction = value;
    if (labels.size > MOST_LABELS || !Number.isFinite(value) || (fraction !== undefined && labels.size > 1))
      throw new InputError(
        `${name} is not a mask: it has ${fraction === undefined ? "a great many values" : `the value ${fraction}`}. Are the image and the mask swapped, or does it need a threshold?`,
      );
  }
  return { labels: [...labels].sort((a, b) => a - b), unknown };
}

/** The slices and rows that hold anything. Nearly all of a mask is zeros, which are skipped by comparing whole blocks. */
function occupied({ grid, voxels }: Volume): Box | undefined {
  const [width, height, depth] = grid.size;
  const row = width * voxels.BYTES_PER_ELEMENT;
  const bytes = Buffer.from(voxels.buffer, voxels.byteOffset, voxels.byteLength);
  const zeros = Buffer.alloc(row * height);
  const isBlank = (from: number, length: number): boolean => bytes.compare(zeros, 0, length, from, from + length) === 0;
  let [top, bottom, front, back] = [height, -1, depth, -1];
  for (let z = 0; z < depth; z++) {
    const start = z * height * row;
    if (isBlank(start, zeros.length)) continue;
    [front, back] = [Math.min(front, z), z];
    while (top > 0 && !isBlank(start, top * row)) top -= 1;
    while (!isBlank(start + (bottom + 1) * row, (height - bottom - 1) * row)) bottom += 1;
  }
  return back < 0 ? undefined : { low: [0, top, front], high: [width - 1, bottom, back] };
}
