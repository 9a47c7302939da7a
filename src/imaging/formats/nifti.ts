import { existsSync } from "node:fs";
import { basename } from "node:path";
import { constants, gunzipSync } from "node:zlib";
import { InputError } from "../../core/errors.ts";
import { AXES, countOf, dot, type Grid, IDENTITY, lengthOf, type Triple, triple, unit, type Volume } from "../grid.ts";
import { bytesOf, checkedGrid, notOneVolume, readBytes, unpacked, type VoxelType, voxelsOf } from "./raw.ts";

const TYPES: Readonly<Record<number, VoxelType>> = {
  2: "uint8",
  4: "int16",
  8: "int32",
  16: "float32",
  64: "float64",
  256: "int8",
  512: "uint16",
  768: "uint32",
  1024: "int64",
  1280: "uint64",
};

/** Where each field of a header is, by the header's length, which tells NIfTI-1 from NIfTI-2. */
const LAYOUTS = {
  348: {
    magic: 344,
    dim: 40,
    type: 70,
    pixdim: 76,
    offset: 108,
    slope: 112,
    units: 123,
    codes: 252,
    quaternion: 256,
    sform: 280,
  },
  540: {
    magic: 4,
    dim: 16,
    type: 12,
    pixdim: 104,
    offset: 168,
    slope: 176,
    units: 500,
    codes: 344,
    quaternion: 352,
    sform: 400,
  },
} as const;

const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

function headOf(bytes: Buffer): Buffer {
  try {
    return isGzip(bytes) ? gunzipSync(bytes.subarray(0, 4096), { finishFlush: constants.Z_SYNC_FLUSH }) : bytes;
  } catch {
    return Buffer.alloc(0);
  }
}

function headerLength(head: Buffer): 348 | 540 | undefined {
  return head.length < 4
    ? undefined
    : ([348, 540] as const).find((length) => head.readInt32LE() === length || head.readInt32BE() === length);
}

export const isNifti = (bytes: Buffer): boolean => headerLength(headOf(bytes)) !== undefined;

export function readNifti(bytes: Buffer, path: string): Volume {
  const name = basename(path);
  const head = headOf(bytes);
  const length = headerLength(head) ?? 348;
  if (head.length < length) throw new InputError(`${name} is cut short within its header.`);
  const [at, wide, little] = [LAYOUTS[length], length === 540, head.readInt32LE() === length];
  const view = new DataView(head.buffer, head.byteOffset, length);
  const real = (start: number, i = 0): number =>
    wide ? view.getFloat64(start + 8 * i, little) : view.getFloat32(start + 4 * i, little);
  const whole = (start: number, i = 0): number =>
    wide ? Number(view.getBigInt64(start + 8 * i, little)) : view.getInt16(start + 2 * i, little);
  const code = (i: number): number => (wide ? view.getInt32(at.codes + 4 * i, little) : whole(at.codes, i));
  const magic = head.toString("latin1", at.magic, at.magic + 2);
  if (magic !== "n+" && magic !== "ni")
    throw new InputError(`${name} is an Analyze image, which doesn't say which side is left. Convert it to NIfTI.`);

  const dimensions = whole(at.dim);
  const sizes = [1, 2, 3, 4, 5, 6, 7].map((i) => (i <= dimensions ? whole(at.dim, i) : 1));
  const type = TYPES[view.getInt16(at.type, little)];
  if (type === undefined) throw notOneVolume(path, "holds colours or another special type of value");
  if (dimensions < 1 || sizes.slice(3).some((size) => size > 1))
    throw notOneVolume(path, `has the size ${sizes.slice(0, dimensions).join(" × ")}`);
  const scale = { 1: 1000, 3: 0.001 }[(wide ? view.getInt32(at.units, little) : view.getUint8(at.units)) & 7] ?? 1;
  const pixdim = triple((axis) => (axis < dimensions ? Math.abs(real(at.pixdim, axis + 1)) : 1));

  const columns = (column: (axis: 0 | 1 | 2) => Triple): Grid["axes"] => [column(0), column(1), column(2)];
  const sform = code(1) > 0 && {
    axes: columns((axis) => triple((row) => real(at.sform, 4 * row + axis))),
    origin: triple((row) => real(at.sform, 4 * row + 3)),
  };
  const qform = code(0) > 0 && {
    axes: rotationOf(
      triple((i) => real(at.quaternion, i)),
      real(at.pixdim) < 0 ? -1 : 1,
    ),
    origin: triple((i) => real(at.quaternion, 3 + i)),
  };
  // As in ITK: the sform where it is the scanner's own or is all there is, and otherwise the qform.
  const agree =
    sform &&
    qform &&
    AXES.every(
      (i) => dot(unit(sform.axes[i]), qform.axes[i]) > 1 - 1e-7 && Math.abs(sform.origin[i] - qform.origin[i]) < 1e-3,
    );
  // Some writers leave the identity in the sform, whatever the spacing.
  const unset =
    sform &&
    AXES.every((i) => sform.axes[i][i] === 1 && sform.origin[i] === 0) &&
    pixdim.some((length) => Math.abs(length - 1) > 1e-3);
  const form = sform && (!qform || (!unset && (code(1) === 1 || agree))) ? sform : qform;
  const toLps = ([x, y, z]: Triple, times = 1): Triple => [-x * times, -y * times, z * times];
  const grid = checkedGrid(
    {
      size: triple((axis) => sizes[axis] ?? 1),
      spacing: triple((axis) => pixdim[axis] * scale),
      origin: form ? toLps(form.origin, scale) : [0, 0, 0],
      axes: form ? columns((axis) => toLps(unit(form.axes[axis]))) : IDENTITY,
    },
    name,
  );
  if (
    sform &&
    form === sform &&
    AXES.some((axis) => axis < dimensions && Math.abs(lengthOf(sform.axes[axis]) / pixdim[axis] - 1) > 1e-3)
  ) {
    const other = sform.axes.map((axis) => lengthOf(axis).toPrecision(4));
    throw new InputError(
      `${name} gives two spacings, ${pixdim.map((length) => length.toPrecision(4)).join(" × ")} and ${other.join(" × ")} (pixdim and sform). Mend its header.`,
    );
  }

  const stated = wide ? whole(at.offset) : real(at.offset);
  const offset = magic === "n+" ? Math.max(length + 4, stated) : stated;
  const partner = [".img", ".img.gz"].map((ending) => path.replace(/(\.hdr)?(\.gz)?$/i, ending)).find(existsSync);
  if (magic === "ni" && partner === undefined)
    throw new InputError(`${name} is only a header, and there is no .img file beside it.`);
  const stored = magic === "ni" && partner ? readBytes(partner) : bytes;
  const packed = magic === "ni" ? partner?.endsWith(".gz") : isGzip(bytes);
  const all = packed ? unpacked(stored, offset + bytesOf(type, countOf(grid.size)), name) : stored;
  const voxels = voxelsOf(all.subarray(offset), type, countOf(grid.size), !little, name);

  const [slope, intercept] = [real(at.slope) || 1, real(at.slope, 1) || 0];
  if (slope === 1 && intercept === 0) return { grid, voxels };
  const scaled = type.startsWith("float") ? voxels : new Float32Array(voxels.length);
  for (let i = 0; i < voxels.length; i++) scaled[i] = (voxels[i] ?? 0) * slope + intercept;
  return { grid, voxels: scaled };
}

function rotationOf(vector: Triple, handedness: number): Grid["axes"] {
  const rest = 1 - dot(vector, vector);
  const [a, [b, c, d]] = rest < 1e-7 ? [0, unit(vector)] : [Math.sqrt(rest), vector];
  return [
    [a * a + b * b - c * c - d * d, 2 * (b * c + a * d), 2 * (b * d - a * c)],
    [2 * (b * c - a * d), a * a + c * c - b * b - d * d, 2 * (c * d + a * b)],
    [2 * (b * d + a * c) * handedness, 2 * (c * d - a * b) * handedness, (a * a + d * d - b * b - c * c) * handedness],
  ];
}
