import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { unzipSync } from "node:zlib";
import { codeOf, InputError, messageOf, unreadable } from "../../core/errors.ts";
import { AXES, countOf, dot, type Grid, lengthOf, type Voxels } from "../grid.ts";

const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
} as const;
export type VoxelType = keyof typeof ARRAYS;

/** A whole-body CT in half-millimetre slices has a quarter as many. */
const MOST_VOXELS = 2 ** 31;
const MOST_BYTES = 2 ** 32 - 1;

export function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Refuses a grid that no scan has, before any memory is set aside for it. */
export function checkedGrid(grid: Grid, name: string): Grid {
  const { size, spacing, origin, axes } = grid;
  if (!size.every((length) => Number.isInteger(length) && length > 0) || countOf(size) > MOST_VOXELS)
    throw new InputError(`${name} claims the impossible size ${size.join(" × ")}. Its header is damaged.`);
  if (!spacing.every((length) => length > 0 && length < 1e4) || ![...origin, ...axes.flat()].every(Number.isFinite))
    throw new InputError(
      `${name} has no usable spacing or position (its spacing is ${spacing.join(" × ")} mm). Its header is damaged.`,
    );
  const skewed = AXES.some(
    (axis) =>
      Math.abs(lengthOf(axes[axis]) - 1) > 1e-3 || Math.abs(dot(axes[axis], axes[(axis + 1) % 3] ?? axes[0])) > 1e-3,
  );
  if (skewed)
    throw new InputError(
      `${name} has axes that are not at right angles, as with a tilted gantry. Resample it to a straight grid first.`,
    );
  return grid;
}

export const bytesOf = (type: VoxelType, count: number): number => ARRAYS[type].BYTES_PER_ELEMENT * count;

/** Unpacks gzip or zlib data that should come to `expected` bytes, into one buffer and with no copy. */
export function unpacked(bytes: Buffer, expected: number, name: string): Buffer {
  // Deflate packs at most 1,032 bytes into one.
  if (expected > 1040 * bytes.length || expected > MOST_BYTES - 2 ** 20) throw cutShort(name, expected);
  try {
    return unzipSync(bytes, { chunkSize: expected + 1024, maxOutputLength: expected + 2 ** 20 });
  } catch (error) {
    const cause = codeOf(error) === "ERR_BUFFER_TOO_LARGE" ? "it holds more than its header says" : messageOf(error);
    throw new InputError(`${name} is cut short or damaged (${cause}). Copy or export it again.`, { cause: error });
  }
}

function cutShort(name: string, expected: number): InputError {
  return new InputError(
    `${name} is too short for the ${expected.toLocaleString("en-US")} bytes that its header claims. It is cut short, or its header is damaged.`,
  );
}

/** A view of the voxels at the start of `bytes`, which it may change. 64-bit integers become 32-bit ones, or doubles if they are too large. */
export function voxelsOf(bytes: Buffer, type: VoxelType, count: number, bigEndian: boolean, name: string): Voxels {
  const [width, length] = [bytesOf(type, 1), bytesOf(type, count)];
  if (bytes.length < length) throw cutShort(name, length);
  const own =
    bytes.byteOffset % width === 0
      ? bytes.subarray(0, length)
      : Buffer.from(new Uint8Array(bytes.subarray(0, length)).buffer);
  if (bigEndian && width > 1) own[width === 2 ? "swap16" : width === 4 ? "swap32" : "swap64"]();
  const voxels = new ARRAYS[type](own.buffer as ArrayBuffer, own.byteOffset, count);
  if (!(voxels instanceof BigInt64Array || voxels instanceof BigUint64Array)) return voxels;
  const doubles = new Float64Array(own.buffer, own.byteOffset, count);
  for (let i = 0; i < count; i++) doubles[i] = Number(voxels[i]);
  return doubles.every((value) => value === (value | 0)) ? Int32Array.from(doubles) : doubles;
}

export function notOneVolume(path: string, what: string): InputError {
  return new InputError(
    `${basename(path)} ${what}, where one volume of plain numbers belongs. Export the one that you want.`,
  );
}
