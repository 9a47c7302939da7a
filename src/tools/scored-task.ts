import { openTable } from "../data/formats/open-table.ts";
import { entityLayout } from "../data/gold/annotations.ts";
import { looksLikeEntities } from "../data/gold/entity-cells.ts";
import { dataSchema } from "../data/options.ts";
import { sampleRows } from "../data/table/choose-columns.ts";
import type { Dataset } from "../study/schema.ts";

/** The task whose answers `score` has been given, told from the gold. Whatever can't be read is left to the run to report. */
export async function scoredTask(file: string, keys: Readonly<Record<string, unknown>>): Promise<Dataset["task"]> {
  if (keys.types !== undefined) return "extract";
  const { data } = dataSchema.loose().safeParse({ ...keys, file });
  if (data === undefined || keys.labels !== undefined) return "classify";
  try {
    const joined = data["gold-file"];
    const table = await openTable(joined === undefined ? { ...data, hints: data.gold ?? [] } : { file: joined });
    const rows = await sampleRows(table);
    const layout = entityLayout(table, rows, data.gold?.[0]);
    // An empty list could as well be one of labels, and any table can have a start, an end and a type.
    if (layout?.form === "list")
      return rows.some(({ cells }) => looksLikeEntities(cells[layout.list] ?? "")) ? "extract" : "classify";
    return layout?.form === "text" || (layout && joined !== undefined && data.gold === undefined)
      ? "extract"
      : "classify";
  } catch {
    return "classify";
  }
}
