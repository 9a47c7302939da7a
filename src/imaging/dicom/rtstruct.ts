import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { counted, quoted } from "../../core/words.ts";
import { chooseRoi, type RoiChoice } from "../choose-roi.ts";
import {
  AXES,
  type Axis,
  type Box,
  countOf,
  extentText,
  locator,
  padded,
  type Region,
  sizeOf,
  type Triple,
  triple,
} from "../grid.ts";
import { trimmed } from "../region.ts";
import { checkFrame, type DataSet, itemsAt, numbersAt, textAt, tripleOf } from "./file.ts";
import type { Scan } from "./series.ts";

/** As a share of the distance between slices. */
const OFF_PLANE = 0.1;

/** A contour goes to its nearest slice, and a voxel is inside if its centre is inside an odd number of that slice's. */
export function readRtstruct(data: DataSet, file: string, choice: RoiChoice, scan: Scan, notices: string[]): Region {
  const rois = itemsAt(data, "rois").map((item) => ({
    item,
    name: textAt(item, "roiName"),
    label: Number(textAt(item, "roiNumber")),
  }));
  const roi = chooseRoi(rois, choice, file);
  const name = `${quoted(roi.name)} of ${file}`;
  checkFrame(file, textAt(roi.item, "roiFrame"), scan.frameOfReference);
  const drawnOn = itemsAt(data, "referencedFrames")
    .flatMap((item) => itemsAt(item, "referencedStudies"))
    .flatMap((item) => itemsAt(item, "referencedSeries"))
    .map((item) => textAt(item, "series"));
  if (scan.series && drawnOn.length > 0 && !drawnOn.includes(scan.series))
    notices.push("The contour was drawn on another series in the same frame of reference. Check the picture.");

  const { grid } = scan;
  const locate = locator(grid);
  const stated = itemsAt(data, "roiContours")
    .filter((item) => Number(textAt(item, "referencedRoi")) === roi.label)
    .flatMap((item) => itemsAt(item, "contours"))
    .filter((contour) => textAt(contour, "contourType").startsWith("CLOSED"))
    .map((contour) => {
      const numbers = numbersAt(contour, "contourData");
      if (
        numbers.length !== 3 * (numbersAt(contour, "contourPoints")[0] ?? numbers.length / 3) ||
        !numbers.every(Number.isFinite)
      )
        throw new InputError(`${name} has a contour whose points are damaged. Export it again.`);
      return Array.from({ length: numbers.length / 3 }, (_, i) => locate(tripleOf(numbers, 3 * i)));
    })
    .filter(({ length }) => length > 2);
  // A contour that is there twice would cancel itself.
  const polygons = [...new Map(stated.map((points) => [points.map(String).sort().join(" "), points])).values()];
  if (polygons.length < stated.length) notices.push("The ROI has contours that are there twice. Each was used once.");
  if (polygons.length === 0) throw new InputError(`${name} is empty: it has no closed contours.`);

  const isFlat = (axis: Axis): boolean =>
    polygons.every((points) => points.every((point) => Math.abs(point[axis] - at(points, 0)[axis]) < 0.5));
  const axis = AXES.findLast(isFlat);
  if (axis === undefined)
    throw new InputError(
      `${name} has contours that don't lie in the image's slices. Give the series that it was drawn on.`,
    );
  const heightOf = (points: readonly Triple[]): number =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const heights = new Map<number, number>();
  for (const height of polygons.map(heightOf)) {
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

  const points = polygons.flat();
  const bounds: Box = {
    low: triple((i) => Math.floor(points.reduce((least, point) => Math.min(least, point[i]), Number.MAX_VALUE))),
    high: triple((i) => Math.ceil(points.reduce((most, point) => Math.max(most, point[i]), -Number.MAX_VALUE))),
  };
  if (AXES.some((i) => bounds.low[i] < -1 || bounds.high[i] > grid.size[i]))
    throw new InputError(
      `${name} reaches outside the image: it spans ${extentText(grid, bounds)}, and the image ${extentText(grid)}.`,
    );
  const box = padded(bounds, [0, 0, 0], grid);
  const inside = new Uint8Array(countOf(sizeOf(box)));
  for (const polygon of polygons) flip(inside, box, polygon, axis, Math.round(heightOf(polygon)));
  const region = trimmed({ grid, box, inside });
  if (region === undefined) throw new InputError(`${name} is empty: its contours hold the centre of no voxel.`);
  return region;
}

/** Flips each voxel of a slice whose centre is inside the polygon. */
function flip(inside: Uint8Array, box: Box, polygon: readonly Triple[], axis: Axis, slice: number): void {
  const [along, across]: readonly [Axis, Axis] = axis === 2 ? [0, 1] : axis === 1 ? [0, 2] : [1, 2];
  const [width, height] = sizeOf(box);
  const strides = [1, width, width * height] as const;
  for (let row = box.low[across]; row <= box.high[across]; row++) {
    const crossings = polygon.flatMap((from, i) => {
      const to = at(polygon, (i + 1) % polygon.length);
      if (from[across] > row === to[across] > row) return [];
      return [from[along] + ((row - from[across]) * (to[along] - from[along])) / (to[across] - from[across])];
    });
    crossings.sort((a, b) => a - b);
    const start = (slice - box.low[axis]) * strides[axis] + (row - box.low[across]) * strides[across];
    for (let i = 0; i < crossings.length; i += 2) {
      for (
        let x = Math.max(box.low[along], Math.ceil(at(crossings, i)));
        x < at(crossings, i + 1) && x <= box.high[along];
        x++
      ) {
        const voxel = start + (x - box.low[along]) * strides[along];
        inside[voxel] = 1 - (inside[voxel] ?? 0);
      }
    }
  }
}
