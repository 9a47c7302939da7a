import { resolve } from "node:path";
import { atKey, InputError } from "../../core/errors.ts";
import type { Exclusion } from "../../core/item.ts";
import { NO_OPTION } from "../../core/model.ts";
import { counted, fold, listed, quoted } from "../../core/words.ts";
import { type Corpus, openCorpus, renamer } from "../../data/corpus/documents.ts";
import { selectDocuments } from "../../data/corpus/select.ts";
import { readText } from "../../data/files/text-source.ts";
import { openRaters, type Rater } from "../../data/gold/raters.ts";
import { anchorData } from "../../data/options.ts";
import { columnsNamed } from "../../data/table/choose-columns.ts";
import { findColumns } from "../../data/table/table.ts";
import { usualColumns } from "../../data/table/usual-columns.ts";
import { Warnings } from "../../data/warnings.ts";
import { depthOf, type LabelSet, tierOf } from "../labels/label-set.ts";
import { writtenLabels } from "../labels/parse-labels.ts";
import { readLabels } from "../labels/read-labels.ts";
import type { PrepareContext, Prepared } from "../task.ts";
import { openGold } from "./gold.ts";
import { checkTemplate, defaultQuestion, defaultTemplate } from "./methods/prompts.ts";
import type { ClassifyOptions } from "./options.ts";
import { THRESHOLD } from "./rules/score-rule.ts";
import type { ClassifyItem, Gold, Input } from "./types.ts";

export async function prepare(
  stated: ClassifyOptions,
  { folder, seed }: PrepareContext,
): Promise<Prepared<ClassifyOptions, Input, Gold>> {
  const data = anchorData(stated.data, folder);
  const prompt = await atKey(["prompt"], () => readTemplate(stated.prompt ?? defaultTemplate, folder));
  const warnings = new Warnings();
  const given =
    stated.labels === undefined
      ? undefined
      : await atKey(["labels"], () => readLabels(stated.labels, folder, warnings));

  const needsText = stated.pred === undefined || data.text !== undefined;
  const corpus = await openCorpus(data, { answers: stated.pred, text: needsText });
  if (stated.filters.length > 0 && !needsText)
    throw new InputError("Keyword filters need a text. Name it with `text`.");
  const gold = await openGold(corpus, { ...stated, data }, given, warnings);
  const { set } = gold;
  const columns = await openPredictions(corpus, stated, set, warnings);
  const selecting = { seed, folder, needsText: stated.pred === undefined };
  const selected = await selectDocuments(corpus, { ...stated, data }, selecting);

  const several =
    stated.top === undefined && columns.length > 0 && [...columns, ...gold.raters].some((rater) => rater.several);
  const multi = stated.multi || stated["allow-none"] || several;
  if (several && !stated.multi)
    warnings.add(
      "Some items have several labels, so the task is taken as multi-label. `top: 1` keeps each first prediction.",
    );
  const isTuned = (stated.calibrate ?? stated.threshold) !== undefined;
  if (isTuned && stated.similarity === undefined && needsText)
    warnings.add("Encoders use `similarity: sentences`, since `calibrate` and `threshold` don't apply to blend.");
  if (stated.similarity === "blend" && (stated.threshold ?? THRESHOLD) !== THRESHOLD)
    warnings.add("Under `similarity: blend`, `threshold` applies only to the TF-IDF baseline.");
  const options: ClassifyOptions = {
    ...stated,
    data: { ...data, id: corpus.id, text: needsText ? [...corpus.text] : undefined, ...gold.keys },
    exclude: selected.exclude,
    labels: writtenLabels(set),
    question: stated.question ?? set.question ?? defaultQuestion,
    prompt,
    tiers: [...new Set(stated.tiers)],
    top: multi ? stated.top : (stated.top ?? 1),
    multi,
    similarity: stated.similarity ?? (isTuned ? "sentences" : "blend"),
    threshold: stated.threshold ?? THRESHOLD,
    "allow-none": stated["allow-none"] || (multi && columns.length > 0 && stated["blank-gold"] === "no-label"),
    // With one label an item, standardising evens out labels that are truly uneven, and scores fall.
    calibrate: stated.calibrate ?? (stated.similarity !== "plain" && (multi || (stated.top ?? 1) > 1)),
    pred: stated.pred && columns.map(({ name }) => name),
  };
  checkOptions(options, set);
  const [likelyGold] = gold.raters.length === 0 ? columnsNamed(corpus.table, usualColumns.gold) : [];
  if (likelyGold !== undefined)
    warnings.add(
      `To score against the column ${quoted(corpus.table.columns[likelyGold] ?? "")}, name it with \`gold\`.`,
    );
  if (options.top === 1 && options.match === "sets" && gold.raters[0]?.several) {
    warnings.add("Some items have several gold labels, but each gets one prediction. See `multi`, `top` and `match`.");
  }

  async function* entries(): AsyncIterable<ClassifyItem | Exclusion> {
    for await (const { document, left } of selected.documents(warnings)) {
      const { id, group, text } = document;
      if (left) yield { row: document.number, id, group, ...left };
      else {
        const given = columns.length > 0 ? columns.map((column) => column.rate(document).rating ?? null) : undefined;
        yield { id, group, input: { text, given }, gold: gold.of(document) };
      }
    }
    gold.finish();
  }
  return { options, stages: selected.stages, entries, notices: () => [...corpus.notices, ...warnings.messages] };
}

async function readTemplate(textOrFile: string, folder: string): Promise<string> {
  const template = /[{\n]/.test(textOrFile) ? textOrFile : (await readText(resolve(folder, textOrFile))).trimEnd();
  checkTemplate(template);
  return template;
}

function openPredictions(
  corpus: Corpus,
  options: ClassifyOptions,
  set: LabelSet,
  warnings: Warnings,
): Promise<Rater[]> {
  const names = findColumns(corpus.table, options.pred ?? []).map((column) => corpus.table.columns[column] ?? "");
  const rules = { find: tierOf(set, options.tiers[0] ?? 1).find, rename: renamer(options.data.map), several: true };
  const wanted = [...new Set(names)].map((name) => [name, [name]] as const);
  return openRaters(corpus, wanted, rules, warnings);
}

function checkOptions(options: ClassifyOptions, set: LabelSet): void {
  const { names } = tierOf(set, 1);
  if (options.pred && options.tiers.length > 1)
    throw new InputError("Columns of predictions are all at one tier. Give just that one.", ["tiers"]);
  if (options.multi && options.top !== undefined)
    throw new InputError("Give top, or multi and allow-none, but not both.", ["top"]);
  if (names.length < 2 && !options["allow-none"] && options.pred === undefined) {
    throw new InputError(`There is only one label (${listed(names)}). Give another, or add \`allow-none\`.`, [
      "labels",
    ]);
  }
  if ((options.top ?? 1) > names.length)
    throw new InputError(`top is ${options.top}, but there are only ${counted(names.length, "label")}.`, ["top"]);
  for (const tier of options.tiers) {
    const { labels } = tierOf(set, tier);
    if (!labels.some((label) => label.tier === tier))
      throw new InputError(`There is no tier ${tier}: the labels have ${counted(depthOf(set), "tier")}.`, ["tiers"]);
    if (options["allow-none"] && labels.some(({ name }) => fold(name) === NO_OPTION)) {
      throw new InputError(`With allow-none, "${NO_OPTION}" is the answer for no label. Rename that label.`, [
        "labels",
      ]);
    }
  }
}
