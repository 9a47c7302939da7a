// What the forms hold, before any gold.
import { at } from "../../../core/at.ts";
import type { BarsBlock, Cell, TableBlock } from "../../../core/blocks.ts";
import { percent } from "../../../core/estimate.ts";
import { grouped } from "../../../core/grouped.ts";
import { quantile } from "../../../core/quantile.ts";
import { clipped, counted, fold, listed } from "../../../core/words.ts";
import { DOESNT_APPLY, type Field, NOT_STATED, type Value } from "../../../fields/field.ts";
import { partsOf, titleOfField } from "../../../fields/values.ts";
import { type Design, filledBy, type Kept } from "../evaluation/measure.ts";
import type { Filled } from "../types.ts";

const [MOST_VALUES, MOST_NAMED] = [20, 6];

export const nounOf = ({ options }: Design): string => (options.by === undefined ? "document" : "patient");

const filledIn = (items: readonly Kept[], { lead }: Design, field: number): Filled[] =>
  items.flatMap((item) => filledBy(item, lead, field) ?? []);
const statedIn = (filled: readonly Filled[]): NonNullable<Value>[] =>
  filled.flatMap(({ value }) => (value === null ? [] : [value]));

/** The commonest first. */
function tallyOf(values: readonly Value[]): { name: string; count: number }[] {
  const alike = grouped(
    values.flatMap((value) => partsOf(value)),
    fold,
  );
  return [...alike.values()]
    .map((own) => ({ name: clipped(at(own, 0), 80), count: own.length }))
    .sort((a, b) => b.count - a.count);
}

/** For numbers, the median and the quartiles; for dates, the first and the last. */
function spreadOf({ type, unit }: Field, values: readonly Value[]): [what: string, text: string] | undefined {
  if (type === "date") return ["range", [...new Set([values.toSorted()[0], values.toSorted().at(-1)])].join(" to ")];
  if (type !== "number") return undefined;
  const sorted = Float64Array.from(values, Number).sort();
  const [low, median, high] = [0.25, 0.5, 0.75].map((share) => Number(quantile(sorted, share).toPrecision(4)));
  return ["median (quartiles)", `${median}${unit ? ` ${unit}` : ""} (${low} to ${high})`];
}

/** Without a language model, these need words to seek, and the form gives none. */
function unreadable(items: readonly Kept[], design: Design): string[] {
  const { fields, context, lead, systems } = design;
  const hasNoWords = ({ pattern, choices }: Field): boolean =>
    !pattern && choices.every(({ aliases }) => aliases.length === 0);
  const names = fields
    .filter((field, i) => hasNoWords(field) && statedIn(filledIn(items, design, i)).length === 0)
    .map(({ name }) => name);
  if (names.length === 0 || context.arms[lead]?.kind === "language") return [];
  return [
    `${at(systems, lead).name} can't answer ${listed(names)}. Choose a language model, or give the form words to look for.`,
  ];
}

export function valuesFound(items: readonly Kept[], design: Design): string[] {
  const { fields, systems, lead } = design;
  const described = fields.map((field, i) => {
    const values = statedIn(filledIn(items, design, i));
    if (values.length === 0) return `${field.name} has no value in any.`;
    const [commonest, spread] = [at(tallyOf(values), 0), spreadOf(field, values)];
    const summary = spread
      ? `with a ${spread[0].split(" ")[0]} of ${spread[1].split(" (")[0]}`
      : `most often ${commonest.name} (${commonest.count})`;
    return `${field.name} has a value in ${values.length}, ${summary}.`;
  });
  const conflicts = items.filter((item) => fields.some((_, i) => filledBy(item, lead, i)?.conflicts)).length;
  return [
    `${at(systems, lead).name} filled in ${counted(fields.length, "field")} for ${counted(items.length, nounOf(design))}.`,
    [
      ...described.slice(0, MOST_NAMED),
      ...(fields.length > MOST_NAMED ? [`“The values”, below, has the other ${fields.length - MOST_NAMED}.`] : []),
    ].join(" "),
    ...unreadable(items, design),
    ...(conflicts > 0
      ? [
          `The documents of ${counted(conflicts, "patient")} conflict. The table's column to_check gives the other values.`,
        ]
      : []),
  ];
}

export function statedBars(items: readonly Kept[], design: Design): BarsBlock {
  return {
    kind: "bars",
    name: "stated",
    title: "How often each field has a value",
    caption: `The rest are "${NOT_STATED}": the text doesn't say, or its words weren't found.${design.fields.some(({ onlyIf }) => onlyIf) ? " Or the field doesn't apply." : ""}`,
    axis: `Share of ${counted(items.length, nounOf(design))}`,
    percent: true,
    bars: design.fields.map((field, i) => ({
      label: titleOfField(field),
      estimate: { defined: true, value: statedIn(filledIn(items, design, i)).length / items.length },
      series: 0,
    })),
  };
}

export function valueTable(items: readonly Kept[], design: Design): TableBlock {
  const counts = (count: number): string => `${count} (${percent(count / items.length)})`;
  const rows = design.fields.flatMap((field, i) => {
    const filled = filledIn(items, design, i);
    const values = statedIn(filled);
    const spread = values.length > 0 ? spreadOf(field, values) : undefined;
    const own = spread
      ? [spread]
      : tallyOf(values)
          .slice(0, MOST_VALUES)
          .map(({ name, count }) => [name, counts(count)]);
    const moot = filled.filter((one) => one.moot).length;
    const blanks = [
      [NOT_STATED, counts(filled.length - values.length - moot)],
      ...(moot > 0 ? [[DOESNT_APPLY, counts(moot)]] : []),
    ];
    return [...own, ...blanks].map((row, place) => [place === 0 ? titleOfField(field) : "", ...row]);
  });
  const caption = `These counts are the model's own, with its errors. Up to ${MOST_VALUES} values of a field are shown.`;
  return {
    kind: "table",
    title: "Each field's values",
    caption,
    head: ["Field", "Value", counted(items.length, nounOf(design))],
    rows,
  };
}

export function sourceTable(items: readonly Kept[], design: Design): TableBlock {
  const rows = design.fields.map(({ name }, i): Cell[] => {
    const filled = filledIn(items, design, i);
    const from = (wanted: Filled["source"]): number =>
      filled.filter(({ value, source }) => value !== null && source === wanted).length;
    return [
      name,
      from("both"),
      from("words"),
      from("rule"),
      from("model"),
      filled.filter(({ value, moot }) => value === null && !moot).length,
    ];
  });
  const head = ["Field", "Words and model", "The form's words", "The form's rule", "The model alone", "Not stated"];
  return { kind: "table", title: `What gave the values of ${at(design.systems, design.lead).name}`, head, rows };
}

/** For each field, why any value could not be read. Then, how many of the rest have a note. */
export function doubtsOf(items: readonly Kept[], design: Design): string[] {
  const doubted = design.fields.map(({ name }, i) => {
    const own = filledIn(items, design, i).filter(({ doubt }) => doubt);
    const unread = own.filter(({ value }) => value === null);
    return { name, unread, noted: own.length - unread.length };
  });
  const lacking = doubted.flatMap(({ name, unread }) =>
    unread.length > 0
      ? `${name} has no value in ${counted(unread.length, "case")} where one was found: ${unread[0]?.doubt}`
      : [],
  );
  const noted = doubted.flatMap(({ name, noted }) => (noted > 0 ? `${noted} of ${name}` : []));
  return [
    ...(lacking.length > MOST_NAMED ? [listed(lacking, MOST_NAMED)] : lacking),
    ...(noted.length > 0
      ? [`Some values need a look, and the table says why (in Excel, under to_check): ${listed(noted)}.`]
      : []),
  ];
}
