import { basename, dirname, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { countOf, IDENTITY, lengthOf, type Triple, triple, unit, type Volume } from "../grid.ts";
import { bytesOf, checkedGrid, notOneVolume, readBytes, unpacked, type VoxelType, voxelsOf } from "./raw.ts";

const TYPES: readonly (readonly [RegExp, VoxelType])[] = [
  [/^(uchar|unsigned char|uint8(_t)?)$/, "uint8"],
  [/^(signed char|int8(_t)?)$/, "int8"],
  [/^(ushort|unsigned short( int)?|uint16(_t)?)$/, "uint16"],
  [/^((signed )?short( int)?|int16(_t)?)$/, "int16"],
  [/^(uint|unsigned int|uint32(_t)?)$/, "uint32"],
  [/^((signed )?int|int32(_t)?)$/, "int32"],
  [/^(ulonglong|unsigned long long( int)?|uint64(_t)?)$/, "uint64"],
  [/^(longlong|(signed )?long long( int)?|int64(_t)?)$/, "int64"],
  [/^float$/, "float32"],
  [/^double$/, "float64"],
];

/** 3D Slicer's segmentations name their segments, and put those that overlap in layers. */
export interface NrrdImage {
  readonly layers: number;
  layer(index: number): Volume;
  readonly segments: readonly { readonly name: string; readonly label: number; readonly layer: number }[];
}

export const isNrrd = (bytes: Buffer): boolean => bytes.toString("latin1", 0, 7) === "NRRD000";

export function readNrrd(bytes: Buffer, path: string): NrrdImage {
  const name = basename(path);
  const opening = bytes.toString("latin1", 0, 1 << 20);
  const blank = /\r?\n\r?\n/.exec(opening);
  const lines = bytes.toString("utf8", 0, blank?.index ?? opening.length).split(/\r?\n/);
  const fields = new Map(
    lines.flatMap((line) => {
      const [, key, value] = /^([^#].*?):[= ](.*)$/.exec(line) ?? [];
      return key === undefined ? [] : [[key.toLowerCase().replaceAll(" ", ""), value?.trim() ?? ""] as const];
    }),
  );
  const field = (key: string): string => fields.get(key)?.toLowerCase() ?? "";
  const vectors = (key: string): number[][] =>
    Array.from(field(key).matchAll(/\(([^)]*)\)/g), ([, list = ""]) => list.split(",").map(Number));

  const type = TYPES.find(([spelling]) => spelling.test(field("type")))?.[1];
  const sizes = field("sizes").split(/\s+/).map(Number);
  if (type === undefined || !fields.has("sizes") || !fields.has("encoding"))
    throw new InputError(`${name} has a header that is cut short or damaged.`);
  const layered =
    sizes.length === 4 &&
    (fields.has("segment0_name") || sizes[0] === 1) &&
    field("spacedirections").startsWith("none");
  const [layers = 1, ...size] = layered ? sizes : [1, ...sizes];
  if (size.length < 3 || size.slice(3).some((length) => length > 1))
    throw notOneVolume(path, `has the size ${sizes.join(" × ")}`);

  const [, first = "l", second = "p"] = /^(l|r)(?:eft-|ight-)?(a|p)/.exec(field("space")) ?? [];
  const scale = { '"cm"': 10, '"m"': 1000, '"um"': 0.001 }[field("spaceunits").split(/\s+/)[0] ?? ""] ?? 1;
  const toLps = ([x = Number.NaN, y = Number.NaN, z = Number.NaN]: readonly number[] = []): Triple => [
    first === "r" ? -x * scale : x * scale,
    second === "a" ? -y * scale : y * scale,
    z * scale,
  ];
  const steps = vectors("spacedirections").map((step) => toLps(step));
  const stepOf = (axis: number): Triple => steps[axis] ?? toLps();
  const spacings = field("spacings").split(/\s+/).map(Number);
  const grid = checkedGrid(
    {
      size: triple((axis) => size[axis] ?? 1),
      spacing: triple((axis) => (steps.length > 0 ? lengthOf(stepOf(axis)) : (spacings[axis] ?? Number.NaN))),
      origin: toLps(vectors("spaceorigin")[0] ?? [0, 0, 0]),
      axes: steps.length > 0 ? [unit(stepOf(0)), unit(stepOf(1)), unit(stepOf(2))] : IDENTITY,
    },
    name,
  );

  const encoding = field("encoding");
  const apart = fields.get("datafile");
  if (!/^(raw|gz|gzip)$/.test(encoding) || Number(field("lineskip")) !== 0 || /^LIST|%/.test(apart ?? ""))
    throw new InputError(
      `${name} is stored in a way that can't be read (${encoding}${apart ? ", in other files" : ""}). Save it as one raw or gzip NRRD file.`,
    );
  const count = countOf(grid.size) * layers;
  const [length, skip] = [bytesOf(type, count), Number(field("byteskip"))];
  const stored = apart
    ? readBytes(resolve(dirname(path), apart))
    : bytes.subarray(blank ? blank.index + blank[0].length : bytes.length);
  const plain = encoding === "raw" ? stored : unpacked(stored, length + Math.max(0, skip), name);
  const all = voxelsOf(plain.subarray(skip < 0 ? -length : skip), type, count, field("endian") === "big", name);

  const segments = [...fields].flatMap(([key, name]) => {
    const [, stem] = /^(segment\d+)_name$/.exec(key) ?? [];
    const layer = field(`${stem}_layer`) || (layers > 1 ? stem?.slice("segment".length) : 0);
    return stem ? [{ name, label: Number(field(`${stem}_labelvalue`) || 1), layer: Number(layer) }] : [];
  });
  const layer = (index: number): Volume => ({
    grid,
    voxels: layers === 1 ? all : all.subarray(0, count / layers).map((_, i) => all[i * layers + index] ?? 0),
  });
  return { layers, layer, segments };
}
