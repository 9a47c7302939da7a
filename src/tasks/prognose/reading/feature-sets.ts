import { InputError } from "../../../core/errors.ts";
import { counted, fold, listed, quoted } from "../../../core/words.ts";
import { openTable } from "../../../data/formats/open-table.ts";
import { chooseId, columnsNamed } from "../../../data/table/choose-columns.ts";
import { numberReader, placeOf, type Sheet } from "../../../data/table/column-reader.ts";
import { pairRespeltIds, respeltNotice } from "../../../data/table/ids.ts";
import { columnKey, findColumn, findColumns, type Row } from "../../../data/table/table.ts";
import { isUnknown, withoutPercent } from "../../../data/table/values.ts";
import { paperFeatures } from "../../../imaging/features/names.ts";
import type { FeatureSet } from "../options.ts";
import type { Input, Silence } from "../types.ts";
import { badCell, type Cohort } from "./cohort.ts";
import { warnOfHindsight } from "./leaks.ts";
import { patientColumns } from "./patient-ids.ts";
import { namedAmong, shownByDefault } from "./shown-features.ts";

export interface ReadSet {
  readonly name: string;
  /** With its id, filter and columns filled in. */
  readonly source: FeatureSet;
  of(id: string): Input["sets"][number];
}

/** The cohort, with the names of its id column and of those that no prompt may hold. */
export interface Joining {
  readonly cohort: Cohort;
  readonly id: string;
  readonly outcomes: readonly string[];
  /** Whether a language model is to read the features. */
  readonly isPrompted: boolean;
}

/** An infinity is a feature that could not be computed. */
const isBlank = (cell: string): boolean => isUnknown(cell) || /^[-+]?inf(inity)?$/i.test(cell);

const PYRADIOMICS = /^(?!diagnostics)[\w.-]+_(shape(2D)?|firstorder|glcm|glrlm|glszm|gldm|ngtdm)_\w+$/i;

const RANKS = new Map(
  paperFeatures
    .flatMap((name, rank) => [name, name.split("_").at(-1) ?? ""].map((key) => [fold(key), rank] as const))
    .reverse(),
);

/** A feature's place in PyRadiomics' order, under its whole name or the last part of it. */
const rankOf = (column: string): number => RANKS.get(fold(column)) ?? paperFeatures.length;

/** Reads a table of features. One of our own may hold several sets, and gives them all unless `name` is one of them. */
export async function readFeatureSets(name: string, stated: FeatureSet, joining: Joining): Promise<ReadSet[]> {
  const { columns: _, shown: __, ...opening } = stated;
  const table = await openTable({ ...opening, hints: [stated.id ?? joining.id, ...Object.keys(stated.where ?? {})] });
  for (const notice of table.notices) joining.cohort.warnings.add(notice);
  let rows: Row[] = [];
  for await (const row of table.rows(joining.cohort.warnings)) rows.push(row);
  const valuesOf = (column: number): string[] => [...new Set(rows.map(({ cells }) => cells[column] ?? ""))];
  for (const [key, values] of Object.entries(stated.where ?? {})) {
    const [column, wanted] = [findColumn(table, key), values.map(fold)];
    const seen = valuesOf(column);
    rows = rows.filter(({ cells }) => wanted.includes(fold(cells[column] ?? "")));
    if (rows.length === 0)
      throw new InputError(
        `No row of ${table.name} has ${values.map(quoted).join(" or ")} under ${quoted(key)}. Its values: ${listed(seen.map(quoted), 20)}.`,
      );
  }
  const [set, region] = columnsNamed(table, ["set", "region"]);
  const sets = set === undefined || region === undefined ? [] : valuesOf(set);
  if (set === undefined || sets.length < 2) return [readSet(name, stated, { table, rows }, joining)];
  return (sets.includes(name) ? [name] : sets).map((own) =>
    readSet(
      own,
      { ...stated, where: { ...stated.where, set: [own] } },
      { table, rows: rows.filter(({ cells }) => cells[set] === own) },
      joining,
    ),
  );
}

export const withoutFeatures = (set: string, why = ""): Silence => ({
  status: "excluded",
  reason: `The patient has no features in ${set}. ${why}`.trim(),
});

function readSet(name: string, stated: FeatureSet, sheet: Sheet, joining: Joining): ReadSet {
  const { table, rows } = sheet;
  const { cohort } = joining;
  const nameOf = (column: number): string => table.columns[column] ?? "";
  const [[same], [usual]] = [columnsNamed(table, [columnKey(joining.id)]), columnsNamed(table, ["case"])];
  const id =
    stated.id === undefined
      ? (same ?? chooseId(table, rows, undefined) ?? patientColumns(table, rows)[0] ?? usual)
      : findColumn(table, stated.id);
  if (id === undefined)
    throw new InputError(`Which column of ${table.name} holds the patient's id? Name it with \`feature-id\`.`);
  const columns = chooseFeatures(name, stated, sheet, id, joining);
  const { read, warnOfMarks } = numberReader(sheet, columns);
  warnOfMarks(cohort.warnings);
  const wanted = new Set(cohort.kept.map((patient) => patient.id));
  const byId = joinRows(sheet, id, cohort);
  const [reason] = columnsNamed(table, ["reason"]);
  function of(patient: string): Input["sets"][number] {
    const row = byId.get(patient);
    const values = columns.map((column) => {
      const cell = row?.cells[column] ?? "";
      if (row && !isBlank(cell) && read(withoutPercent(cell)) === undefined)
        throw badCell(sheet, row, column, "is not a number. If it means unknown, add it to `missing`.");
      return read(withoutPercent(cell)) ?? null;
    });
    if (values.some((value) => value !== null)) return values;
    return withoutFeatures(name, row?.cells[reason ?? -1]);
  }
  const missing = [...wanted].filter((patient) => "status" in of(patient));
  if (missing.length > 0)
    cohort.warnings.add(
      `The feature set ${name} lacks ${counted(missing.length, "patient")} of ${wanted.size}, who get no risk from it: ${listed(missing, 20)}.`,
    );
  const features = columns.map(nameOf);
  // A study that lists the columns has chosen them.
  const fewer = stated.columns || stated.shown ? undefined : shownByDefault(features, name, joining);
  const shown = stated.shown ? namedAmong(features, stated.shown, name) : fewer;
  return { name, source: { ...stated, id: nameOf(id), columns: features, shown }, of };
}

/** A column's cells that are neither blank nor numbers, and how many numbers it has. */
function survey(sheet: Sheet, column: number): { numbers: number; odd: string[] } {
  if (/^(|unnamed.*|column ?\d+|index|diagnostics_.*)$/.test(fold(sheet.table.columns[column] ?? "")))
    return { numbers: 0, odd: [] };
  const { read } = numberReader(sheet, [column]);
  const filled = sheet.rows.map(({ cells }) => cells[column] ?? "").filter((cell) => !isBlank(cell));
  const odd = filled.filter((cell) => read(withoutPercent(cell)) === undefined);
  return { numbers: filled.length - odd.length, odd };
}

function isNumeric(sheet: Sheet, column: number): boolean {
  const { numbers, odd } = survey(sheet, column);
  return numbers > 0 && odd.length === 0;
}

/** As stated, or the columns with PyRadiomics' names, or else all those of numbers. */
function chooseFeatures(name: string, stated: FeatureSet, sheet: Sheet, id: number, joining: Joining): number[] {
  const { table } = sheet;
  const { cohort } = joining;
  const nameOf = (column: number): string => table.columns[column] ?? "";
  const others = [...table.columns.keys()].filter((column) => column !== id);
  const isKnown = (column: number): boolean =>
    PYRADIOMICS.test(nameOf(column)) || rankOf(nameOf(column)) < paperFeatures.length;
  const known = others.filter(isKnown);
  const numeric = stated.columns ? [] : others.filter((column) => !isKnown(column) && isNumeric(sheet, column));
  const columns = stated.columns
    ? findColumns(table, stated.columns)
    : (known.length > 0 ? known : numeric).toSorted((a, b) => rankOf(nameOf(a)) - rankOf(nameOf(b)));
  for (const column of stated.columns || known.length > 0 ? [] : others) {
    const { numbers, odd } = survey(sheet, column);
    if (odd[0] !== undefined && numbers >= odd.length)
      cohort.warnings.add(
        `${table.name} has columns with other cells among their numbers, and these are not used. \`missing\` names marks for unknown.`,
        `${quoted(odd[0])} under ${quoted(nameOf(column))}`,
      );
  }
  if (columns.length === 0)
    throw new InputError(
      `${table.name} has no columns of numbers to use as features. If they have marks for unknown, name those with \`missing\`.`,
    );

  const outcomes = new Set(joining.outcomes.map(columnKey));
  const leak = columns.find((column) => column === id || outcomes.has(columnKey(nameOf(column))));
  if (leak !== undefined)
    throw new InputError(
      `${quoted(nameOf(leak))} of ${table.name} is an id or an outcome, so a model must not see it. List the features under the set's columns.`,
    );
  for (const column of columns) warnOfHindsight(cohort, nameOf(column));
  const isOurs = columnsNamed(table, ["set", "region"]).length === 2;
  if (numeric.length > 0 && known.length === 0)
    cohort.warnings.add(
      `The features of ${name} are all the columns of numbers in ${table.name}: ${listed(columns.map(nameOf), 40)}.`,
    );
  else if (numeric.length > 0 && !isOurs)
    cohort.warnings.add(
      `These columns of ${table.name} lack PyRadiomics' names, and are not used: ${listed(numeric.map(nameOf))}.`,
    );
  return columns;
}

/** Each patient's row. */
function joinRows(sheet: Sheet, id: number, cohort: Cohort): Map<string, Row> {
  const { table, rows } = sheet;
  const [patients, offered] = [
    new Set(cohort.rows.map((row) => row.id)),
    new Set(rows.map(({ cells }) => cells[id] ?? "")),
  ];
  const respelt = pairRespeltIds(
    [...offered].filter((key) => !patients.has(key)),
    [...patients].filter((key) => !offered.has(key)),
  );
  const wanted = new Set(cohort.kept.map((patient) => patient.id));
  const byId = new Map<string, Row>();
  for (const row of rows) {
    const written = row.cells[id] ?? "";
    const key = respelt.get(written) ?? written;
    if (!wanted.has(key)) continue;
    const earlier = byId.get(key);
    if (earlier) {
      const apart = row.cells.findIndex((cell, column) => cell !== earlier.cells[column] && !isNumeric(sheet, column));
      const hint = apart < 0 ? "{COLUMN: VALUE}" : `{${table.columns[apart]}: ${earlier.cells[apart]}}`;
      throw new InputError(
        `${placeOf(sheet, row)} repeats ${quoted(written)} from ${table.unit} ${earlier.number}. Keep one row for each patient, as with \`feature-where: ${hint}\`.`,
      );
    }
    if (key !== written) cohort.warnings.add(respeltNotice(table.name), `${quoted(written)} for ${quoted(key)}`);
    byId.set(key, row);
  }
  if (offered.size === 0)
    throw new InputError(`${table.name} has no row with an id under ${quoted(table.columns[id] ?? "")}.`);
  if (byId.size === 0)
    throw new InputError(
      `No id of ${table.name} is a patient's. It has ${listed([...offered].map(quoted), 3)} under ${quoted(table.columns[id] ?? "")}, and the cohort ${listed([...wanted].map(quoted), 3)}.`,
    );
  return byId;
}
