import { dirname, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { fold, listed, quoted } from "../core/words.ts";
import { openTable } from "../data/formats/open-table.ts";
import { columnsNamed } from "../data/table/choose-columns.ts";
import { columnKey, findColumn } from "../data/table/table.ts";
import { isMissing } from "../data/table/values.ts";
import type { Warnings } from "../data/warnings.ts";
import type { ScanFiles } from "../imaging/measure-scan.ts";
import type { CohortOptions } from "./options.ts";

export interface ScanRow {
  readonly id: string;
  readonly timepoint: string;
  /** Or what is wrong with the row. */
  readonly files: ScanFiles | string;
  /** The patient's planning scan, for any other scan of theirs. */
  readonly planning?: ScanRow | undefined;
}

const COLUMNS = {
  id: "id, patient id, patient, case id, case, subject id, subject",
  timepoint: "time point, time-point, time, visit, phase",
  image: "image, scan, ct, image path, image file",
  mask: "mask, contour, segmentation, rtstruct, seg, mask path, mask file",
  roi: "roi, roi name, structure",
  label: "label",
  series: "series, series number",
};

function timepointOf(cell: string): string {
  const key = fold(cell).replace(/[\s_-]*(rt|ct|tx|treatment|therapy)\b/g, "");
  return /^(pre|planning|plan|baseline)$/.test(key) ? "pre" : key === "mid" ? "mid" : cell;
}

/** Reads a table of scans. Its paths are relative to it. */
export async function readScanTable(options: CohortOptions, folder: string, warnings: Warnings): Promise<ScanRow[]> {
  const file = options.cohort === "-" ? "-" : resolve(folder, options.cohort);
  const base = file === "-" ? folder : dirname(file);
  const table = await openTable({ ...options, file, hints: ["id", "image", "mask", "roi", "time point"] });
  const columnOf = (role: keyof typeof COLUMNS): number | undefined =>
    role === "id" && options.id !== undefined
      ? findColumn(table, options.id)
      : columnsNamed(table, COLUMNS[role].split(",").map(columnKey))[0];
  const roles = ["id", "timepoint", "image", "mask", "roi", "label", "series"] as const;
  const columns = new Map(roles.map((role) => [role, columnOf(role)]));
  const missing = (["id", "image", "mask"] as const).filter((role) => columns.get(role) === undefined);
  if (missing.length > 0)
    throw new InputError(
      `${table.name} has no column ${missing.map(quoted).join(" or ")}. Its columns: ${listed(table.columns.map(quoted), 30)}.`,
    );
  for (const notice of table.notices) warnings.add(notice);
  const unread = table.columns.filter((_, i) => ![...columns.values()].includes(i));
  if (unread.length > 0) warnings.add(`These columns of ${table.name} are not used: ${listed(unread.map(quoted))}.`);

  const rows = new Map<string, ScanRow & { number: number }>();
  for await (const { cells, number, isHidden } of table.rows(warnings)) {
    if (isHidden) {
      warnings.add(
        `${table.name} has hidden rows, whose scans are left out. Unhide them to measure them.`,
        `row ${number}`,
      );
      continue;
    }
    const cell = (role: (typeof roles)[number]): string | undefined =>
      [cells[columns.get(role) ?? -1] ?? ""].find((text) => !isMissing(text));
    const [id, time] = [cell("id"), columns.get("timepoint") === undefined ? "pre" : cell("timepoint")];
    const place = `${table.name}, ${table.unit} ${number}`;
    if (id === undefined || time === undefined)
      throw new InputError(`${place} has no ${id === undefined ? "id" : "time point"}.`);
    const timepoint = timepointOf(time);
    const key = JSON.stringify([id, fold(timepoint)]);
    const earlier = rows.get(key);
    if (earlier)
      throw new InputError(
        `${place} repeats ${quoted(id)} from ${table.unit} ${earlier.number}. Give a patient's scans different values under "time point".`,
      );

    // A table that was made on Windows has its separators.
    const path = (text: string | undefined): string | undefined => text && resolve(base, text.replaceAll("\\", "/"));
    const image = path(cell("image"));
    const [label, series] = [cell("label"), cell("series")].map((text) =>
      text === undefined ? undefined : Number(text.replace(",", ".")),
    );
    const own = cell("roi") !== undefined || label !== undefined;
    const files =
      image === undefined
        ? "The row names no image."
        : [label, series].some((value) => value !== undefined && !Number.isInteger(value))
          ? "The row's label and series have to be whole numbers."
          : {
              image,
              mask: path(cell("mask")),
              series: series ?? options.series,
              roi: own ? cell("roi") : options.roi,
              label: own ? label : options.label,
            };
    rows.set(key, { id, timepoint, files, number });
  }

  if (rows.size === 0) throw new InputError(`${table.name} has no rows of data.`);

  const planning = new Map<string, ScanRow>();
  for (const row of rows.values()) {
    const drawn = typeof row.files !== "string" && row.files.mask !== undefined;
    if (row.timepoint === "pre" || (drawn && row.timepoint !== "mid" && !planning.has(row.id)))
      planning.set(row.id, row);
  }
  return [...rows.values()].map((row) => ({
    ...row,
    planning: planning.get(row.id) === row ? undefined : planning.get(row.id),
  }));
}
