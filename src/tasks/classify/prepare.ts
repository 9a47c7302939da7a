import { atKey, InputError } from "../../core/errors.ts";
import type { Entry } from "../../core/item.ts";
import { NO_OPTION } from "../../core/model.ts";
import { counted, fold, listed, quoted } from "../../core/words.ts";
import { type Corpus, openCorpus, renamer } from "../../data/corpus/documents.ts";
import { selectDocuments } from "../../data/corpus/select.ts";
import { type Ratings, surveyRatings } from "../../data/gold/ratings.ts";
import { anchorData } from "../../data/options.ts";
import { columnsNamed } from "../../data/table/choose-columns.ts";
import { findColumns } from "../../data/table/table.ts";
import { usualColumns } from "../../data/table/usual-columns.ts";
import { Warnings } from "../../data/warnings.ts";
import { labelField } from "../../fields/labels.ts";
import type { Draft } from "../../review/judgement.ts";
import { openGoldTables, readGold } from "../../review/read-gold.ts";
import type { Given } from "../../review/standing.ts";
import { depthOf, type LabelSet, tierOf } from "../labels/label-set.ts";
import { writtenLabels } from "../labels/parse-labels.ts";
import { readLabels } from "../labels/read-labels.ts";
import type { PrepareContext, Prepared } from "../task.ts";
import { readTemplates } from "../templates.ts";
import { calibratesByDefault, checkModelOptions, stylesOf } from "./arm-options.ts";
import { cellRulesOf, labelsInGold } from "./gold.ts";
import { defaultQuestion, defaultTemplate, placeholders } from "./methods/prompts.ts";
import { type ClassifyOptions, largestTop } from "./options.ts";
import { THRESHOLD } from "./rules/score-rule.ts";
import type { Input } from "./types.ts";

export async function prepare(
  stated: ClassifyOptions,
  { folder, log, seed, modelNames }: PrepareContext,
): Promise<Prepared<ClassifyOptions, Input, Given[]>> {
  const data = anchorData(stated.data, folder);
  const prompt = await atKey(["prompt"], () => readTemplates(stated.prompt ?? defaultTemplate, folder, placeholders));
  checkModelOptions(stated, modelNames);
  const warnings = new Warnings();
  const given =
    stated.labels === undefined
      ? undefined
      : await atKey(["labels"], () => readLabels(stated.labels, folder, warnings));

  const needsText = stated.pred === undefined || data.text !== undefined;
  const corpus = await openCorpus(data, { answers: stated.pred, text: needsText });
  if (stated.filters.length > 0 && !needsText)
    throw new InputError("Keyword filters need a text. Name it with `text`.");
  const tables = await openGoldTables(corpus, [labelField([])], data, { log, warnings });
  const rules = cellRulesOf({ ...stated, data });
  if (tables.length === 0 && stated.pred !== undefined && given === undefined)
    throw new InputError("Name the expert's column with `gold`.");
  const set = given ?? (await labelsInGold(tables, rules, warnings));
  const gold = await readGold(tables, { fields: [labelField(tierOf(set, 1).labels, stated)], rules, log, warnings });
  if (stated.primary && tables.length === 0 && log.judgements.length === 0)
    throw new InputError("primary: a comparison needs gold to score against.", ["primary"]);
  const columns = await openPredictions(corpus, stated, set, warnings);
  const selecting = { seed, folder, needsText: stated.pred === undefined, readsAnswers: stated.pred !== undefined };
  const selected = await selectDocuments(corpus, { ...stated, data }, selecting);

  const several = stated.top === undefined && columns.length > 0 && [...columns, gold].some((rater) => rater.several);
  const multi = stated.multi || stated["allow-none"] || several;
  if (several && !stated.multi)
    warnings.add(
      "Some items have several labels, so the task is taken as multi-label. `top: 1` keeps each first prediction.",
    );
  const isTuned = (stated.calibrate ?? stated.threshold) !== undefined;
  if (isTuned && stated.similarity === undefined && needsText)
    warnings.add("Encoders use `similarity: sentences`, since `calibrate` and `threshold` don't apply to blend.");
  const styles = stylesOf({ similarity: stated.similarity ?? (isTuned ? "sentences" : "blend") });
  const [style = "blend"] = styles;
  // Otherwise each arm has a default of its own.
  const isUniform = styles.length === 1 && stated["model-options"] === undefined;
  if (styles.join() === "blend" && (stated.threshold ?? THRESHOLD) !== THRESHOLD)
    warnings.add("Under `similarity: blend`, `threshold` applies only to the TF-IDF baseline.");
  const options: ClassifyOptions = {
    ...stated,
    data: {
      ...data,
      id: corpus.id,
      text: needsText ? [...corpus.text] : undefined,
      gold: corpus.gold && [...corpus.gold],
    },
    exclude: selected.exclude,
    labels: writtenLabels(set),
    question: stated.question ?? set.question ?? defaultQuestion,
    prompt,
    tiers: [...new Set(stated.tiers)],
    top: multi ? stated.top : (stated.top ?? 1),
    multi,
    similarity: styles.length > 1 ? styles : style,
    threshold: stated.threshold ?? THRESHOLD,
    "allow-none": stated["allow-none"] || (multi && columns.length > 0 && stated["blank-gold"] === "no-label"),
    calibrate:
      stated.calibrate ?? (isUniform ? calibratesByDefault({ similarity: style, multi, top: stated.top }) : undefined),
    pred: stated.pred && columns.map(({ name }) => name),
  };
  checkOptions(options, set);
  const [likelyGold] = tables.length === 0 ? columnsNamed(corpus.table, usualColumns.gold) : [];
  if (likelyGold !== undefined)
    warnings.add(
      `To score against the column ${quoted(corpus.table.columns[likelyGold] ?? "")}, name it with \`gold\`.`,
    );
  if (options.top === 1 && options.match === "sets" && gold.several) {
    warnings.add("Some items have several gold labels, but each gets one prediction. See `multi`, `top` and `match`.");
  }

  let drafts: Draft[] = [];
  async function* entries(): AsyncIterable<Entry<Input, Given[]>> {
    for await (const { document, left } of selected.documents(warnings)) {
      const { id, group, text, cells, source } = document;
      if (left) yield { row: document.number, id, group, cells, ...left };
      else {
        const given = columns.length > 0 ? columns.map((column) => column.read(cells) ?? null) : undefined;
        gold.take(document);
        yield { id, group, cells, source, input: { text, given }, gold: gold.givenIn(document) };
      }
    }
    drafts = gold.finish();
  }
  return {
    options,
    columns: corpus.table.columns,
    stages: selected.stages,
    entries,
    givers: gold.givers,
    drafts: () => drafts,
    notices: () => [...corpus.notices, ...warnings.messages],
  };
}

async function openPredictions(
  corpus: Corpus,
  options: ClassifyOptions,
  set: LabelSet,
  warnings: Warnings,
): Promise<(Ratings & { name: string })[]> {
  const { table } = corpus;
  const rules = { find: tierOf(set, options.tiers[0] ?? 1).find, rename: renamer(options.data.map), several: true };
  const columns = [];
  for (const place of new Set(findColumns(table, options.pred ?? [])))
    columns.push({ name: table.columns[place] ?? "", ...(await surveyRatings(table, [place], rules, warnings)) });
  return columns;
}

function checkOptions(options: ClassifyOptions, set: LabelSet): void {
  const { names } = tierOf(set, 1);
  if (options.pred && options.tiers.length > 1)
    throw new InputError("Columns of predictions are all at one tier. Give just that one.", ["tiers"]);
  if (options.multi && [options, ...Object.values(options["model-options"] ?? {})].some(({ top }) => top !== undefined))
    throw new InputError("Give top, or multi and allow-none, but not both.", ["top"]);
  if (names.length < 2 && !options["allow-none"] && options.pred === undefined) {
    throw new InputError(`There is only one label (${listed(names)}). Give another, or add \`allow-none\`.`, [
      "labels",
    ]);
  }
  if (largestTop(options) > names.length)
    throw new InputError(`top is ${largestTop(options)}, but there are only ${counted(names.length, "label")}.`, [
      "top",
    ]);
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
