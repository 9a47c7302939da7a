import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { type Corpus, type Identified, renamer, type Texts } from "../corpus/documents.ts";
import type { DataOptions } from "../options.ts";
import { findColumns, type Table } from "../table/table.ts";
import { Warnings } from "../warnings.ts";
import { type GoldFile, openGoldFile } from "./gold-file.ts";
import { type Rating, type RatingRules, RatingSurvey } from "./ratings.ts";

/** An expert, or a column of answers made elsewhere. */
export interface Rater {
  readonly name: string;
  readonly columns: readonly string[];
  /** The file that the columns are in. */
  readonly file: string;
  /** Every label that the rater names anywhere in that file, with repeats. */
  readonly names: readonly string[];
  /** Whether any item has several labels. */
  readonly several: boolean;
  /** The rating and the place that it was read from, which is undefined if the gold file lacks the item. */
  rate(document: Identified): { rating: Rating; place: string | undefined };
}

type Rules = Omit<RatingRules, "rename">;

/** The gold and the named experts, from the corpus itself or from the gold file. */
export async function openExperts(
  corpus: Corpus | Texts,
  options: DataOptions,
  rules: Rules,
  warnings: Warnings,
): Promise<{ gold: Rater | undefined; experts: Rater[] }> {
  const file =
    options["gold-file"] === undefined
      ? undefined
      : await openGoldFile(options["gold-file"], options, corpus, warnings);
  const named = Object.entries(options.experts ?? {});
  const gold = corpus.gold ?? (named.length > 0 ? undefined : file?.usualGold());
  const wanted = [...(gold ? [["gold", gold] as const] : []), ...named];
  const source = file ?? ("text" in corpus ? corpus : undefined);
  if (source === undefined) throw new InputError("Name the table that holds the gold with `gold-file`.");
  const raters = await openRaters(source, wanted, { ...rules, rename: renamer(options.map) }, warnings);
  return { gold: raters[0], experts: raters.slice(gold ? 1 : 0) };
}

export async function openRaters(
  source: Corpus | GoldFile,
  wanted: readonly (readonly [name: string, columns: readonly string[]])[],
  rules: RatingRules,
  warnings: Warnings,
): Promise<Rater[]> {
  const { table } = source;
  const surveys = wanted.map(([name, names]) => {
    const positions = findColumns(table, names);
    const columns = positions.map((position) => table.columns[position] ?? "");
    if (new Set(positions).size < positions.length) throw new InputError(`${quoted(name)} names one column twice.`);
    const cellsOf = (cells: readonly string[]): string[] => positions.map((position) => cells[position] ?? "");
    return { name, columns, cellsOf, survey: new RatingSurvey(table.name, columns) };
  });
  if (surveys.length > 0) await surveyRows(table, surveys);
  return surveys.map(({ name, columns, cellsOf, survey }) => {
    const { read, names, several } = survey.finish(rules, warnings);
    function rate(document: Identified): ReturnType<Rater["rate"]> {
      const row = "rowOf" in source ? source.rowOf(document) : document;
      return { rating: row?.cells && read(cellsOf(row.cells)), place: row && `${table.unit} ${row?.number}` };
    }
    return { name, columns, file: table.name, names, several, rate };
  });
}

async function surveyRows(
  table: Table,
  surveys: readonly { cellsOf(cells: readonly string[]): string[]; survey: RatingSurvey }[],
): Promise<void> {
  for await (const { cells, number } of table.rows(new Warnings())) {
    for (const { cellsOf, survey } of surveys) survey.add(cellsOf(cells), table.unit, number);
  }
}
