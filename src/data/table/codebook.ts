// The units of a data set's columns, from the codebook that coldread wrote beside it.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { openTable } from "../formats/open-table.ts";
import { Warnings } from "../warnings.ts";

export async function unitsBeside(dataset: string): Promise<Record<string, string>> {
  const [file, units] = [join(dirname(dataset), "codebook.csv"), new Map<string, string>()];
  if (!basename(dataset).startsWith("dataset") || !existsSync(file)) return {};
  const table = await openTable({ file, "header-row": 1 });
  const places = ["column", "unit", "file"].map((name) => table.columns.indexOf(name));
  for await (const { cells } of table.rows(new Warnings())) {
    const [column, unit, home] = places.map((place) => cells[place]);
    if (column && unit && home === basename(dataset)) units.set(column, unit);
  }
  return Object.fromEntries(units);
}
