import { type DataSet, itemsAt, shortAt, textAt } from "./file.ts";
import type { DrawnOn } from "./source.ts";

/** An RTSTRUCT's ROI or a SEG's segment. */
export interface Structure {
  readonly name: string;
  readonly label: number;
  readonly drawnOn: DrawnOn;
}

const uids = (items: readonly DataSet[], tag: "series" | "referencedInstance"): string[] =>
  items.map((item) => textAt(item, tag)).filter((uid) => uid !== "");

export function roisOf(data: DataSet): (Structure & { readonly contours: readonly DataSet[] })[] {
  const frames = itemsAt(data, "referencedFrames");
  return itemsAt(data, "rois").map((item) => {
    const [label, frame] = [Number(textAt(item, "roiNumber")), textAt(item, "roiFrame")];
    const contours = itemsAt(data, "roiContours")
      .filter((set) => Number(textAt(set, "referencedRoi")) === label)
      .flatMap((set) => itemsAt(set, "contours"));
    // One file may hold the ROIs of a CT and of a PET, each in its own frame.
    const own = frames.filter((listed) => textAt(listed, "frameOfReference") === frame);
    const series = (own.length > 0 ? own : frames)
      .flatMap((listed) => itemsAt(listed, "referencedStudies"))
      .flatMap((study) => itemsAt(study, "referencedSeries"));
    const images = contours.flatMap((contour) => itemsAt(contour, "contourImages"));
    const drawnOn = { frame, series: uids(series, "series"), instances: uids(images, "referencedInstance") };
    return { name: textAt(item, "roiName"), label, drawnOn, contours };
  });
}

export function segmentsOf(data: DataSet): Structure[] {
  const series = uids(itemsAt(data, "sourceSeries"), "series");
  const drawnOn = { frame: textAt(data, "frameOfReference"), series, instances: [] };
  return itemsAt(data, "segments")
    .map((item) => ({ name: textAt(item, "segmentLabel"), label: shortAt(item, "segmentNumber") ?? 0, drawnOn }))
    .filter(({ label }) => label > 0);
}

/** `INTERPOLATED_PLANAR` is not in the standard, but planning systems write it for the slices that they filled in. */
export const isClosed = (contour: DataSet): boolean => /^(CLOSED|INTERPOLATED)/i.test(textAt(contour, "contourType"));
