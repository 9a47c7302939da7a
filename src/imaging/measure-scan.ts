import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import type { RoiChoice } from "./choose-roi.ts";
import { AXES, type Region, type Volume } from "./grid.ts";
import { type Measurement, measure, peritumoralOf } from "./measure.ts";
import { normalized } from "./normalize.ts";
import { placed } from "./place.ts";
import { readScan, readTumour, withTumour } from "./read.ts";
import { reachOf } from "./region.ts";
import type { Registration } from "./register/register.ts";
import { patchOf } from "./resample.ts";
import type { Settings } from "./settings.ts";

/** A scan's files. */
export interface ScanFiles extends RoiChoice {
  readonly image: string;
  /** Which of the folder's DICOM series, by its number. */
  readonly series?: number | undefined;
  readonly mask?: string | undefined;
}

export interface ScanJob extends ScanFiles {
  /** The scan to register this one to. Its contour is carried over if this one has none. */
  readonly planning?: (ScanFiles & { readonly mask: string }) | undefined;
  readonly settings: Settings;
  readonly picture: boolean;
}

export interface MeasuredScan {
  readonly intratumoral: Measurement;
  /** Absent with a margin of 0. */
  readonly peritumoral?: Measurement | undefined;
  readonly contour: "own" | "carried";
  readonly registration?: Registration | undefined;
  readonly notices: readonly string[];
  /** A PNG, in base 64. */
  readonly picture?: string | undefined;
}

/** The outline of the body alone makes most of a correlation. */
const CLOSE_MATCH = 0.95;

export async function measureScan(job: ScanJob): Promise<MeasuredScan> {
  const { planning, settings } = job;
  const notices: string[] = [];
  const read = await readScan(job.image, job.series);
  const { mask } = job;
  let found =
    mask === undefined
      ? undefined
      : withTumour(read, (scan, said) => readTumour(mask, job, scan, said), settings.margin, notices);
  const contour = found ? "own" : "carried";
  let registration: Registration | undefined;
  try {
    if (planning) {
      const { motionOf, register } = await import("./register/register.ts");
      const first = withTumour(
        await readScan(planning.image, planning.series),
        (scan, said) => readTumour(planning.mask, planning, scan, said),
        0,
        found ? [] : notices,
      );
      registration = await register(first.scan, first.tumour, read);
      const motion = motionOf(registration);
      const carry = ({ grid }: Volume): Region =>
        placed(first.tumour, grid, "The contour that was carried over", motion);
      found ??= withTumour(read, carry, settings.margin, notices);
      if (contour === "carried" && registration.correlation < CLOSE_MATCH)
        notices.push(
          `The aligned scans correlate at only ${registration.correlation.toFixed(2)}, as another patient's or a mirrored scan can. Check the picture.`,
        );
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (contour === "carried")
      throw new InputError(`The planning contour can't be carried over. ${error.message}`, { cause: error });
    notices.push(
      "The scan could not be registered to the planning scan. It has its own contour, so its features don't need that.",
    );
  }
  if (found === undefined) throw new InputError("There is no mask, and no planning scan with one to carry over.");

  const { scan, tumour } = found;
  if (isCutOff(tumour, settings.margin))
    notices.push("The tumour or its ring reaches the edge of the image, and stops there.");
  const patch = patchOf(normalized(scan, settings), tumour, settings);
  const around = peritumoralOf(patch, settings);
  const caption = contour === "own" ? "Its own contour." : "Contour carried from the planning scan.";
  const measured = measure(patch, around ? [patch.tumour, around] : [patch.tumour], settings, notices);
  return {
    intratumoral: at(measured, 0),
    peritumoral: measured[1],
    contour,
    registration,
    notices,
    picture: job.picture
      ? (await import("./picture.ts")).pictureOf(scan, patch.tumour, around, caption).toString("base64")
      : undefined,
  };
}

function isCutOff({ grid, box }: Region, margin: number): boolean {
  const reach = reachOf(margin, grid);
  return AXES.some(
    (axis) => box.low[axis] < Math.max(1, reach[axis]) || box.high[axis] + Math.max(1, reach[axis]) >= grid.size[axis],
  );
}
