import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { at } from "../../core/at.ts";
import { atKey, InputError } from "../../core/errors.ts";
import type { Entry } from "../../core/item.ts";
import { clipped, counted, fold, listed, quoted } from "../../core/words.ts";
import { citationColumns } from "../../data/corpus/citation-columns.ts";
import { type Corpus, type Document, openCorpus } from "../../data/corpus/documents.ts";
import { openData } from "../../data/corpus/open-data.ts";
import { selectDocuments } from "../../data/corpus/select.ts";
import { readText } from "../../data/files/text-source.ts";
import { anchorData, type DataOptions } from "../../data/options.ts";
import { findColumn } from "../../data/table/table.ts";
import { isMissing } from "../../data/table/values.ts";
import { Warnings } from "../../data/warnings.ts";
import { choiceNamer } from "../../fields/choice.ts";
import { DECISION } from "../../fields/decision.ts";
import { type Draft, digestOfText } from "../../review/judgement.ts";
import { openGoldTables, readGold } from "../../review/read-gold.ts";
import type { Given } from "../../review/standing.ts";
import type { PrepareContext, Prepared } from "../task.ts";
import { citationReader } from "./citation.ts";
import type { ScreenOptions } from "./options.ts";
import type { Input } from "./types.ts";

/** Where a record has no title, so much of its text stands for one. */
const OPENING = 200;

/** Words with no space between them, or with a file's ending, were meant as a file. */
async function readCriteria(stated: string, folder: string): Promise<string> {
  const isFile =
    !stated.includes("\n") &&
    (/^\S+$|\.(txt|md|docx?)$/i.test(stated) || (stated.length < 200 && existsSync(resolve(folder, stated))));
  const criteria = (isFile ? await readText(resolve(folder, stated)) : stated).trim();
  if (/\S\s+\S/.test(criteria)) return criteria;
  throw new InputError("The criteria need a few words at least, on what a paper has to be about.");
}

async function readKnown(stated: ScreenOptions["known"], folder: string): Promise<string[]> {
  if (typeof stated !== "string") return stated;
  const isFile = existsSync(resolve(folder, stated)) || /\.(txt|csv)$/i.test(stated);
  const lines = isFile ? (await readText(resolve(folder, stated))).split("\n") : stated.split(",");
  return lines.flatMap((line) => line.trim() || []);
}

/** A replay has every record of the finished review. */
async function withDuplicates(data: DataOptions, { simulate }: ScreenOptions): Promise<DataOptions> {
  if (data.duplicates !== undefined) return data;
  const { title, doi, pmid } = citationColumns(await openData(data));
  return { ...data, duplicates: simulate === undefined && (title ?? doi ?? pmid) !== undefined ? "drop" : "keep" };
}

const plainKey = (text: string): string =>
  fold(text)
    .replace(/^(https?:\/\/(dx\.)?doi\.org\/|doi: ?|pmid:? ?)/, "")
    .replace(/[^\p{L}\p{N}]/gu, "");

/** The numbers of the records that are kept for the known papers. */
async function findKnown(corpus: Corpus, known: readonly string[], warnings: Warnings): Promise<Set<number>> {
  const [wanted, found] = [new Map(known.map((own) => [plainKey(own), own])), new Set<number>()];
  const [{ title, doi, pmid }, lacking] = [citationColumns(corpus.table), new Set(known)];
  for await (const { id, cells, number, duplicate } of known.length > 0 ? corpus.documents(new Warnings()) : []) {
    for (const key of [id, ...[title, doi, pmid].map((place = -1) => cells[place] ?? "")].map(plainKey)) {
      if (key === "" || !wanted.has(key)) continue;
      found.add(duplicate?.of ?? number);
      lacking.delete(wanted.get(key) ?? "");
    }
  }
  if (lacking.size > 0)
    warnings.add(
      `The records lack ${counted(lacking.size, "paper")} of those known to be included, so the search may have missed others too: ${listed([...lacking].map(quoted))}.`,
    );
  return found;
}

function pastDecision({ table }: Corpus, column: string): (document: Document) => Given[] {
  const [place, named] = [findColumn(table, column), choiceNamer(DECISION.choices)];
  return ({ cells, number }) => {
    const value = named(cells[place] ?? "");
    if (value !== undefined) return [{ by: column, field: DECISION.name, value }];
    throw new InputError(
      `${table.name}, ${table.unit} ${number}: ${quoted(cells[place] ?? "")} under ${quoted(column)} is neither 1 nor 0. A replay needs every record's decision.`,
    );
  };
}

export async function prepare(
  stated: ScreenOptions,
  context: PrepareContext,
): Promise<Prepared<ScreenOptions, Input, Given[]>> {
  const [{ folder, log }, { simulate }, warnings] = [context, stated, new Warnings()];
  const criteria = await atKey(["criteria"], () => readCriteria(stated.criteria, folder));
  const known = await atKey(["known"], () => readKnown(stated.known, folder));
  const data = await withDuplicates(anchorData(stated.data, folder), stated);
  // Of a paper's records, the one that has been screened stays, whatever a later search brings.
  const judged = new Set(log.judgements.map(({ digest }) => digest));
  const isJudged = judged.size > 0 ? (text: string): boolean => judged.has(digestOfText(text)) : undefined;
  const corpus = await openCorpus(data, { answers: simulate === undefined ? [] : [simulate], isJudged });
  const selected = await selectDocuments(corpus, { ...stated, data }, context);
  const reading = { fields: [DECISION], rules: { data }, log, warnings };
  const gold = await readGold(
    data["gold-file"] ? await openGoldTables(corpus, [DECISION], data, reading) : [],
    reading,
  );
  const [citationOf, knownRows] = [citationReader(corpus.table), await findKnown(corpus, known, warnings)];
  const decisionOf = simulate === undefined ? undefined : pastDecision(corpus, simulate);
  const { title = -1 } = citationColumns(corpus.table);
  const [sources, removed] = [new Map<string, number>(), selected.stages.map(() => 0)];
  let drafts: Draft[] = [];

  async function* entries(): AsyncIterable<Entry<Input, Given[]>> {
    for await (const { document, left } of selected.documents(warnings)) {
      const { id, group, text, cells, number } = document;
      const source = corpus.table.facts.files === undefined ? corpus.table.name : at(cells, cells.length - 1);
      sources.set(source, 1 + (sources.get(source) ?? 0));
      if (left) {
        removed[left.stage] = at(removed, left.stage) + 1;
        yield { row: number, id, group, cells, ...left };
        continue;
      }
      gold.take(document);
      const opening = isMissing(cells[title] ?? "") ? clipped(text, OPENING) : at(cells, title);
      const input = {
        text,
        title: opening,
        citation: citationOf(document),
        isKnown: knownRows.has(number) || undefined,
      };
      yield { id, group, cells, input, gold: decisionOf?.(document) };
    }
    drafts = gold.finish();
  }
  return {
    options: {
      ...stated,
      criteria,
      known,
      exclude: selected.exclude,
      data: { ...data, id: corpus.id, text: [...corpus.text] },
    },
    columns: corpus.table.columns,
    stages: selected.stages,
    entries,
    givers: simulate === undefined ? [] : [{ by: simulate }],
    drafts: () => drafts,
    flow: () => ({ sources: [...sources], removed: selected.stages.map((stage, i) => [stage, at(removed, i)]) }),
    notices: () => [...corpus.notices, ...warnings.messages],
  };
}
