import { InputError } from "../../core/errors.ts";
import type { Scan } from "./series.ts";

/** What a contour's file says that it was drawn on, by UID. */
export interface DrawnOn {
  readonly frame: string;
  readonly series: readonly string[];
  readonly instances: readonly string[];
}

/** Refuses a contour that was drawn in another scan's coordinates. */
export function checkSource(name: string, { frame, series, instances }: DrawnOn, scan: Scan, notices: string[]): void {
  const namesSeries = series.every((uid) => uid === scan.series);
  const namesSlices = instances.every((uid) => scan.instances?.has(uid));
  if (frame === "" || !scan.frameOfReference || frame === scan.frameOfReference) {
    if (scan.series && series.length > 0 && !series.includes(scan.series))
      notices.push("The contour was drawn on another series in the same frame of reference. Check the picture.");
    return;
  }
  // Some exporters and anonymisers make up a frame of reference, and keep the other UIDs right.
  if (namesSeries && namesSlices && series.length + instances.length > 0) {
    notices.push(
      `The contour names another frame of reference, but ${series.length > 0 ? "this very series" : "these very slices"}, so it was used as it is. Check the picture.`,
    );
    return;
  }
  throw new InputError(
    `${name} was drawn on another scan: its frame of reference is ${frame}, and the image's is ${scan.frameOfReference}. ` +
      "Give the series that it was drawn on; to carry it to this one, name that series with `planning`.",
  );
}
