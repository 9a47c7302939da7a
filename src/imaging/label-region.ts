import { InputError } from "../core/errors.ts";
import { listed } from "../core/words.ts";
import type { Box, Region, Volume } from "./grid.ts";
import { trimmed } from "./region.ts";
import { cropped } from "./resample.ts";

const MOST_LABELS = 1000;

/** The voxels of a label image that equal `wanted`, or its one label if none is named. */
export function labelRegion(mask: Volume, wanted: number | undefined, name: string): Region {
  const box = occupied(mask);
  if (box === undefined) throw new InputError(`${name} is empty: every voxel is 0.`);
  const { voxels } = cropped(mask, box);
  const labels = new Set<number>();
  for (let i = 0, last = 0; i < voxels.length; i++) {
    const value = voxels[i] ?? 0;
    if (value === last || value === 0) continue;
    last = value;
    if (!Number.isInteger(value) || labels.add(value).size > MOST_LABELS)
      throw new InputError(
        `${name} is not a mask: it has ${labels.size > MOST_LABELS ? "a great many values" : `the value ${value}`}. Are the image and the mask swapped, or does it need a threshold?`,
      );
  }
  const ascending = [...labels].sort((a, b) => a - b);
  const all = listed(ascending, 50);
  if (wanted === undefined && labels.size > 1)
    throw new InputError(`${name} has several labels: ${all}. Choose one with \`label\`.`);
  const [label] = wanted === undefined ? labels : [wanted];
  const inside = new Uint8Array(voxels.length);
  for (let i = 0; i < voxels.length; i++) if (voxels[i] === label) inside[i] = 1;
  const region = trimmed({ grid: mask.grid, box, inside });
  if (region === undefined) throw new InputError(`${name} has no label ${label}. Its labels: ${all || "none"}.`);
  return region;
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
