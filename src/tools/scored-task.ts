import { openData } from "../data/corpus/open-data.ts";
import { openTable } from "../data/formats/open-table.ts";
import { entityLayout } from "../data/gold/annotations.ts";
import { looksLikeEntities } from "../data/gold/entity-cells.ts";
import { type DataOptions, dataSchema, pathsOf } from "../data/options.ts";
import { sampleRows } from "../data/table/choose-columns.ts";
import { findColumns, type Table } from "../data/table/table.ts";
import type { Dataset } from "../study/schema.ts";

/** The task whose answers `score` has been given, told from the gold. Whatever can't be read is left to the run to report. */
export async function scoredTask(
  file: string | readonly string[],
  keys: Readonly<Record<string, unknown>>,
): Promise<Dataset["task"]> {
  if (keys.types !== undefined) return "extract";
  const { data } = dataSchema.loose().safeParse({ ...keys, file });
  if (data === undefined || keys.labels !== undefined) return "classify";
  const isExtraction = await holdsEntities(data).catch(() => false);
  return isExtraction ? "extract" : "classify";
}

/** Whether the gold is entities. `opened` is the data's table, if it is at hand. */
export async function holdsEntities(data: DataOptions, opened?: Table): Promise<boolean> {
  const [joined] = pathsOf(data["gold-file"]);
  const table =
    joined === undefined
      ? (opened ?? (await openData({ ...data, hints: data.gold ?? [] })))
      : await openTable({ file: joined, hints: data.gold ?? [] });
  const rows = await sampleRows(table);
  const [column] = findColumns(table, data.gold ?? []);
  const layout = entityLayout(table, rows, table.columns[column ?? -1]);
  // An empty list could as well be one of labels, and any table can have a start, an end and a type.
  if (layout?.form === "list") return rows.some(({ cells }) => looksLikeEntities(cells[layout.list] ?? ""));
  return layout?.form === "text" || (layout !== undefined && joined !== undefined && data.gold === undefined);
}
