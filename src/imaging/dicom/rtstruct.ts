import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { counted, listed, quoted } from "../../core/words.ts";
import { chooseRoi, type RoiChoice } from "../choose-roi.ts";
import {
  AXES,
  type Axis,
  type Box,
  countOf,
  extentText,
  type Grid,
  locator,
  padded,
  type Region,
  sizeOf,
  type Triple,
  triple,
} from "../grid.ts";
import { trimmed, voxelCount } from "../region.ts";
import { type DataSet, numbersAt, textAt, tripleOf } from "./file.ts";
import { fillSlice, type Outline } from "./fill-slice.ts";
import { type Point, signedArea } from "./polygon.ts";
import type { Scan } from "./series.ts";
import { checkSource } from "./source.ts";
import { isClosed, roisOf } from "./structures.ts";

/** As a share of the distance between slices. */
const OFF_PLANE = 0.1;
/** In millimetres. Points may be written with one decimal. */
const ROUNDING = 0.051;

interface Contour {
  /** In voxels. */
  readonly points: readonly Triple[];
  readonly xor: boolean;
}

/** A contour goes to its nearest slice, and a voxel is inside if its centre is. */
export function readRtstruct(data: DataSet, file: string, choice: RoiChoice, scan: Scan, notices: string[]): Region {
  const roi = chooseRoi(roisOf(data), choice, file, notices);
  const name = `${quoted(roi.name)} of ${file}`;
  checkSource(file, roi.drawnOn, scan, notices);
  const { grid } = scan;
  const closed = closedContours(roi.contours, grid, name, notices);

  const isFlat = (axis: Axis): boolean =>
    closed.every(
      ({ points }) => points.length < 3 || points.every((point) => Math.abs(point[axis] - at(points, 0)[axis]) < 0.5),
    );
  const axis = AXES.findLast(isFlat);
  if (axis === undefined)
    throw new InputError(
      `${name} has contours that don't lie in the image's slices. Give the series that it was drawn on.`,
    );
  const outlines = outlinesOf(closed, grid, axis, notices);
  if (outlines.length === 0) throw new InputError(`${name} is empty: it has no closed contours.`);
  checkSlices(outlines, grid, axis, name, notices);
  const region = filled(outlines, grid, boxAround(outlines, grid, name), axis, notices);
  if (region === undefined) throw new InputError(`${name} is empty: its contours hold the centre of no voxel.`);
  return region;
}

function closedContours(all: readonly DataSet[], grid: Grid, name: string, notices: string[]): Contour[] {
  const typeOf = (contour: DataSet): string => textAt(contour, "contourType").toUpperCase();
  const others = all.filter((contour) => !isClosed(contour)).map(typeOf);
  const unknown = others.find((type) => !/^(POINT|OPEN_(NON)?PLANAR)$/.test(type));
  if (unknown !== undefined)
    throw new InputError(
      `${name} has a contour of the type ${quoted(unknown)}, which may or may not enclose tumour. Export it with CLOSED_PLANAR contours.`,
    );
  if (others.length > 0) {
    const types = listed([...new Set(others)]);
    if (others.length === all.length)
      throw new InputError(`${name} is empty: it has no closed contours, only ${types}.`);
    notices.push(`The ROI has ${counted(others.length, "contour")} with no inside (${types}), left out.`);
  }
  const locate = locator(grid);
  return all.filter(isClosed).map((contour) => {
    const numbers = numbersAt(contour, "contourData");
    const [count = Math.floor(numbers.length / 3)] = numbersAt(contour, "contourPoints");
    if (numbers.length !== 3 * count || !numbers.every(Number.isFinite))
      throw new InputError(`${name} has a contour whose points are damaged. Export it again.`);
    const points = Array.from({ length: count }, (_, i) => locate(tripleOf(numbers, 3 * i)));
    return { points, xor: typeOf(contour).endsWith("XOR") };
  });
}

/** A contour in its slice, at a height in slices. */
type Placed = Outline & Contour & { readonly height: number };

const inPlane = (axis: Axis): readonly [Axis, Axis] => (axis === 2 ? [0, 1] : axis === 1 ? [0, 2] : [1, 2]);

function outlinesOf(contours: readonly Contour[], grid: Grid, axis: Axis, notices: string[]): Placed[] {
  const [along, across] = inPlane(axis);
  const isCentre = (point: Triple): boolean =>
    [along, across].every(
      (i) => Math.abs(point[i] - Math.round(point[i])) <= Math.min(0.1, ROUNDING / grid.spacing[i]),
    );
  const drawn = contours.filter(({ points }) => points.length > 0);
  // A small contour that was drawn by hand can meet centres by chance, but not most of an ROI's.
  const fromMask = 2 * drawn.filter(({ points }) => points.every(isCentre)).length > drawn.length;
  const stated = drawn.flatMap(({ points, xor }): Placed[] => {
    const traced = fromMask && points.every(isCentre);
    const snap = traced ? Math.round : Number;
    const polygon = points.map((point): Point => [snap(point[along]), snap(point[across])]);
    const height = points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    // One or two points trace a voxel or a line of them, and otherwise enclose nothing.
    return traced || points.length > 2 ? [{ points, xor, traced, polygon, height }] : [];
  });
  // A hole is traced the other way round, and may run through the same points as the contour around it.
  const keyOf = ({ points, traced, polygon }: Placed): string =>
    [traced && signedArea(polygon) > 0, ...points.map(String).sort()].join(" ");
  const distinct = [...new Map(stated.map((outline) => [keyOf(outline), outline])).values()];
  if (distinct.length < stated.length) notices.push("The ROI has contours that are there twice. Each was used once.");
  return distinct;
}

function checkSlices(outlines: readonly Placed[], grid: Grid, axis: Axis, name: string, notices: string[]): void {
  const heights = new Map<number, number>();
  for (const { height } of outlines) {
    const slice = Math.round(height);
    if (slice < 0 || slice >= grid.size[axis])
      throw new InputError(
        `${name} has contours beyond the image, which spans ${extentText(grid)}. Are slices missing at its end, or is it another scan?`,
      );
    if (Math.abs((heights.get(slice) ?? height) - height) > OFF_PLANE)
      throw new InputError(
        `${name} was drawn on thinner slices than the image has. Give the series that it was drawn on.`,
      );
    heights.set(slice, height);
  }
  if ([...heights].some(([slice, height]) => Math.abs(slice - height) > OFF_PLANE))
    notices.push("The contours lie between the image's slices, and each was given to the nearest.");
  const skipped = Math.max(...heights.keys()) - Math.min(...heights.keys()) + 1 - heights.size;
  if (skipped > 0)
    notices.push(
      `The ROI has no contour on ${counted(skipped, "slice")} between its first and last, and none was interpolated.`,
    );
}

function boxAround(outlines: readonly Placed[], grid: Grid, name: string): Box {
  const points = outlines.flatMap((outline) => outline.points);
  const bounds: Box = {
    low: triple((i) => Math.floor(points.reduce((least, point) => Math.min(least, point[i]), Number.MAX_VALUE))),
    high: triple((i) => Math.ceil(points.reduce((most, point) => Math.max(most, point[i]), -Number.MAX_VALUE))),
  };
  if (AXES.some((i) => bounds.low[i] < -1 || bounds.high[i] > grid.size[i]))
    throw new InputError(
      `${name} reaches outside the image: it spans ${extentText(grid, bounds)}, and the image ${extentText(grid)}.`,
    );
  return padded(bounds, [0, 0, 0], grid);
}

function filled(outlines: readonly Placed[], grid: Grid, box: Box, axis: Axis, notices: string[]): Region | undefined {
  const [[along, across], size] = [inPlane(axis), sizeOf(box)];
  const window = { left: box.low[along], top: box.low[across], width: size[along], height: size[across] };
  const strides: Triple = [1, size[0], size[0] * size[1]];
  const inside = new Uint8Array(countOf(size));
  let [crossed, looped, onLine] = [0, 0, 0];
  for (let z = 0; z < size[axis]; z++) {
    const own = outlines.filter(({ height }) => Math.round(height) === box.low[axis] + z);
    const slice = fillSlice(own, window);
    for (let y = 0, i = 0; y < window.height; y++) {
      const row = z * strides[axis] + y * strides[across];
      for (let x = 0; x < window.width; x++) inside[row + x * strides[along]] = slice.inside[i++] ?? 0;
    }
    crossed += Number(slice.crossed);
    looped += Number(slice.looped);
    onLine += slice.onLine;
  }
  const region = trimmed({ grid, box, inside });
  if (crossed > 0)
    notices.push(`Contours cross each other on ${counted(crossed, "slice")}, and were joined. Check the picture.`);
  if (looped > 0)
    notices.push(
      `A contour overlaps itself on ${counted(looped, "slice")}, and what it goes around twice is a hole. Check the picture.`,
    );
  if (region && onLine > 0) {
    const count = voxelCount(region);
    notices.push(
      `The contours run through voxel centres, as when a mask is exported, so the voxels on the line are inside: ${counted(count, "voxel")} in all, where the lines enclose the area of ${(count - onLine).toLocaleString("en-US")}.`,
    );
  }
  return region;
}
