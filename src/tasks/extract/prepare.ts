import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { atKey, InputError } from "../../core/errors.ts";
import type { Entry } from "../../core/item.ts";
import { quoted } from "../../core/words.ts";
import { type Corpus, openCorpus } from "../../data/corpus/documents.ts";
import { selectDocuments } from "../../data/corpus/select.ts";
import { readText } from "../../data/files/text-source.ts";
import type { Annotations } from "../../data/gold/annotated-texts.ts";
import { columnAnnotations, ownAnnotations } from "../../data/gold/annotations.ts";
import { entityKeys } from "../../data/gold/entity-cells.ts";
import { anchorData, type DataOptions, pathsOf } from "../../data/options.ts";
import { columnsNamed, sampleRows } from "../../data/table/choose-columns.ts";
import { Warnings } from "../../data/warnings.ts";
import { writtenLabels } from "../labels/parse-labels.ts";
import { readLabels } from "../labels/read-labels.ts";
import type { PrepareContext, Prepared } from "../task.ts";
import { openDictionary } from "./dictionary.ts";
import { openGiven } from "./given.ts";
import { mapped, openGoldFile, reportUnused, surveyGold } from "./gold.ts";
import type { ExtractOptions } from "./options.ts";
import { ScoredTexts } from "./scored-texts.ts";
import type { Gold, Input } from "./types.ts";

export async function prepare(
  stated: ExtractOptions,
  { folder, seed }: PrepareContext,
): Promise<Prepared<ExtractOptions, Input, Gold>> {
  const data = anchorData(stated.data, folder);
  checkGoldKeys(data);
  const warnings = new Warnings();
  const guidelines = await atKey(["guidelines"], () => readGuidelines(stated.guidelines, folder));
  const types =
    stated.types === undefined
      ? undefined
      : await atKey(["types"], () => readLabels(stated.types, folder, warnings, 1));
  const corpus = await openCorpus(data, { entities: true });
  const source = await openGold(corpus, data, warnings);
  if ((source || stated.pred) && data.text === undefined && corpus.text.length > 1) {
    throw new InputError(
      `Which text do the entities' offsets point into? Name it with \`text\`: one of ${corpus.text.map(quoted).join(" and ")}, or all for those joined by a blank line.`,
      ["data", "text"],
    );
  }
  const gold = await surveyGold(source, corpus.documents(new Warnings()), types, warnings);
  const { typing } = gold;
  const given = await openGiven(corpus.table, stated, folder, warnings);
  const selected = await selectDocuments(corpus, { ...stated, data }, { seed, folder });

  const dictionary = stated.dictionary === undefined ? undefined : resolve(folder, stated.dictionary);
  const scored = new ScoredTexts();
  if (dictionary !== undefined)
    for await (const { document, left } of selected.documents(new Warnings())) if (!left) scored.add(document.text);
  const findTerms =
    dictionary === undefined
      ? undefined
      : await atKey(["dictionary"], () => openDictionary(dictionary, { typing, map: data.map, scored }, warnings));

  async function* entries(): AsyncIterable<Entry<Input, Gold>> {
    for await (const { document, left } of selected.documents(warnings)) {
      const { id, group, text, cells, source } = document;
      const found = given.map(({ annotations }) => annotations.of(document, warnings));
      if (left) yield { row: document.number, id, group, cells, ...left };
      else {
        const said =
          given.length > 0 ? found.map((entities) => (entities ? typing.predicted(entities) : null)) : undefined;
        yield {
          id,
          group,
          cells,
          source,
          input: { text, given: said, terms: findTerms?.(text) },
          gold: gold.of(document),
        };
      }
    }
    for (const { annotations } of given) reportUnused(annotations, warnings);
  }
  const options: ExtractOptions = {
    ...stated,
    data: { ...data, id: corpus.id, text: [...corpus.text], gold: corpus.gold && [...corpus.gold] },
    exclude: selected.exclude,
    types: writtenLabels(typing.set),
    guidelines,
    dictionary,
    pred: stated.pred && given.map(({ source }) => source),
  };
  return {
    options,
    columns: corpus.table.columns,
    stages: selected.stages,
    entries,
    notices: () => [...corpus.notices, ...warnings.messages],
  };
}

export function checkGoldKeys({ experts, gold = [], "gold-file": files }: DataOptions): void {
  if (experts !== undefined || gold.length > 1 || pathsOf(files).length > 1)
    throw new InputError(
      "Entities have one gold. To compare a second expert with it, give theirs to score as `pred`.",
      ["data", experts ? "experts" : gold.length > 1 ? "gold" : "gold-file"],
    );
}

export async function openGold(
  { table, gold }: Corpus,
  data: DataOptions,
  warnings: Warnings,
): Promise<Annotations | undefined> {
  const [file] = pathsOf(data["gold-file"]);
  if (file !== undefined) return openGoldFile(file, data, warnings);
  if (gold?.[0] !== undefined) return mapped(columnAnnotations(table, gold[0]), data);
  if ((await sampleRows(table)).some(({ entities }) => entities)) return ownAnnotations(table);
  const [likely] = columnsNamed(table, entityKeys.list);
  if (likely !== undefined)
    warnings.add(`To score against the column ${quoted(table.columns[likely] ?? "")}, name it with \`gold\`.`);
  return undefined;
}

async function readGuidelines(textOrFile: string | undefined, folder: string): Promise<string | undefined> {
  if (textOrFile === undefined) return undefined;
  const path = resolve(folder, textOrFile);
  const isFile =
    /^[\w./\\-]+$|^[^\n]*\w\.(txt|md|pdf|docx?)$/i.test(textOrFile) || (existsSync(path) && statSync(path).isFile());
  if (isFile && /\.(pdf|docx?)$/i.test(path)) throw new InputError(`Save ${textOrFile} as plain text first.`);
  return (isFile ? await readText(path) : textOrFile).trim() || undefined;
}
