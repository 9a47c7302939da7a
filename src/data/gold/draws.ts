// How the items of an expert's sheet were chosen. Each item has a lot between 0 and 1, and a draw takes the lowest.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import { fractionOf } from "../../core/hash.ts";
import { replaceFile } from "../../core/replace-file.ts";
import { openTable } from "../formats/open-table.ts";
import { RECORD_SHEET } from "../options.ts";
import type { Table } from "../table/table.ts";
import { Warnings } from "../warnings.ts";

/** It depends on the id alone, so a sample ignores the order of rows, and holds every smaller sample. */
export const lotOf = (seed: number, id: string): number => fractionOf("sample", seed, id);

const drawSchema = z.object({
  seed: z.number(),
  /** The highest lot that was taken. */
  bound: z.number(),
  /** Where only the model's positives took part, their ids. */
  among: z.array(z.string()).optional(),
});
export type Draw = z.output<typeof drawSchema>;

const sampleSchema = z.object({ offered: z.array(z.string()), draws: z.array(drawSchema) });

/** The ids on a sheet, and the draws that put them there. */
export type RecordedSample = z.output<typeof sampleSchema>;

/** What a draw did with an item. One that is `missed` had a low lot but wasn't offered, so the draw was of other items. */
export type Fate = "outside" | "passed" | "drawn" | "missed";

/** Gives an item's fate in each of the samples' draws. */
export function fatesIn(samples: readonly RecordedSample[]): (id: string) => Fate[] {
  const offered = new Set(samples.flatMap((sample) => sample.offered));
  const draws = samples.flatMap(({ draws }) =>
    draws.map((draw) => ({ ...draw, among: draw.among && new Set(draw.among) })),
  );
  return (id) =>
    draws.map(({ seed, bound, among }) => {
      if (among && !among.has(id)) return "outside";
      if (lotOf(seed, id) > bound) return "passed";
      return offered.has(id) ? "drawn" : "missed";
    });
}

/** The record is packed, since it would show the expert which items the model flagged. */
const packed = (sample: RecordedSample): string => gzipSync(JSON.stringify(sample)).toString("base64");

function unpacked(text: string, place: string): RecordedSample {
  try {
    return sampleSchema.parse(JSON.parse(gunzipSync(Buffer.from(text, "base64")).toString()));
  } catch (error) {
    throw new InputError(
      `${place} records how the expert's items were drawn, and has been changed. Restore it from a copy, or delete it.`,
      { cause: error },
    );
  }
}

/** A run's folder keeps the record too, for labels that come back without their workbook. */
const RECORD_FILE = ".samples";

/** The cells of the one column of a workbook's record. */
export const recordCells = (sample: RecordedSample): string[] => packed(sample).match(/.{1,30000}/g) ?? [];

export function noteInRun(out: string, sample: RecordedSample): void {
  appendFileSync(join(out, RECORD_FILE), `${packed(sample)}\n`);
}

/** A gold file that is no workbook may have its record in a hidden file beside it. */
const besideOf = (file: string): string => join(dirname(file), `.${basename(file)}.sample`);

/** Such a file is written by the app, and not by hand. */
export const hasRecordBeside = (file: string): boolean => existsSync(besideOf(file));

export const noteBeside = (file: string, sample: RecordedSample): void => replaceFile(besideOf(file), [packed(sample)]);

async function recordInWorkbook(file: string, table: Table): Promise<RecordedSample | undefined> {
  if (!table.sheets?.includes(RECORD_SHEET)) return undefined;
  const record = await openTable({ file, sheet: RECORD_SHEET, columns: ["record"] });
  let text = "";
  for await (const { cells } of record.rows(new Warnings())) text += cells[0] ?? "";
  return unpacked(text, `The sheet "${RECORD_SHEET}" of ${table.name}`);
}

/** The samples that a run's folder has on record. */
export function recordsInRun(out: string | undefined): RecordedSample[] {
  const path = out === undefined ? "" : join(out, RECORD_FILE);
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : [];
  return lines.map((line) => unpacked(line, path));
}

/** The sample that these items are most like. They have to be half alike, or else too many on it to be there by chance. */
export function likestSample(samples: readonly RecordedSample[], ids: ReadonlySet<string>): RecordedSample | undefined {
  const rated = samples.map((sample) => {
    const shared = sample.offered.filter((id) => ids.has(id)).length;
    const isSmall = sample.draws.every(({ bound, among }) => among || bound <= 0.5);
    const isPart = isSmall && shared >= Math.max(10, 0.9 * ids.size);
    return { sample, isPart, likeness: shared / (sample.offered.length + ids.size - shared) };
  });
  const fitting = rated.filter(({ likeness, isPart }) => likeness >= 0.5 || isPart);
  return fitting.sort((a, b) => b.likeness - a.likeness)[0]?.sample;
}

/** How a gold file's items were drawn, if the file says so. */
export async function recordOf({ file, table }: { file: string; table: Table }): Promise<RecordedSample | undefined> {
  const beside = besideOf(file);
  return existsSync(beside) ? unpacked(readFileSync(beside, "utf8"), beside) : recordInWorkbook(file, table);
}
