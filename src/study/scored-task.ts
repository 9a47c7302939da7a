import { sampleRows } from "../data/choose-columns.ts";
import { looksLikeEntities } from "../data/entity-cells.ts";
import { openTable } from "../data/open-table.ts";
import { dataSchema } from "../data/options.ts";
import { columnKey } from "../data/table.ts";
import type { Dataset } from "./schema.ts";

/** The task whose answers `score` has been given, told from the gold. Whatever can't be read is left to the run to report. */
export async function scoredTask(file: string, keys: Readonly<Record<string, unknown>>): Promise<Dataset["task"]> {
  if (keys.types !== undefined) return "extract";
  const { data } = dataSchema.loose().safeParse({ ...keys, file });
  if (data === undefined || keys.labels !== undefined) return "classify";
  try {
    const names = data.gold ?? ["gold", "entities"];
    const table = await openTable(
      data["gold-file"] === undefined ? { ...data, hints: names } : { file: data["gold-file"] },
    );
    const columns = table.columns.flatMap((column, i) =>
      names.some((name) => columnKey(name) === columnKey(column)) ? [i] : [],
    );
    const rows = await sampleRows(table);
    return rows.some(({ entities, cells }) => entities || columns.some((i) => looksLikeEntities(cells[i] ?? "")))
      ? "extract"
      : "classify";
  } catch {
    return "classify";
  }
}
