import { basename } from "node:path";
import { InputError } from "../../core/errors.ts";
import { checkedGrid } from "../formats/raw.ts";
import { cross, type Grid, unit } from "../grid.ts";
import { type DataSet, IMPLICIT, itemsAt, numbersAt, shortAt, type Tag, textAt, tripleOf } from "./file.ts";

/** One plane of pixels: a whole file, or a part of an enhanced one. */
export interface Frame {
  readonly path: string;
  readonly data: DataSet;
  /** Its place in its file. */
  readonly index: number;
  /** One slice, as thick as the file says that slices are apart. */
  readonly grid: Grid;
  readonly slope: number;
  readonly intercept: number;
  /** Where an attribute of a functional group is: with the frame, with all frames, or in the file itself. */
  group(sequence: Tag): DataSet;
}

export function framesOf(data: DataSet, path: string): Frame[] {
  const name = basename(path);
  const [own, [shared]] = [itemsAt(data, "frameGroups"), itemsAt(data, "sharedGroups")];
  const [count = 1] = numbersAt(data, "frames");
  if (count !== 1 && own.length !== count)
    throw new InputError(`${name} claims ${count} frames, but gives the positions of ${own.length}.`);
  return Array.from({ length: count }, (_, index): Frame => {
    const group = (sequence: Tag): DataSet => itemsAt(own[index], sequence)[0] ?? itemsAt(shared, sequence)[0] ?? data;
    const [measures, values] = [group("pixelMeasures"), group("valueTransformation")];
    const cosines = numbersAt(group("planeOrientation"), "orientation");
    const [across, down] = [unit(tripleOf(cosines)), unit(tripleOf(cosines, 3))];
    const [betweenRows = Number.NaN, betweenColumns = Number.NaN] = numbersAt(measures, "pixelSpacing");
    const apart = Math.abs(numbersAt(measures, "sliceSpacing")[0] || numbersAt(measures, "sliceThickness")[0] || 1);
    const grid: Grid = {
      size: [shortAt(data, "columns") ?? 0, shortAt(data, "rows") ?? 0, 1],
      spacing: [betweenColumns, betweenRows, apart],
      origin: tripleOf(numbersAt(group("planePosition"), "position")),
      axes: [across, down, unit(cross(across, down))],
    };
    const [[slope = 1], [intercept = 0]] = [numbersAt(values, "slope"), numbersAt(values, "intercept")];
    if (!Number.isFinite(slope + intercept) || slope === 0)
      throw new InputError(`${name} has no usable rescale slope and intercept.`);
    return { path, data, index, grid: checkedGrid(grid, name), slope, intercept, group };
  });
}

const PLAIN = ["", IMPLICIT, `${IMPLICIT}.1`, `${IMPLICIT}.1.99`, `${IMPLICIT}.2`];

export const isCompressed = (data: DataSet): boolean => !PLAIN.includes(textAt(data, "transferSyntax"));
export const isBigEndian = (data: DataSet): boolean => textAt(data, "transferSyntax") === `${IMPLICIT}.2`;
