// Which columns of a table hold people's values.
import { InputError } from "../core/errors.ts";
import { listed, quoted } from "../core/words.ts";
import type { Corpus } from "../data/corpus/documents.ts";
import { type DataOptions, READ_ON } from "../data/options.ts";
import { columnsNamed } from "../data/table/choose-columns.ts";
import { columnKey, findColumns, type Table } from "../data/table/table.ts";
import { usualColumns } from "../data/table/usual-columns.ts";
import { boxColumn, codeFor, type Field, type Notation } from "../fields/field.ts";
import { isLabels } from "../fields/types.ts";

/** One person's values of one field. Labels may take several columns. */
export interface GoldColumns {
  readonly field: string;
  readonly places: readonly number[];
  /** Where the study names the person. */
  readonly by?: string | undefined;
  /** Whether they are the reference for the experts beside them. */
  readonly settles?: boolean | undefined;
  /** Whether there is a column for each choice, as REDCap has for check boxes. */
  readonly areBoxes?: true;
}

/** A sheet of conflicts has this column, with what each person said. */
export const DISAGREEMENT = "disagreement";

/** The columns by which a file may say whose each row is. */
export const BY_COLUMNS = ["by", "labelled by", "labeled by", "rater", "annotator", "reviewer"].map(columnKey);

const SHEETS_OWN = ["id", "text", READ_ON, DISAGREEMENT, "by"].map(columnKey);

/** A field's heading on a sheet, which has columns of its own. */
export const headingOf = (name: string): string => (SHEETS_OWN.includes(columnKey(name)) ? `${name} (answer)` : name);

const placeOf = (table: Table, ...names: string[]): number | undefined => columnsNamed(table, names.map(columnKey))[0];

/** Whether it is one of the columns in which coldread's own outputs have a model's answers. */
function isModels(table: Table, place: number): boolean {
  const name = table.columns[place] ?? "";
  const has = (...names: string[]): boolean => names.every((own) => placeOf(table, own) !== undefined);
  if (has("dataset", "arm", "status")) return /^(labels|fields)$/.test(name);
  if (/^(final_label|model_label|label: .+)(_coldread)*$/.test(name))
    return has("model_label") ? has("final_label") : table.columns.some((own) => /^(score|label): /.test(own));
  const field = name.replace(/(_final)?(_coldread)*$/, "");
  const beside = ["source", "evidence", "score"].filter((part) => has(`${field}_${part}`));
  return beside.length > 1 && (name !== field || !has(`${field}_coldread`));
}

function checked(table: Table, found: readonly GoldColumns[]): readonly GoldColumns[] {
  const ours = found.flatMap(({ places }) => places).find((place) => isModels(table, place));
  if (ours !== undefined)
    throw new InputError(
      `${table.name} is a table that coldread wrote, and its column ${quoted(table.columns[ours] ?? "")} has a model's answers, so it can't be gold. Have an expert fill in a sheet, or make corrections in the app.`,
    );
  const twice = found.find(({ places }) => new Set(places).size < places.length);
  if (twice) throw new InputError(`${quoted(twice.by ?? "gold")} names one column twice.`);
  return found;
}

/** For a form, each column goes to the field that it is named after, as size_ann is, or else in the fields' order. */
function columnsOfExpert(table: Table, fields: readonly Field[], by: string, names: readonly string[]): GoldColumns[] {
  const places = findColumns(table, names);
  if (fields.some(isLabels)) return fields.map(({ name }) => ({ field: name, places, by }));
  const longestFirst = fields.toSorted((a, b) => b.name.length - a.name.length);
  return places.map((place, i) => {
    const column = table.columns[place] ?? "";
    const field =
      longestFirst.find(({ name }) => columnKey(column).includes(columnKey(name))) ??
      (places.length === fields.length ? fields[i] : undefined);
    if (field) return { field: field.name, places: [place], by };
    throw new InputError(
      `Which field is ${quoted(column)} for? Put the field's name in the column's, or give ${by} a column for each field, in their order.`,
    );
  });
}

function namedColumns(table: Table, fields: readonly Field[], { gold, experts = {} }: Named): GoldColumns[] {
  const named = Object.entries(experts).flatMap(([by, names]) => columnsOfExpert(table, fields, by, names));
  if (gold === undefined) return named;
  if (!fields.some(isLabels))
    throw new InputError(
      "A form's gold is in the columns that are named after its fields, or that a field names as its gold.",
      ["data", "gold"],
    );
  const places = findColumns(table, gold);
  return [...fields.map(({ name }) => ({ field: name, places, settles: named.length > 0 })), ...named];
}

type Named = { readonly gold?: readonly string[] | undefined } & Pick<DataOptions, "experts">;

/** A field's column has its name, or had that before a rename. */
function columnsOfFields(table: Table, fields: readonly Field[], namesFor: Notation["namesFor"], taken: number[]) {
  const keys = fields.map(({ name }) => columnKey(name));
  const owners = table.columns.map((column, place) =>
    taken.includes(place)
      ? undefined
      : namesFor(
          column.replace(/ \((answer|2)\)$/, (ending, _, start) =>
            SHEETS_OWN.includes(columnKey(column.slice(0, start))) ? "" : ending,
          ),
        )
          .map(columnKey)
          .find((key) => keys.includes(key)),
  );
  return fields.flatMap((field): GoldColumns | [] => {
    const { name, gold, choices } = field;
    const boxes = choices.map((choice) =>
      table.columns.indexOf(boxColumn(name, codeFor(field, choice.name) ?? choice.name)),
    );
    if (field.type === "choices" && !boxes.includes(-1)) return { field: name, places: boxes, areBoxes: true };
    const place = (gold === undefined ? undefined : placeOf(table, gold)) ?? owners.lastIndexOf(columnKey(name));
    return place < 0 ? [] : { field: name, places: [place] };
  });
}

export function columnsInData(
  corpus: Corpus,
  fields: readonly Field[],
  data: DataOptions,
  namesFor: Notation["namesFor"],
) {
  const { table } = corpus;
  if (fields.some(isLabels)) return checked(table, namedColumns(table, fields, { ...data, gold: corpus.gold }));
  const [texts, named] = [findColumns(table, corpus.text), namedColumns(table, fields, data)];
  const ofFields = columnsOfFields(table, fields, namesFor, [
    ...texts,
    ...findColumns(table, [corpus.id ?? []].flat()),
  ]);
  const leak = ofFields.flatMap(({ places }) => places).find((place) => texts.includes(place));
  if (leak !== undefined)
    throw new InputError(
      `${table.name}: ${quoted(table.columns[leak] ?? "")} is named as both text and gold, so a model would see the answer.`,
    );
  // A table of answers may be read again for its texts.
  const isMeant = ({ field, places }: GoldColumns): boolean =>
    fields.some(({ name, gold }) => name === field && gold) || !places.some((place) => isModels(table, place));
  return checked(table, [...ofFields.filter(isMeant).map((own) => ({ ...own, settles: named.length > 0 })), ...named]);
}

/** `taken` are the file's id column, and its text column where that is known to be one. */
export function columnsInFile(
  table: Table,
  fields: readonly Field[],
  named: Named,
  namesFor: Notation["namesFor"],
  taken: number[],
) {
  if ((named.gold ?? named.experts) !== undefined) return checked(table, namedColumns(table, fields, named));
  const all = `Its columns: ${listed(table.columns.map(quoted), 30)}.`;
  if (fields.some(isLabels)) {
    const ofSheet = table.columns.filter((column) => /^(label|gold)\d+$/.test(columnKey(column)));
    const usual = columnsNamed(table, [...usualColumns.gold, "finallabel"]).map((place) => table.columns[place] ?? "");
    const gold = ofSheet.length > 0 ? ofSheet : usual.slice(0, 1);
    if (gold.length === 0) throw new InputError(`Name the gold column of ${table.name} with \`gold\`. ${all}`);
    return checked(table, namedColumns(table, fields, { gold }));
  }
  const found = columnsOfFields(table, fields, namesFor, taken);
  if (found.length > 0) return checked(table, found);
  throw new InputError(
    `${table.name} has no column that is named after a field (${listed(fields.map(({ name }) => headingOf(name)))}). ${all}`,
  );
}
