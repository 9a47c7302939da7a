import { InputError } from "../../core/errors.ts";
import { counted, fold, listed, quoted, suggestion, withoutStop } from "../../core/words.ts";
import { type Corpus, type Identified, renamer, type Texts } from "../../data/corpus/documents.ts";
import { openTable } from "../../data/formats/open-table.ts";
import { openGoldFile } from "../../data/gold/gold-file.ts";
import { splitLabels } from "../../data/gold/split-labels.ts";
import { type DataOptions, pathsOf } from "../../data/options.ts";
import { dateReader, numberReader, type Sheet } from "../../data/table/column-reader.ts";
import { columnKey, findColumn, type Row, type Table } from "../../data/table/table.ts";
import { isUnknown } from "../../data/table/values.ts";
import { Warnings } from "../../data/warnings.ts";
import type { Value } from "../../fields/field.ts";
import { NONE, NOT_STATED } from "../../fields/field.ts";
import { choiceFinder } from "../../fields/prose/names.ts";
import { quantityFinder } from "../../fields/prose/quantities.ts";
import { tierOf } from "../labels/label-set.ts";
import type { FormField } from "./form.ts";
import type { Gold } from "./types.ts";

export interface GoldReader {
  /** The columns that hold the gold, in the data or in the gold file. */
  readonly columns: readonly string[];
  of(document: Identified): Gold | undefined;
}

const ANSWERS: Readonly<Record<string, RegExp>> = { yes: /^(yes|y|true|1(\.0)?)$/, no: /^(no|n|false|0(\.0)?)$/ };
const MOST_NAMED = 10;

const hasColumn = ({ columns }: Table, name: string): boolean =>
  columns.some((column) => columnKey(column) === columnKey(name));

/** Reads one column's cells. Undefined for one that is no value of the field. */
function readerOf(
  field: FormField,
  sheet: Sheet,
  column: number,
  data: DataOptions,
): (cell: string) => Value | undefined {
  const { type, choices, unit } = field;
  if (type === "text") return (cell) => cell;
  if (type === "date") {
    const dayOf = dateReader(sheet, [column], data["date-order"]);
    return (cell) => [dayOf(cell) ?? []].flat().map((day) => new Date(day * 86_400_000).toISOString().slice(0, 10))[0];
  }
  if (type === "number") {
    const [{ read }, find] = [numberReader(sheet, [column]), quantityFinder(unit)];
    return (cell) =>
      read(withoutStop(cell)) ??
      find(cell).find(({ start, end }) => end - start >= withoutStop(cell).length)?.value ??
      undefined;
  }
  const [tier, rename, findCode] = [
    tierOf({ labels: choices.map((choice) => ({ ...choice, tier: 1, parents: [] })) }, 1),
    renamer(data.map),
    choiceFinder(choices),
  ];
  function choiceOf(written: string): string | undefined {
    const cell = rename(written);
    if (type === "yes-no") return Object.keys(ANSWERS).find((answer) => ANSWERS[answer]?.test(withoutStop(fold(cell))));
    const whole = findCode(cell).find(({ start, end }) => end - start === withoutStop(cell).length);
    return tier.find(cell) ?? (whole && String(whole.value));
  }
  if (type !== "choices") return choiceOf;
  return (cell) => {
    const orNone = (own: string): string | undefined =>
      choiceOf(own) ?? (withoutStop(fold(own)) === NONE ? NONE : undefined);
    const named = splitLabels(cell, orNone, true).map(orNone);
    return named.includes(undefined)
      ? undefined
      : named.length > 0
        ? tier.names.filter((name) => named.includes(name))
        : null;
  };
}

/** Reads every cell at once, so that one which is no value stops the run before a model loads. */
async function valuesIn(
  table: Table,
  fields: readonly FormField[],
  data: DataOptions,
): Promise<(cells: readonly string[]) => Gold> {
  const places = fields.map(({ gold }) => findColumn(table, gold));
  const rows: Row[] = [];
  for await (const { number, cells } of table.rows(new Warnings()))
    rows.push({ number, cells: cells.map((cell, i) => (places.includes(i) ? cell : "")) });
  const columns = fields.map((field, i) => {
    const column = places[i] ?? 0;
    const read = readerOf(field, { table, rows }, column, data);
    const isUnstated = (cell: string): boolean => [NOT_STATED, "(none)"].includes(withoutStop(fold(cell)));
    const isChoice = (cell: string): boolean =>
      [...field.choices.map(({ name }) => name), ...(field.type === "choices" ? [NONE] : [])].some(
        (name) => fold(name) === fold(cell),
      );
    const isBlank = (cell: string): boolean => !isChoice(cell) && isUnknown(renamer(data.map)(cell));
    const valueIn = (cell: string): Value | undefined =>
      isUnstated(cell) ? null : isBlank(cell) ? undefined : read(cell);
    const odd = rows.filter(({ cells: { [column]: cell = "" } }) => !isBlank(cell) && valueIn(cell) === undefined);
    if (odd.length > 0) throw strayError(table, field, column, odd);
    return { name: field.name, column, valueIn };
  });
  return (cells) =>
    Object.fromEntries(
      columns.flatMap(({ name, column, valueIn }) => {
        const value = valueIn(cells[column] ?? "");
        return value === undefined ? [] : [[name, value]];
      }),
    );
}

function strayError(
  table: Table,
  { name, type, choices, unit }: FormField,
  column: number,
  odd: readonly Row[],
): InputError {
  const names = choices.map((choice) => choice.name);
  const places = odd
    .slice(0, MOST_NAMED)
    .map(({ number, cells }) => `${quoted(cells[column] ?? "")} in ${table.unit} ${number}`);
  const wanted = names.length > 0 ? `one of ${listed(names, 30)}` : `a ${type}${unit ? ` in ${unit}` : ""}`;
  return new InputError(
    `${table.name}, column ${quoted(table.columns[column] ?? "")}, holds the expert's values of ${quoted(name)}, and ${counted(odd.length, "cell is", "cells are")} not ${wanted}, "${NOT_STATED}" or blank: ${listed(places, MOST_NAMED, odd.length)}.` +
      `${suggestion(odd[0]?.cells[column] ?? "", names)} Correct them, rename them with \`map: {OLD: NEW}\`, or name marks for unknown with \`missing\`. If the column is something else, rename the field.`,
  );
}

/** A field's gold is the column of its name, or the one that it names: in the gold file if there is one, or else in the data. */
export async function openGold(
  corpus: Corpus | Texts,
  fields: readonly FormField[],
  data: DataOptions,
  warnings: Warnings,
): Promise<GoldReader> {
  const [path, another] = pathsOf(data["gold-file"]);
  if (another !== undefined || (data.gold ?? data.experts) !== undefined)
    throw new InputError(
      "A form has one expert, whose values are in the columns that are named after its fields, or that a field names as its gold.",
      ["data"],
    );
  const table =
    path === undefined
      ? (corpus as Corpus).table
      : await openTable({ file: path, hints: fields.flatMap(({ name, gold }) => [name, gold]) });
  // An expert's sheet is headed by the fields' own names.
  const located = fields.map((field) =>
    path !== undefined && !hasColumn(table, field.gold) ? { ...field, gold: field.name, isGoldNamed: false } : field,
  );
  const isTextColumn = ({ gold }: FormField): boolean =>
    path === undefined && "text" in corpus && corpus.text.some((name) => columnKey(name) === columnKey(gold));
  const scored = located.filter((field) => field.isGoldNamed || (hasColumn(table, field.gold) && !isTextColumn(field)));
  const leak = scored.find(isTextColumn);
  if (leak)
    throw new InputError(
      `${table.name}: ${quoted(leak.gold)} is named as both text and gold, so a model would see the answer.`,
    );
  const columns = scored.map(({ gold }) => table.columns[findColumn(table, gold)] ?? gold);
  if (columns.length === 0) {
    if (path === undefined) return { columns, of: () => undefined };
    throw new InputError(
      `${table.name} has no column that is named after a field (${listed(fields.map(({ name }) => name))}). Its columns: ${listed(table.columns.map(quoted), 30)}.`,
    );
  }
  const file = path === undefined ? undefined : await openGoldFile(path, { ...data, gold: columns }, corpus, warnings);
  if (file === undefined) warnings.add(`${table.name}: the expert's values are in ${listed(columns.map(quoted))}.`);
  else if (file.otherColumns.length > 0)
    warnings.add(
      `${table.name} has columns that no field is named after, so they are not scored: ${listed(file.otherColumns.map(quoted))}.`,
    );
  const read = await valuesIn(file?.table ?? table, scored, data);
  return { columns, of: (document) => read((file ? file.rowOf(document)?.cells : document.cells) ?? []) };
}
