import { InputError } from "../../core/errors.ts";
import { offsetsOf } from "../../core/units.ts";
import { counted, quoted } from "../../core/words.ts";
import { renamer } from "../../data/corpus/documents.ts";
import { readText } from "../../data/files/text-source.ts";
import { openTable } from "../../data/formats/open-table.ts";
import { cellMentions, entityLayout } from "../../data/gold/annotations.ts";
import type { DataOptions } from "../../data/options.ts";
import { columnsNamed, sampleRows } from "../../data/table/choose-columns.ts";
import { findColumn, type Table } from "../../data/table/table.ts";
import type { Warnings } from "../../data/warnings.ts";
import type { Typing } from "./entity-types.ts";
import type { ScoredTexts } from "./scored-texts.ts";
import { termFinder, termKey } from "./term-finder.ts";
import type { Entity } from "./types.ts";

/**
 * Reads a term list or an annotated file, and gives what finds its terms in a text: the longest first, from left to
 * right, each with its commonest type. The annotated file's copies of the `scored` texts are left out.
 */
export async function openDictionary(
  file: string,
  { typing, map, scored }: { typing: Typing; map: DataOptions["map"]; scored: ScoredTexts },
  warnings: Warnings,
): Promise<(text: string) => Entity[]> {
  const rename = renamer(map);
  const counts = new Map<string, Map<string, number>>();
  for await (const [term, name] of termsOf(file, typing, scored, warnings)) {
    const known = typing.gold([{ type: rename(name), spans: [[0, 1]] }]);
    if (known.length === 0 && rename(name) !== "")
      warnings.add(
        `The dictionary leaves out its terms of the type ${quoted(name)}, which is not asked for.`,
        quoted(term),
      );
    for (const { type } of known) {
      const types = counts.get(termKey(term)) ?? new Map<string, number>();
      counts.set(termKey(term), types.set(type, (types.get(type) ?? 0) + 1));
    }
  }
  if (counts.size === 0)
    throw new InputError(`${file} has no term of the study's types, outside the texts that are scored.`);
  const typeOf = new Map(
    [...counts].map(([key, types]) => [key, [...types].reduce((a, b) => (b[1] > a[1] ? b : a))[0]]),
  );
  return termFinder(typeOf);
}

async function* termsOf(
  file: string,
  { set }: Typing,
  scored: ScoredTexts,
  warnings: Warnings,
): AsyncIterable<[term: string, type: string]> {
  const hints = ["term", "name", "text", "mention", "type", "label"];
  // Lines of terms with commas in them need not make a table.
  const table = await openTable({ file, hints, verbatim: true }).catch(async (error: unknown) => {
    if (!(error instanceof InputError) || !/\.txt$/i.test(file)) throw error;
    return undefined;
  });
  const layout = table && entityLayout(table, await sampleRows(table));
  if (table && layout && layout.form !== "flat")
    return yield* annotatedTerms(table, layout.form === "list" ? layout.list : undefined, scored, warnings);
  const [term, type] = [hints.slice(0, 4), hints.slice(4)].map((keys) => table && columnsNamed(table, keys)[0]);
  const only = set.labels.length === 1 ? set.labels[0]?.name : undefined;
  if (table && term !== undefined && (type ?? only) !== undefined) {
    for await (const { cells } of table.rows(warnings))
      if (cells[term]) yield [cells[term], cells[type ?? -1] ?? only ?? ""];
    return;
  }
  if (table && table.columns.length > 1 && !/\.txt$/i.test(file))
    throw new InputError(`${table.name} needs a header row with the columns "term" and "type".`);
  for (const [i, line] of (await readText(file)).split("\n").entries()) {
    const [term = "", type = only] = line.trim().split(/\s*\t\s*/);
    if (term === "") continue;
    if (type === undefined)
      throw new InputError(
        `${file}, line ${i + 1}: ${quoted(term)} has no type. Put it after a tab, or use a table with the columns "term" and "type".`,
      );
    yield [term, type];
  }
}

/** `list` is the column that holds the entities, in a table that is not annotated text itself. */
async function* annotatedTerms(
  table: Table,
  list: number | undefined,
  scored: ScoredTexts,
  warnings: Warnings,
): AsyncIterable<[string, string]> {
  let shared = 0;
  const column = findColumn(table, "text");
  for await (const row of table.rows(warnings)) {
    const text = row.verbatim?.[column] ?? row.cells[column] ?? "";
    const entities = (list === undefined ? row.entities : cellMentions(table, row, list)) ?? [];
    const { toUtf16 } = offsetsOf(text);
    if (scored.overlaps(text)) shared += 1;
    else {
      for (const {
        type,
        spans: [span, ...rest],
      } of entities) {
        const term = span && rest.length === 0 ? text.slice(toUtf16(span[0]), toUtf16(span[1])).trim() : "";
        if (term !== "") yield [term, type];
      }
    }
  }
  if (shared > 0)
    warnings.add(`The dictionary leaves out ${counted(shared, "text")} of ${table.name} that the study scores.`);
}
