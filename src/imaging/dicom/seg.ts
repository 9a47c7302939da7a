import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { counted, quoted } from "../../core/words.ts";
import { chooseRoi, type RoiChoice } from "../choose-roi.ts";
import { checkedGrid } from "../formats/raw.ts";
import { countOf, dot, type Grid, locator, type Region, wholeBox } from "../grid.ts";
import { trimmed } from "../region.ts";
import { bytesAt, type DataSet, shortAt, textAt } from "./file.ts";
import { framesOf, isCompressed } from "./frames.ts";
import { storedOf } from "./pixels.ts";
import type { Scan } from "./series.ts";
import { checkSource } from "./source.ts";
import { checkAlike, heightOf } from "./stack.ts";
import { segmentsOf } from "./structures.ts";

/** One segment, on a grid of its own. Each frame goes by its own position, and empty ones may be left out. */
export function readSeg(
  data: DataSet,
  path: string,
  file: string,
  choice: RoiChoice,
  scan: Scan,
  notices: string[],
): Region {
  if (isCompressed(data))
    throw new InputError(`${file} is a segmentation with compressed pixels. Export it uncompressed.`);
  const { name, label, drawnOn } = chooseRoi(segmentsOf(data), choice, file, notices);
  checkSource(file, drawnOn, scan, notices);
  const type = textAt(data, "segmentationType");
  const all = framesOf(data, path);
  const frames = all.filter(
    (frame) => type === "LABELMAP" || shortAt(frame.group("segmentIdentification"), "referencedSegment") === label,
  );
  const empty = new InputError(
    `${quoted(name)} of ${file} is empty${type === "FRACTIONAL" ? ": none of its fractions reaches a half" : ""}.`,
  );
  if (frames.length === 0) throw empty;
  checkAlike(frames, file);

  const first = frames.reduce((lowest, frame) =>
    heightOf(frame, lowest.grid) < heightOf(lowest, lowest.grid) ? frame : lowest,
  ).grid;
  const heights = frames.map((frame) => heightOf(frame, first) - dot(first.origin, first.axes[2]));
  // The stated thickness is often not the distance between frames, so the image's own is taken where the frames keep to it.
  const parallel = scan.grid.axes.findIndex((axis) => Math.abs(dot(axis, first.axes[2])) > 0.9999);
  const sorted = heights.toSorted((a, b) => a - b);
  const least = Math.min(
    ...sorted
      .slice(1)
      .map((height, i) => height - at(sorted, i))
      .filter((gap) => gap > 0.01),
  );
  const fits = (step: number | undefined): step is number =>
    step !== undefined &&
    Number.isFinite(step) &&
    heights.every((height) => Math.abs(height / step - Math.round(height / step)) < 0.1);
  const own = scan.grid.spacing[parallel];
  const thicker =
    own !== undefined && least > 1.5 * own && Math.abs(least / first.spacing[2] - 1) < 0.1 && Number.isFinite(least);
  const alone = !Number.isFinite(least) && first.spacing[2] > 1.5 * (own ?? 0);
  const step = [thicker ? least : alone ? first.spacing[2] : own, first.spacing[2], least].find(fits);
  if (step === undefined) throw new InputError(`${file} has frames that are unevenly spaced.`);
  const skipped = Math.round(Math.max(...heights) / step) + 1 - new Set(heights.map((z) => Math.round(z / step))).size;
  if (skipped > 0)
    notices.push(
      `The segment has no frame on ${counted(skipped, "slice")} between its first and last, which count as empty.`,
    );
  const [width, height] = first.size;
  const grid: Grid = checkedGrid(
    {
      ...first,
      size: [width, height, Math.round(Math.max(...heights) / step) + 1],
      spacing: [first.spacing[0], first.spacing[1], step],
    },
    file,
  );

  const area = width * height;
  const bits = shortAt(data, "bitsAllocated") === 1 ? (bytesAt(data, "pixels") ?? Buffer.alloc(0)) : undefined;
  if (bits && 8 * bits.length < all.length * area)
    throw new InputError(`${file} is cut short: it has fewer pixels than its frames need.`);
  const half = type === "FRACTIONAL" ? (shortAt(data, "maximumFraction") ?? 255) / 2 : 1;
  const inside = new Uint8Array(countOf(grid.size));
  const locate = locator(grid);
  for (const frame of frames) {
    const [x, y, z] = locate(frame.grid.origin);
    if (Math.hypot(x, y) > 0.1) throw new InputError(`${file} has frames that are shifted against each other.`);
    const pixels = bits ?? storedOf(frame, area);
    for (let i = 0, bit = frame.index * area; i < area; i++, bit++) {
      const value = bits ? ((bits[Math.floor(bit / 8)] ?? 0) >> (bit % 8)) & 1 : (pixels[i] ?? 0);
      if (type === "LABELMAP" ? value === label : value >= half) inside[Math.round(z) * area + i] = 1;
    }
  }
  const region = trimmed({ grid, box: wholeBox(grid), inside });
  if (region === undefined) throw empty;
  return region;
}
