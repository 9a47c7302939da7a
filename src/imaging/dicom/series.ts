import { basename } from "node:path";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { counted, listed } from "../../core/words.ts";
import { filesIn } from "../files-of.ts";
import { readBytes } from "../formats/raw.ts";
import type { Volume } from "../grid.ts";
import { bytesAt, type DataSet, parseDicom, textAt } from "./file.ts";
import { framesOf } from "./frames.ts";
import { isDicom } from "./holds-dicom.ts";
import { valuesOf } from "./pixels.ts";
import { stackOf } from "./stack.ts";
import { evened, type UnevenStack } from "./uneven.ts";

/** A scan, with what its contours can be checked against if it came as DICOM. */
export interface Scan extends Volume {
  readonly frameOfReference?: string;
  readonly series?: string;
  /** The UIDs of its files. */
  readonly instances?: ReadonlySet<string>;
  /** Where the slices are not evenly spaced: those that were read, which `voxels` only approximates. */
  readonly uneven?: UnevenStack;
}

export interface DicomFile {
  readonly path: string;
  readonly data: DataSet;
}

/** Undefined for what else a folder of DICOM may hold. */
export function dicomFileAt(path: string): DicomFile | undefined {
  if (/(^|[/\\])DICOMDIR$|\.(gz|nii|nrrd|mha|raw|zip)$/i.test(path)) return undefined;
  const bytes = readBytes(path);
  // A failed copy leaves an empty file, or one that ends within its preamble of zeros.
  const stub = bytes.length <= 132 && !/\.[a-z]\w*$/i.test(path) && /\d/.test(basename(path));
  return isDicom(bytes) || stub || /\.(dcm|ima)$/i.test(path) ? { path, data: parseDicom(bytes, path) } : undefined;
}

export const dicomFilesIn = (folder: string): DicomFile[] => filesIn(folder).flatMap((path) => dicomFileAt(path) ?? []);

/** Whether a file is of a kind that scans are made of. */
export function isSlice(data: DataSet): boolean {
  const modality = textAt(data, "modality");
  // Converters call a volume's slices "other", and scanners their screen shots, which have no position.
  return !(
    /^(RT.*|SEG|SR|REG|PR|KO|DOC)$/.test(modality) ||
    (/^(OT|SC)$/.test(modality) && textAt(data, "position") === "") ||
    /LOCALIZER|SCREEN SAVE/.test(textAt(data, "imageType"))
  );
}

/** Reads the one series of slices among these files, or the one with the number `wanted`. */
export async function readSeries(files: readonly DicomFile[], name: string, wanted: number | undefined): Promise<Scan> {
  const all = new Map<string, DicomFile[]>();
  for (const file of files.filter(({ data }) => isSlice(data))) {
    const uid = textAt(file.data, "series");
    all.set(uid, [...(all.get(uid) ?? []), file]);
  }
  for (const [uid, series] of all) {
    const bare = series.filter(({ data }) => bytesAt(data, "pixels") === undefined);
    // A whole series with no pixels, such as raw data, is not a scan. A file with no series was cut before that.
    if (bare.length === series.length && uid !== "" && all.size > 1) all.delete(uid);
    else if (bare[0])
      throw new InputError(
        `${basename(bare[0].path)} has no pixels. It is cut short or damaged; copy or export it again.`,
      );
  }
  if (all.size === 0)
    throw new InputError(`${name} holds no DICOM slices. Give a series' folder, or a NIfTI, NRRD or MetaImage file.`);
  const numberOf = (series: readonly DicomFile[]): string => textAt(at(series, 0).data, "seriesNumber");
  const [chosen, ...others] = [...all.values()].filter(
    (series) => wanted === undefined || Number(numberOf(series) || Number.NaN) === wanted,
  );
  if (chosen === undefined || others.length > 0) {
    const each = [...all.values()].map(
      (series) =>
        `number ${numberOf(series) || "(none)"} (${textAt(at(series, 0).data, "modality")}, ${counted(series.length, "file")})`,
    );
    throw new InputError(
      `${name} holds ${counted(all.size, "series", "series")}: ${listed(each)}. Choose one by its number with \`series\`, or put it in a folder of its own.`,
    );
  }
  const slices = chosen.flatMap(({ data, path }) => framesOf(data, path));
  const { frames, grid, runs } = stackOf(slices, name);
  const { data } = at(chosen, 0);
  const voxels = await valuesOf(frames, grid);
  const identity = {
    frameOfReference: textAt(data, "frameOfReference"),
    series: textAt(data, "series"),
    instances: new Set(chosen.map((file) => textAt(file.data, "instance"))),
  };
  if (runs === undefined) return { grid, voxels, ...identity };
  const uneven = { name, slices: frames.map(({ path, grid }) => ({ path, grid })), runs, voxels };
  const finest = runs.reduce((best, run) => (run.spacing < best.spacing ? run : best));
  return { ...evened(uneven, finest), ...identity, uneven };
}
