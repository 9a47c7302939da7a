// The files that a task makes for other programs: R, REDCap or a reference manager.
import { fileNameOf } from "../core/file-name.ts";
import type { Listener } from "../core/listener.ts";
import { replaceFile } from "../core/replace-file.ts";
import { BYTE_ORDER_MARK, csvLine } from "../report/csv.ts";
import type { ReportPart } from "../report/lay-out.ts";
import type { OwnFiles } from "./own-files.ts";

/** Gives their paths. */
export function writeDataFiles(parts: readonly ReportPart[], files: OwnFiles, listener: Listener): string[] {
  return parts.flatMap(({ name: dataset, evaluation }) =>
    (evaluation.files ?? []).map((file) => {
      const stem = files.stemFor(fileNameOf(parts.length > 1 ? `${file.name}-${dataset}` : file.name));
      const path = `${stem}.${"ris" in file ? "ris" : "csv"}`;
      // R would take the mark for a part of the first column's name.
      replaceFile(
        path,
        "ris" in file ? file.ris : [file.isForPeople ? BYTE_ORDER_MARK : "", ...file.rows.map(csvLine)],
      );
      if (file.notice) listener.notice(file.notice);
      return path;
    }),
  );
}
