import { basename, dirname } from "node:path";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { type Corpus, type Identified, renamer, type Texts } from "../corpus/documents.ts";
import { type DataOptions, pathsOf, stemOf } from "../options.ts";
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

export interface Experts {
  readonly gold: Rater | undefined;
  readonly experts: readonly Rater[];
  readonly files: readonly GoldFile[];
  /** The keys that name them, with every guess filled in. */
  readonly keys: Pick<DataOptions, "gold" | "experts">;
}

/** The gold and the named experts, from the corpus itself or from gold files. */
export async function openExperts(
  corpus: Corpus | Texts,
  options: DataOptions,
  stated: Rules,
  warnings: Warnings,
): Promise<Experts> {
  const rules = { ...stated, rename: renamer(options.map) };
  const [path, ...more] = pathsOf(options["gold-file"]);
  if (more.length > 0) return expertOfEachFile(corpus, options, rules, warnings);
  const file = path === undefined ? undefined : await openGoldFile(path, options, corpus, warnings);
  const named = Object.entries(options.experts ?? {});
  const gold = corpus.gold ?? (named.length > 0 ? undefined : file?.usualGold());
  const wanted = [...(gold ? [["gold", gold] as const] : []), ...named];
  const source = file ?? ("text" in corpus ? corpus : undefined);
  if (source === undefined) throw new InputError("Name the table that holds the gold with `gold-file`.");
  const raters = await openRaters(source, wanted, rules, warnings);
  const [first] = raters;
  if (first && gold === undefined)
    warnings.add(`Arms are scored against the first expert, ${first.name}. \`gold\` names another reference.`);
  return {
    gold: first,
    experts: raters.slice(gold ? 1 : 0),
    files: file ? [file] : [],
    keys: { gold: gold && first && [...first.columns], ...(options.experts && { experts: options.experts }) },
  };
}

/** Experts may share the items out between them, so an item's gold is that of the first who rated it. */
async function expertOfEachFile(
  corpus: Texts,
  options: DataOptions,
  rules: RatingRules,
  warnings: Warnings,
): Promise<Experts> {
  const paths = pathsOf(options["gold-file"]);
  const named = Object.entries(options.experts ?? {});
  if (named.length > 0 && (named.length !== paths.length || options.gold !== undefined)) {
    throw new InputError(
      `Each of the ${paths.length} gold files is one expert. Name one expert for each, in their order, or only the column with \`gold\`.`,
      ["data", "experts"],
    );
  }
  const experts: Rater[] = [];
  const files: GoldFile[] = [];
  for (const [i, path] of paths.entries()) {
    const [name, columns] = named[i] ?? [expertName(path, paths), options.gold];
    const file = await openGoldFile(path, { ...options, gold: columns, experts: undefined }, corpus, warnings);
    files.push(file);
    experts.push(...(await openRaters(file, [[name, columns ?? file.usualGold()]], rules, warnings)));
  }
  const order = experts.map(({ name }) => name).join(", then ");
  warnings.add(`Each gold file is an expert. An item is scored against the first who rated it: ${order}.`);
  function rate(document: Identified): ReturnType<Rater["rate"]> {
    const all = experts.map((expert) => expert.rate(document));
    return all.find(({ rating }) => rating) ?? all.find(({ place }) => place) ?? at(all, 0);
  }
  const gold: Rater = {
    ...at(experts, 0),
    name: "gold",
    names: experts.flatMap(({ names }) => names),
    several: experts.some(({ several }) => several),
    rate,
  };
  const keys = {
    gold: undefined,
    experts: Object.fromEntries(experts.map(({ name, columns }) => [name, [...columns]])),
  };
  return { gold, experts, files, keys };
}

/** The shortest part of the path that no other has. A bare number would lose its place among a map's keys. */
function expertName(path: string, paths: readonly string[]): string {
  const forms = (file: string): string[] => [
    stemOf({ file }),
    basename(file),
    `${basename(dirname(file))}/${basename(file)}`,
    file,
  ];
  const others = paths.toSpliced(paths.indexOf(path), 1).flatMap(forms);
  const name = forms(path).find((form) => !others.includes(form) && !/^\d+$/.test(form));
  if (name === undefined) throw new InputError(`${path} is named twice as a gold file.`, ["data", "gold-file"]);
  return name;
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
