// A list of labels as a form with one field.
import { InputError } from "../../core/errors.ts";
import { fold, listed, sortedSpellings, withoutStop } from "../../core/words.ts";
import { renamer } from "../../data/corpus/documents.ts";
import { surveyRatings } from "../../data/gold/ratings.ts";
import type { Warnings } from "../../data/warnings.ts";
import type { Field } from "../../fields/field.ts";
import { labelField } from "../../fields/labels.ts";
import type { CellRules } from "../../review/gold-cells.ts";
import type { GoldTable } from "../../review/read-gold.ts";
import { type LabelSet, tierOf } from "../labels/label-set.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import { takeGold as takeGoldOfFields } from "../take-gold.ts";
import type { TaskKind } from "../task.ts";
import { type ClassifyOptions, largestTop } from "./options.ts";

/** People choose among the top tier. */
export const fieldsOf = (options: ClassifyOptions): Field[] => [
  labelField(tierOf(parseLabels(options.labels), 1).labels, options),
];

export const cellRulesOf = (options: ClassifyOptions): CellRules => ({
  data: options.data,
  several: options.multi || options.pred !== undefined || largestTop(options) > 1,
  isBlankNone: options["blank-gold"] === "no-label",
});

export const takeGold: TaskKind<ClassifyOptions>["takeGold"] = (options, items, log) =>
  takeGoldOfFields(fieldsOf(options), cellRulesOf(options), items, log);

/** Sorted, so that the order of the rows doesn't change the prompt. A label keeps its first spelling in that order. */
export async function labelsInGold(
  tables: readonly GoldTable[],
  { data, several = false }: CellRules,
  warnings: Warnings,
): Promise<LabelSet> {
  if (tables.length === 0)
    throw new InputError("Give the labels with `labels`, or a gold column to take them from with `gold`.");
  const written: (readonly string[])[] = [];
  for (const { table, columns } of tables)
    for (const { places } of columns)
      written.push((await surveyRatings(table, places, { rename: renamer(data.map), several }, warnings)).names);
  const spellings = sortedSpellings(written.flat()).reverse();
  const names = [...new Map(spellings.map((name) => [withoutStop(fold(name)), name])).values()].sort(
    new Intl.Collator("en", { numeric: true }).compare,
  );
  if (names.length === 0)
    throw new InputError(`The gold in ${tables[0]?.table.name} is blank throughout. Give the labels with \`labels\`.`);
  warnings.add(`No labels were given, so the gold's ${names.length} are used: ${listed(names, 30)}.`);
  return parseLabels(names);
}
