import { basename, dirname, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { countOf, type Triple, triple, type Volume } from "../grid.ts";
import { bytesOf, checkedGrid, notOneVolume, readBytes, unpacked, type VoxelType, voxelsOf } from "./raw.ts";

const TYPES: ReadonlyMap<string, VoxelType> = new Map([
  ["MET_CHAR", "int8"],
  ["MET_UCHAR", "uint8"],
  ["MET_SHORT", "int16"],
  ["MET_USHORT", "uint16"],
  ["MET_INT", "int32"],
  ["MET_UINT", "uint32"],
  ["MET_LONG", "int32"],
  ["MET_ULONG", "uint32"],
  ["MET_LONG_LONG", "int64"],
  ["MET_ULONG_LONG", "uint64"],
  ["MET_FLOAT", "float32"],
  ["MET_DOUBLE", "float64"],
]);

export const isMetaImage = (bytes: Buffer): boolean =>
  /^(ObjectType|NDims)\s*=/m.test(bytes.toString("latin1", 0, 1000));

export function readMetaImage(bytes: Buffer, path: string): Volume {
  const name = basename(path);
  const [header, source = ""] =
    /^.*?^ElementDataFile\s*=[ \t]*([^\r\n]*)(?:\r?\n|$)/ms.exec(bytes.toString("latin1", 0, 1 << 20)) ?? [];
  const fields = new Map(
    Array.from(header?.matchAll(/^(\w+)\s*=(.*)$/gm) ?? [], ([, key, value = ""]) => [key, value.trim()]),
  );
  const field = (...keys: string[]): string | undefined => keys.map((key) => fields.get(key)).find(Boolean);
  const numbers = (fallback: string, ...keys: string[]): number[] =>
    (field(...keys) ?? fallback).split(/\s+/).map(Number);
  const isSet = (...keys: string[]): boolean => /^[t1]/i.test(field(...keys) ?? "");
  const three = (values: readonly number[], from = 0): Triple => triple((axis) => values[from + axis] ?? Number.NaN);

  const type = TYPES.get(field("ElementType") ?? "");
  const size = numbers("", "DimSize");
  if (header === undefined || type === undefined)
    throw new InputError(`${name} has a header that is cut short or damaged.`);
  if (size.length !== 3) throw notOneVolume(path, `has the size ${size.join(" × ")}`);
  if (Number(field("ElementNumberOfChannels") ?? 1) !== 1) throw notOneVolume(path, "has several values in each voxel");
  if (/^LIST|%/.test(source) || /^f/i.test(field("BinaryData") ?? ""))
    throw new InputError(`${name} keeps its voxels as text or in several files. Save it as one .mha file.`);
  const matrix = numbers("1 0 0 0 1 0 0 0 1", "TransformMatrix", "Rotation", "Orientation");
  const grid = checkedGrid(
    {
      size: three(size),
      spacing: three(numbers("", "ElementSpacing", "ElementSize")),
      origin: three(numbers("0 0 0", "Offset", "Position", "Origin")),
      axes: [three(matrix), three(matrix, 3), three(matrix, 6)],
    },
    name,
  );

  const [length, skip] = [bytesOf(type, countOf(grid.size)), Number(field("HeaderSize") ?? 0)];
  const file = Buffer.from(source.trim(), "latin1").toString();
  const stored = /^local$/i.test(file) ? bytes.subarray(header.length) : readBytes(resolve(dirname(path), file));
  const plain = isSet("CompressedData")
    ? unpacked(stored.subarray(Math.max(0, skip)), length, name)
    : stored.subarray(skip < 0 ? -length : skip);
  return {
    grid,
    voxels: voxelsOf(plain, type, countOf(grid.size), isSet("BinaryDataByteOrderMSB", "ElementByteOrderMSB"), name),
  };
}
