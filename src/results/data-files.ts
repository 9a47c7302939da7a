// The files of the final data, for a statistician and for REDCap.
import { fileNameOf } from "../core/file-name.ts";
import type { Listener } from "../core/listener.ts";
import { replaceFile } from "../core/replace-file.ts";
import { BYTE_ORDER_MARK, csvLine } from "../report/csv.ts";
import type { FinalData } from "../review/final-data.ts";
import type { OwnFiles } from "./own-files.ts";
import type { StoredDataset } from "./stored-run.ts";

/** Gives their paths. `datasets` is how many the run has. */
export function writeDataFiles(
  all: ReadonlyMap<StoredDataset, FinalData>,
  datasets: number,
  files: OwnFiles,
  listener: Listener,
): string[] {
  return [...all].flatMap(([{ task, people, name: dataset }, data]) =>
    (task.dataFiles?.(data.rowsUnder(people)) ?? []).map(({ name, rows, isForPeople, notice }) => {
      const path = `${files.stemFor(fileNameOf(datasets > 1 ? `${name}-${dataset}` : name))}.csv`;
      // R would take the mark for a part of the first column's name.
      replaceFile(path, [isForPeople ? BYTE_ORDER_MARK : "", ...rows.map(csvLine)]);
      if (notice) listener.notice(notice);
      return path;
    }),
  );
}
