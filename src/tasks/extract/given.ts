import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { listed, quoted } from "../../core/words.ts";
import type { Annotations } from "../../data/gold/annotated-texts.ts";
import { columnAnnotations, openAnnotationFile } from "../../data/gold/annotations.ts";
import { stemOf } from "../../data/options.ts";
import { columnKey, type Table } from "../../data/table/table.ts";
import type { Warnings } from "../../data/warnings.ts";
import { mapped } from "./gold.ts";
import type { ExtractOptions, Given } from "./options.ts";

/** Opens each of `pred`: a column of the table if it has one of that name, or else a file, which may hold several arms. */
export async function openGiven(
  table: Table,
  { pred = [], data, name: dataset }: ExtractOptions,
  folder: string,
  warnings: Warnings,
): Promise<{ source: Given; annotations: Annotations }[]> {
  const isColumn = (name: string): boolean => table.columns.some((column) => columnKey(column) === columnKey(name));
  const exists = (name: string): boolean => isColumn(name) || existsSync(resolve(folder, name));
  const stated = pred.flatMap((entry): Given[] =>
    typeof entry !== "string"
      ? [entry]
      : (exists(entry) ? [entry] : entry.split(",")).map((name) => {
          if (!exists(name))
            throw new InputError(
              `${quoted(name)} is neither a file nor a column of ${table.name}. Its columns: ${listed(table.columns.map(quoted), 30)}.`,
              ["pred"],
            );
          return isColumn(name) ? { name, column: name } : { name: stemOf({ file: name }), file: name };
        }),
  );

  const opened: { source: Given; annotations: Annotations }[] = [];
  function add(source: Given, annotations: Annotations): void {
    const taken = (name: string): boolean => opened.some((other) => other.source.name === name);
    const name = taken(source.name) ? `${source.name}-${opened.length + 1}` : source.name;
    opened.push({ source: { ...source, name }, annotations: mapped(annotations, data) });
  }
  for (const source of stated) {
    if (source.file === undefined) {
      add(source, columnAnnotations(table, source.column ?? source.name));
      continue;
    }
    const file = resolve(folder, source.file);
    const arms = [...(await openAnnotationFile(file, { ...source, dataset }, warnings))].filter(
      ([arm]) => (source.arm ?? arm) === arm,
    );
    if (arms.length === 0)
      throw new InputError(`${source.file} has no rows${source.arm ? ` of the arm ${source.arm}` : ""}.`, ["pred"]);
    for (const [arm, annotations] of arms)
      add({ ...source, file, ...(arm !== "" && source.arm === undefined && { name: arm, arm }) }, annotations);
  }
  return opened;
}
