import { basename, resolve } from "node:path";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { notOneVolume, voxelsOf } from "../formats/raw.ts";
import { countOf, type Grid, type Voxels } from "../grid.ts";
import { quietly } from "../quietly.ts";
import { bytesAt, shortAt, textAt } from "./file.ts";
import { type Frame, isBigEndian, isCompressed } from "./frames.ts";

/** A stack's values after rescaling: whole numbers if the slopes and intercepts are, as ITK has it. */
export async function valuesOf(frames: readonly Frame[], grid: Grid): Promise<Voxels> {
  const area = grid.size[0] * grid.size[1];
  for (const { data, path } of frames) {
    if (textAt(data, "photometric") !== "MONOCHROME2") throw notOneVolume(path, "is in colour or in inverted grey");
  }
  const [scaled, bare] = [true, false].map((has) =>
    frames.find((frame) => (textAt(frame.group("valueTransformation"), "intercept") !== "") === has),
  );
  if (bare && frames.some(({ intercept }) => intercept !== 0))
    throw new InputError(
      `${basename(bare.path)} has no rescale intercept, though ${basename(scaled?.path ?? "")} has one, so its values are not in the same unit. Export the series again.`,
    );
  const whole = frames.every(({ slope, intercept }) => Number.isInteger(slope) && Number.isInteger(intercept));
  const stored = frames.map((frame) => (isCompressed(frame.data) ? undefined : storedOf(frame, area)));
  const voxels = whole ? new Int32Array(countOf(grid.size)) : new Float64Array(countOf(grid.size));
  const compressed = new Map<string, Frame[]>();
  for (const [z, frame] of frames.entries()) {
    const { data, slope, intercept } = frame;
    const pixels = stored[z];
    if (pixels === undefined) {
      // The decoder gives all that it is handed the type of the first, so it is handed only what is rescaled alike.
      const key = Number(textAt(data, "frames")) > 1 ? frame.path : `${slope} ${intercept}`;
      compressed.set(key, [...(compressed.get(key) ?? []), frame]);
      continue;
    }
    // The bits above those that are stored can hold anything.
    const spare = 32 - (shortAt(data, "bitsStored") ?? 8 * pixels.BYTES_PER_ELEMENT);
    const signed = shortAt(data, "signed") === 1;
    for (let i = 0, to = z * area; i < area; i++, to++) {
      const shifted = (pixels[i] ?? 0) << spare;
      voxels[to] = (signed ? shifted >> spare : shifted >>> spare) * slope + intercept;
    }
  }
  for (const batch of compressed.values()) {
    const decoded = await decode(batch, area);
    for (const [i, frame] of batch.entries()) {
      const from = (frame.path === batch[i === 0 ? 1 : 0]?.path ? frame.index : i) * area;
      voxels.set(decoded.subarray(from, from + area), frames.indexOf(frame) * area);
    }
  }
  return voxels;
}

/** An uncompressed frame's pixels of 8, 16 or 32 bits. */
export function storedOf({ data, path, index }: Frame, area: number): Voxels {
  const bits = shortAt(data, "bitsAllocated") ?? 0;
  if (bits !== 8 && bits !== 16 && bits !== 32) throw notOneVolume(path, `has ${bits} bits in a pixel`);
  const bytes = (bytesAt(data, "pixels") ?? Buffer.alloc(0)).subarray((index * area * bits) / 8);
  return voxelsOf(bytes, `uint${bits}`, area, isBigEndian(data), basename(path));
}

async function decode(frames: readonly Frame[], area: number): Promise<Voxels> {
  const { path, slope, intercept, data } = at(frames, 0);
  if (frames.some((frame) => frame.slope !== slope || frame.intercept !== intercept))
    throw new InputError(
      `${basename(path)} is compressed, and each of its frames has its own scale. Export it uncompressed.`,
    );
  const { readImageDicomFileSeriesNode } = await import("@itk-wasm/dicom");
  const inputImages = [...new Set(frames.map((frame) => resolve(frame.path)))];
  const printed: string[] = [];
  const result = await quietly(() => readImageDicomFileSeriesNode({ inputImages, singleSortedSeries: true }), printed);
  // The JPEG decoder only warns of damage, and makes up the rest of the slice.
  const values = /corrupt|premature end/i.test(printed.join()) ? undefined : result?.outputImage?.data;
  if (
    values?.length === area * frames.length &&
    !(values instanceof BigInt64Array || values instanceof BigUint64Array || values instanceof Uint8ClampedArray)
  )
    return values;
  // Halving finds the file at fault.
  if (inputImages.length > 1) {
    await decode(frames.slice(0, frames.length >> 1), area);
    await decode(frames.slice(frames.length >> 1), area);
  }
  throw new InputError(
    `The compressed pixels of ${basename(path)} can't be decoded (transfer syntax ${textAt(data, "transferSyntax")}). ` +
      "The file is damaged, or needs to be exported uncompressed.",
  );
}
