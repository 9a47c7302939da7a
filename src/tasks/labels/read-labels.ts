import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parse } from "yaml";
import { InputError, messageOf } from "../../core/errors.ts";
import { packageFile } from "../../core/package.ts";
import { quoted, suggestion } from "../../core/words.ts";
import { readText } from "../../data/files/text-source.ts";
import { openTable } from "../../data/formats/open-table.ts";
import { parseList } from "../../data/gold/split-labels.ts";
import { Warnings } from "../../data/warnings.ts";
import type { LabelSet } from "./label-set.ts";
import { labelKey, parseLabels } from "./parse-labels.ts";

const builtIn: ReadonlyMap<string, string> = new Map([
  ["hallmarks-of-cancer", "labels/hallmarks-of-cancer.yaml"],
  ["immunotherapy-hallmarks", "labels/immunotherapy-hallmarks.json"],
]);

/** Reads a built-in set, a file, a comma list of at least `fewest` names, or the labels themselves. */
export async function readLabels(
  value: unknown,
  folder: string,
  warnings = new Warnings(),
  fewest = 2,
): Promise<LabelSet> {
  if (typeof value !== "string") return parseLabels(value);
  const shipped = builtIn.get(value);
  const path = shipped === undefined ? resolve(folder, value) : packageFile(shipped);
  if ((existsSync(path) && statSync(path).isFile()) || /^[^,]*\.(ya?ml|json|[ct]sv|txt|xlsx)$/i.test(value)) {
    const content = await contentOf(path, warnings);
    try {
      return parseLabels(content);
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`${basename(path)}: ${error.message}`, { cause: error })
        : error;
    }
  }
  const names = parseList(value) ?? value.split(value.includes(";") ? ";" : ",").filter((name) => name.trim() !== "");
  if (names.length < fewest) {
    const sets = [...builtIn.keys()];
    throw new InputError(
      `The labels ${quoted(value)} are not a file, a comma list or a built-in set (${sets.join(", ")}).${suggestion(value, sets)}`,
    );
  }
  return parseLabels(names);
}

async function contentOf(path: string, warnings: Warnings): Promise<unknown> {
  if (/\.([ct]sv|xlsx)$/i.test(path)) return rowsOf(path, warnings);
  const text = await readText(path);
  if (!/\.(ya?ml|json)$/i.test(path)) return text.split("\n").filter((line) => line.trim() !== "");
  try {
    // The failsafe schema keeps names such as 007 and "no" as they are written.
    return /\.json$/i.test(path)
      ? JSON.parse(text)
      : parse(text, { schema: "failsafe", customTags: ["null"], logLevel: "error" });
  } catch (error) {
    throw new InputError(`${basename(path)} can't be parsed: ${messageOf(error).split("\n")[0]}`, { cause: error });
  }
}

async function rowsOf(path: string, warnings: Warnings, columns?: string[]): Promise<unknown[]> {
  const table = await openTable({
    file: path,
    columns,
    hints: ["name", "type", "description", "aliases", "examples", "tier", "parent", "parents"],
  });
  const named = table.columns.some((column) => labelKey(column) === "name");
  const keys = table.columns.map((column) =>
    !named && /^(entity[ _]?)?types?$/i.test(column) ? "name" : labelKey(column),
  );
  if (table.columns.length === 1 && keys[0] === undefined) {
    warnings.add(`${table.name}: the first row is read as a label too. If it is a header, rename it "name".`);
    return rowsOf(path, warnings, ["name"]);
  }
  if (!keys.includes("name")) {
    throw new InputError(
      `${table.name} needs a header row with a column "name". It may also have description, aliases, examples, tier and parents.`,
    );
  }
  const entries: unknown[] = [];
  for await (const { cells, number } of table.rows(warnings)) {
    if (cells[keys.indexOf("name")] === "")
      throw new InputError(`${table.name}, row ${number}: the label has no name.`);
    entries.push(Object.fromEntries(keys.flatMap((key, i) => (key === undefined ? [] : [[key, cells[i]]]))));
  }
  return entries;
}
