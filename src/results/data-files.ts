// The files for other programs: R, REDCap, Word or a reference manager.

import type { DataFile } from "../core/evaluation.ts";
import { fileNameOf } from "../core/file-name.ts";
import type { Listener } from "../core/listener.ts";
import { replaceFile } from "../core/replace-file.ts";
import { BYTE_ORDER_MARK, csvLine } from "../report/csv.ts";
import type { Report } from "../report/lay-out.ts";
import type { OwnFiles } from "./own-files.ts";

/** Gives its path. */
export function writeDataFile(file: DataFile, files: OwnFiles, listener: Listener): string {
  const path = `${files.stemFor(fileNameOf(file.name))}.${"rows" in file ? "csv" : file.ending}`;
  // R would take the mark for a part of the first column's name.
  replaceFile(path, "rows" in file ? [file.isForPeople ? BYTE_ORDER_MARK : "", ...file.rows.map(csvLine)] : file.parts);
  if (file.notice) listener.notice(file.notice);
  return path;
}

export async function dataFilesOf(report: Report): Promise<DataFile[]> {
  const tables = await (await import("../report/word-tables.ts")).wordTables(report);
  const ofTasks = report.parts.flatMap(({ name, evaluation: { files = [] } }) =>
    files.map((file) => (report.parts.length > 1 ? { ...file, name: `${file.name}-${name}` } : file)),
  );
  return [...ofTasks, ...(tables ? [{ name: "tables", ending: "docx", parts: [tables] } as const] : [])];
}
