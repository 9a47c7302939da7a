import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { type Corpus, type Document, openCorpus, renamer } from "../data/corpus/documents.ts";
import { entityKeys } from "../data/gold/entity-cells.ts";
import { type Rating, type RatingRules, surveyRatings } from "../data/gold/ratings.ts";
import { type DataOptions, pathsOf } from "../data/options.ts";
import { columnsNamed } from "../data/table/choose-columns.ts";
import type { GoldEntity } from "../data/table/table.ts";
import { usualColumns } from "../data/table/usual-columns.ts";
import type { Warnings } from "../data/warnings.ts";
import { labelField } from "../fields/labels.ts";
import { Log } from "../review/log.ts";
import { openGoldTables } from "../review/read-gold.ts";
import { openGold } from "../tasks/extract/prepare.ts";
import { holdsEntities } from "./scored-task.ts";

export interface InspectedCorpus {
  readonly corpus: Corpus;
  /** Where the gold is entities in a column or in another file, and not labels. */
  readonly entitiesOf?: (document: Document) => readonly GoldEntity[] | undefined;
}

/** Opens a corpus with its gold, or with the column that looks like gold. */
export async function openWithGold(data: DataOptions, warnings: Warnings): Promise<InspectedCorpus> {
  const { corpus, doubt } = await openEvenWithoutText(data);
  const isNamed = (corpus.gold ?? data["gold-file"] ?? data.experts) !== undefined;
  const [likely] = isNamed ? [] : columnsNamed(corpus.table, [...usualColumns.gold, ...entityKeys.list]);
  const name = corpus.table.columns[likely ?? -1];
  const gold = name === undefined ? corpus.gold && [...corpus.gold] : [name];
  const hasGold = gold !== undefined || pathsOf(data["gold-file"]).length > 0;
  const isEntities = hasGold && (await holdsEntities({ ...data, gold }, corpus.table));
  const isGuessed = name !== undefined && (isEntities || columnsNamed(corpus.table, usualColumns.gold).length > 0);
  const guess = `"${name}" looks like gold, so its ${isEntities ? "entities" : "labels"} are counted. A run scores against it only with \`gold\`.`;
  if (doubt !== undefined && !isEntities) warnings.add(doubt);
  if (isGuessed) warnings.add(guess);
  if (!isEntities) return { corpus: isGuessed ? { ...corpus, gold } : corpus };

  const exact = await openCorpus({ ...data, gold }, { entities: true });
  const annotations = await openGold(exact, data, warnings);
  return { corpus: exact, entitiesOf: (document) => annotations?.of(document, warnings) };
}

/** A table with no clear text can still be shown, which is how one finds the column to name. */
async function openEvenWithoutText(data: DataOptions): Promise<{ corpus: Corpus; doubt?: string }> {
  try {
    return { corpus: await openCorpus(data) };
  } catch (error) {
    if (!(error instanceof InputError) || error.key?.at(-1) !== "text" || data.text) throw error;
    return { corpus: await openCorpus(data, { text: false }), doubt: error.message };
  }
}

/** The labels of the first expert, as they are written. */
export async function firstRater(
  corpus: Corpus,
  data: DataOptions,
  rules: Omit<RatingRules, "rename">,
  warnings: Warnings,
) {
  const [gold] = await openGoldTables(corpus, [labelField([])], data, { log: new Log(), warnings });
  if (gold === undefined || gold.columns.length === 0) return undefined;
  const [{ table }, { places }] = [gold, at(gold.columns, 0)];
  const { read } = await surveyRatings(table, places, { ...rules, rename: renamer(data.map) }, warnings);
  function rate(document: Document): { rating?: Rating; place?: string } {
    const [row] = gold && "itemOf" in gold ? (gold.itemOf(document)?.rows.values() ?? []) : [document];
    return row ? { rating: read(row.cells), place: `${table.unit} ${row.number}` } : {};
  }
  return { file: table.name, columns: places.map((place) => table.columns[place] ?? ""), rate };
}
