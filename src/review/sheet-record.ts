// What a workbook for an expert records of itself, on its last sheet.
import { gunzipSync, gzipSync } from "node:zlib";
import { InputError } from "../core/errors.ts";
import { openTable } from "../data/formats/open-table.ts";
import { RECORD_SHEET } from "../data/options.ts";
import type { Table } from "../data/table/table.ts";
import { Warnings } from "../data/warnings.ts";
import type { Value } from "../fields/field.ts";
import type { RecordedSample, Wording } from "./judgement.ts";

export interface SheetRecord extends RecordedSample {
  readonly wording?: Wording | undefined;
  /** For a sheet that goes on from another: whose that was, and its file. */
  readonly extends?: { readonly by: string; readonly file: string } | undefined;
  /** For a sheet of conflicts or of values to check, the time of the last judgement that it shows. */
  readonly seen?: string | undefined;
  /** For the latter: what it shows under each of the offered ids, which may repeat. */
  readonly checks?: {
    readonly via: "checking" | "audit";
    readonly values: readonly { readonly field: string; readonly value: Value | undefined }[];
  };
}

export const CHECK_COLUMNS = {
  field: "field",
  value: "value",
  evidence: "evidence",
  note: "note",
  answer: "your answer",
};
export const CONFIRM = "ok";

/** The cells of its one column. It is packed, since it would show the expert which items the model flagged. */
export const recordCells = (record: SheetRecord): string[] =>
  gzipSync(JSON.stringify(record))
    .toString("base64")
    .match(/.{1,30000}/g) ?? [];

/** The packing has a checksum, so an edit can't go unseen. */
export function unpackRecord(text: string, place: string): SheetRecord {
  try {
    return JSON.parse(gunzipSync(Buffer.from(text, "base64")).toString());
  } catch (error) {
    throw new InputError(
      `${place} records how the expert's items were drawn, and has been changed. Restore it from a copy, or delete it.`,
      { cause: error },
    );
  }
}

export async function recordIn(file: string, table: Table): Promise<SheetRecord | undefined> {
  if (!table.sheets?.includes(RECORD_SHEET)) return undefined;
  const record = await openTable({ file, sheet: RECORD_SHEET, columns: ["record"] });
  let text = "";
  for await (const { cells } of record.rows(new Warnings())) text += cells[0] ?? "";
  return unpackRecord(text, `The sheet "${RECORD_SHEET}" of ${table.name}`);
}
