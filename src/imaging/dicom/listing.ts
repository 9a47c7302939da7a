import { statSync } from "node:fs";
import { basename, dirname, relative } from "node:path";
import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/words.ts";
import { filesIn } from "../files-of.ts";
import type { Triple } from "../grid.ts";
import { bytesAt, type DataSet, numbersAt, textAt } from "./file.ts";
import { framesOf } from "./frames.ts";
import { dicomFileAt, isSlice } from "./series.ts";
import { mm, type Slice, stackOf } from "./stack.ts";
import { isClosed, roisOf, type Structure, segmentsOf } from "./structures.ts";

export interface ListedSeries {
  /** What `series` chooses it by. */
  readonly number: number | null;
  readonly modality: string;
  readonly description: string;
  /** Paths are relative to the folder that was inspected. */
  readonly folder: string;
  readonly slices: number;
  /** In voxels and millimetres. Null where the slices make no even stack, and then a warning says why. */
  readonly size: Triple | null;
  readonly spacing: Triple | null;
}

export interface ListedRegion {
  readonly file: string;
  readonly kind: "RTSTRUCT" | "SEG";
  /** What `roi` and `label` choose it by. */
  readonly name: string;
  readonly label: number;
  /** How many closed contours an RTSTRUCT has of it. */
  readonly contours: number | null;
  /** The series that it names as its own, if the folder has that. */
  readonly drawnOn: Pick<ListedSeries, "number" | "folder"> | null;
}

export interface DicomInspection {
  readonly format: "dicom";
  readonly series: readonly ListedSeries[];
  readonly regions: readonly ListedRegion[];
  readonly warnings: readonly string[];
}

/** Lists the series and regions of a folder, or of one file. It holds one file at a time, so a whole collection fits. */
export function listDicom(path: string): DicomInspection {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (isFolder === undefined) throw new InputError(`There is no such file or folder: ${path}.`);
  const base = isFolder ? path : dirname(path);
  const warnings: string[] = [];
  function orWarn<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push(error.message);
      return undefined;
    }
  }

  const found = new Map<string, { about: About; slices: Slice[] }>();
  const drawn: (Omit<ListedRegion, "drawnOn"> & Structure)[] = [];
  const passedOver = new Map<string, number>();
  function add(file: string): void {
    const { data } = dicomFileAt(file) ?? {};
    if (data === undefined) return;
    const [kind, uid] = [textAt(data, "modality"), textAt(data, "series")];
    if (kind === "RTSTRUCT" || kind === "SEG") {
      drawn.push(
        ...structuresOf(data, kind).map((structure) => ({ ...structure, kind, file: relative(base, file) }) as const),
      );
    } else if (isSlice(data) && bytesAt(data, "pixels") !== undefined) {
      const series = found.get(uid) ?? { about: aboutOf(data, relative(base, dirname(file)) || "."), slices: [] };
      series.slices.push(...framesOf(data, file).map(({ path, grid }) => ({ path, grid })));
      found.set(uid, series);
    } else passedOver.set(kind || "unknown", (passedOver.get(kind || "unknown") ?? 0) + 1);
  }
  for (const file of isFolder ? filesIn(path) : [path]) orWarn(() => add(file));
  if (found.size + drawn.length + passedOver.size + warnings.length === 0)
    throw new InputError(`${basename(path)} holds no DICOM series or region.`);

  const series = [...found.values()].map(({ about, slices }): ListedSeries => {
    const name = `Series ${about.number ?? "(no number)"}${about.folder === "." ? "" : ` in ${about.folder}`}`;
    const { grid, runs } = orWarn(() => stackOf(slices, name)) ?? {};
    if (runs) {
      const spacings = [...new Set(runs.map(({ spacing }) => mm(spacing)))].join(" or ");
      warnings.push(
        `${name} has gaps or a change of spacing. A tumour can be measured where its slices are evenly ${spacings} apart.`,
      );
    }
    const even = runs ? undefined : grid;
    return { ...about, slices: slices.length, size: even?.size ?? null, spacing: even?.spacing ?? null };
  });
  const regions = drawn.map(({ file, kind, name, label, contours, drawnOn }): ListedRegion => {
    const [own] = drawnOn.series.flatMap((uid) => found.get(uid)?.about ?? []);
    return { file, kind, name, label, contours, drawnOn: own ? { number: own.number, folder: own.folder } : null };
  });
  if (passedOver.size > 0) {
    const each = [...passedOver].map(([kind, count]) => counted(count, `${kind} file`));
    warnings.push(`Neither a scan's slices nor its regions, and so not listed: ${each.join(", ")}.`);
  }
  series.sort((a, b) => a.folder.localeCompare(b.folder, "en", { numeric: true }) || (a.number ?? 0) - (b.number ?? 0));
  return { format: "dicom", series, regions, warnings };
}

type About = Pick<ListedSeries, "number" | "modality" | "description" | "folder">;

function aboutOf(data: DataSet, folder: string): About {
  const number = numbersAt(data, "seriesNumber").find(Number.isInteger) ?? null;
  return { number, modality: textAt(data, "modality"), description: textAt(data, "seriesDescription"), folder };
}

function structuresOf(data: DataSet, kind: ListedRegion["kind"]): (Structure & Pick<ListedRegion, "contours">)[] {
  return kind === "SEG"
    ? segmentsOf(data).map((segment) => ({ ...segment, contours: null }))
    : roisOf(data).map((roi) => ({ ...roi, contours: roi.contours.filter(isClosed).length }));
}
