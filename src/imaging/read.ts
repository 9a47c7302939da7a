// Headers are read here, since they are short, and a library would hide a cut file and copy each volume.
import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { chooseRoi, type RoiChoice } from "./choose-roi.ts";
import { parseDicom, textAt } from "./dicom/file.ts";
import { isDicom } from "./dicom/holds-dicom.ts";
import { readRtstruct } from "./dicom/rtstruct.ts";
import { readSeg } from "./dicom/seg.ts";
import { type DicomFile, dicomFilesIn, readSeries, type Scan } from "./dicom/series.ts";
import { checkClear, checkNotConverted, evened, runAround } from "./dicom/uneven.ts";
import { isMetaImage, readMetaImage } from "./formats/meta-image.ts";
import { isNifti, readNifti } from "./formats/nifti.ts";
import { isNrrd, type NrrdImage, readNrrd } from "./formats/nrrd.ts";
import { notOneVolume, readBytes } from "./formats/raw.ts";
import { misfit, type Region, type Volume } from "./grid.ts";
import { labelRegion } from "./label-region.ts";
import { placed } from "./place.ts";

/** Grids that differ by less than this, in voxels, are the same but for rounding. */
const SAME_GRID = 1e-3;

/** The format is told from the content. */
function open(stated: string): NrrdImage | DicomFile[] {
  if (existsSync(stated) && statSync(stated).isDirectory()) return dicomFilesIn(stated);
  const path = [stated.replace(/\.img(\.gz)?$/i, ".hdr")].find(existsSync) ?? stated;
  const bytes = readBytes(path);
  const one = (volume: Volume): NrrdImage => ({ layers: 1, layer: () => volume, segments: [] });
  if (isDicom(bytes)) return [{ path, data: parseDicom(bytes, path) }];
  if (isNrrd(bytes)) return readNrrd(bytes, path);
  if (isNifti(bytes)) return one(readNifti(bytes, path));
  if (isMetaImage(bytes)) return one(readMetaImage(bytes, path));
  throw new InputError(
    `${basename(path)} ${bytes.length === 0 ? "is empty" : "is not NIfTI, NRRD, MetaImage or DICOM, or is damaged"}.`,
  );
}

export async function readScan(path: string, series?: number): Promise<Scan> {
  const opened = open(path);
  if (Array.isArray(opened)) return readSeries(opened, basename(resolve(path)), series);
  if (opened.layers > 1) throw notOneVolume(path, "has several layers");
  return opened.layer(0);
}

/** Reads a tumour, and puts it on the scan's grid. */
export function readTumour(path: string, choice: RoiChoice, scan: Scan, notices: string[]): Region {
  const name = basename(resolve(path));
  const opened = open(path);
  if (Array.isArray(opened)) {
    const contours = opened.filter(({ data }) => ["RTSTRUCT", "SEG"].includes(textAt(data, "modality")));
    const [only, ...more] = contours;
    if (only === undefined || more.length > 0)
      throw new InputError(
        only
          ? `${name} holds ${contours.length} RTSTRUCT or SEG files. Name one.`
          : `${name} is neither an RTSTRUCT nor a SEG. Are the image and the mask swapped?`,
      );
    if (textAt(only.data, "modality") === "RTSTRUCT") return readRtstruct(only.data, name, choice, scan, notices);
    const segment = readSeg(only.data, only.path, name, choice, scan, notices);
    if (segment.grid.spacing.some((length, axis) => Math.abs(length / (scan.grid.spacing[axis] ?? 0) - 1) > 0.01))
      notices.push(MOVED);
    return placed(segment, scan.grid, name);
  }
  if (opened.segments.length === 0 && choice.roi !== undefined)
    throw new InputError(
      `${name} is a label image, whose regions have no names. Leave out \`roi\`, and choose a number with \`label\`.`,
    );
  const { layer, label } =
    opened.segments.length > 0 ? chooseRoi(opened.segments, choice, name, notices) : { layer: 0, label: choice.label };
  const region = labelRegion(opened.layer(layer), label, name, notices);
  if (scan.uneven) checkNotConverted(scan.uneven, scan.grid, region, name);
  if (misfit(region.grid, scan.grid) < SAME_GRID) return region;
  notices.push(MOVED);
  return placed(region, scan.grid, name);
}

/**
 * A scan with its tumour, which `place` puts on a scan's grid. Where the slices are unevenly spaced the tumour is found
 * first, and the scan then given the spacing that it has there.
 */
export function withTumour(
  read: Scan,
  place: (scan: Scan, notices: string[]) => Region,
  margin: number,
  notices: string[],
): { scan: Scan; tumour: Region } {
  const { uneven } = read;
  if (uneven === undefined) return { scan: read, tumour: place(read, notices) };
  const run = runAround(uneven, place(read, []));
  const scan = { ...read, ...evened(uneven, run) };
  const tumour = place(scan, notices);
  notices.push(checkClear(uneven, run, tumour, margin));
  return { scan, tumour };
}

const MOVED =
  "The mask is on another grid, and was moved onto the image's by its physical position (nearest neighbour).";
