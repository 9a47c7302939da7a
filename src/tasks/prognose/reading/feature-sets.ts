import { InputError } from "../../../core/errors.ts";
import { counted, fold, listed, quoted } from "../../../core/words.ts";
import { openTable } from "../../../data/formats/open-table.ts";
import { chooseId, columnsNamed } from "../../../data/table/choose-columns.ts";
import { numberReader, placeOf, type Sheet } from "../../../data/table/column-reader.ts";
import { columnKey, findColumn, findColumns, type Row } from "../../../data/table/table.ts";
import { isMissing } from "../../../data/table/values.ts";
import { featureNames } from "../../../imaging/features/names.ts";
import type { FeatureSet } from "../options.ts";
import type { Input } from "../types.ts";
import { badCell, type Cohort } from "./cohort.ts";
import { warnOfHindsight } from "./leaks.ts";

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
}

/** A spreadsheet's error, or an infinity, is a feature that could not be computed. */
const isBlank = (cell: string): boolean => isMissing(cell) || /^(#[A-Z/0]+[!?]|[-+]?inf(inity)?)$/i.test(cell);

const PYRADIOMICS = /^(?!diagnostics)[\w.-]+_(shape(2D)?|firstorder|glcm|glrlm|glszm|gldm|ngtdm)_\w+$/i;

/** A feature's place in PyRadiomics' order, under its whole name or the last part of it. */
function rankOf(column: string): number {
  const rank = featureNames.findIndex((name) => [name, name.split("_").at(-1) ?? ""].map(fold).includes(fold(column)));
  return rank < 0 ? featureNames.length : rank;
}

/** Reads a table of features. One of our own may hold several sets, and gives them all unless `name` is one of them. */
export async function readFeatureSets(name: string, stated: FeatureSet, joining: Joining): Promise<ReadSet[]> {
  const { columns: _, ...opening } = stated;
  const table = await openTable({ ...opening, hints: [stated.id ?? joining.id, ...Object.keys(stated.where ?? {})] });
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

function readSet(name: string, stated: FeatureSet, sheet: Sheet, { cohort, id: cohortId, outcomes }: Joining): ReadSet {
  const { table, rows } = sheet;
  const nameOf = (column: number): string => table.columns[column] ?? "";
  const [same, usual] = [[columnKey(cohortId)], ["patient", "subject", "case"]].map(
    (names) => columnsNamed(table, names)[0],
  );
  const id =
    stated.id === undefined ? (same ?? chooseId(table, rows, undefined) ?? usual) : findColumn(table, stated.id);
  if (id === undefined)
    throw new InputError(`Which column of ${table.name} holds the patient's id? Name it with \`feature-id\`.`);

  const others = [...table.columns.keys()].filter((column) => column !== id);
  const known = others.filter(
    (column) => PYRADIOMICS.test(nameOf(column)) || rankOf(nameOf(column)) < featureNames.length,
  );
  const isNumeric = (column: number): boolean => {
    const read = numberReader(sheet, [column]);
    const filled = rows.map(({ cells }) => cells[column] ?? "").filter((cell) => !isBlank(cell));
    return (
      filled.length > 0 &&
      filled.every((cell) => read(cell) !== undefined) &&
      !/^(|unnamed.*|column ?\d+|index|diagnostics_.*)$/.test(fold(nameOf(column)))
    );
  };
  const columns = stated.columns
    ? findColumns(table, stated.columns)
    : (known.length > 0 ? known : others.filter(isNumeric)).sort((a, b) => rankOf(nameOf(a)) - rankOf(nameOf(b)));
  if (columns.length === 0) throw new InputError(`${table.name} has no columns of numbers to use as features.`);
  const leak = columns.find(
    (column) => column === id || outcomes.some((outcome) => columnKey(outcome) === columnKey(nameOf(column))),
  );
  if (leak !== undefined)
    throw new InputError(
      `${quoted(nameOf(leak))} of ${table.name} is an id or an outcome, so a model must not see it. List the features under the set's columns.`,
    );
  for (const column of columns) warnOfHindsight(cohort, nameOf(column));
  const unused = others.filter(
    (column) => !columns.includes(column) && !columnsNamed(table, ["set", "region"])[1] && isNumeric(column),
  );
  if (stated.columns === undefined && (known.length === 0 || unused.length > 0))
    cohort.warnings.add(
      known.length === 0
        ? `The features of ${name} are all the columns of numbers in ${table.name}: ${listed(columns.map(nameOf), 40)}.`
        : `These columns of ${table.name} lack PyRadiomics' names, and are not used: ${listed(unused.map(nameOf))}.`,
    );

  const read = numberReader(sheet, columns);
  const byId = new Map<string, Row>();
  const wanted = new Set(cohort.kept.map((patient) => patient.id));
  for (const row of rows) {
    const key = row.cells[id] ?? "";
    const earlier = byId.get(key);
    if (earlier) {
      const apart = others.find((column) => earlier.cells[column] !== row.cells[column] && !isNumeric(column));
      const hint = apart === undefined ? "{COLUMN: VALUE}" : `{${nameOf(apart)}: ${earlier.cells[apart]}}`;
      throw new InputError(
        `${placeOf(sheet, row)} repeats ${quoted(key)} from ${table.unit} ${earlier.number}. Keep one row for each patient, as with \`feature-where: ${hint}\`.`,
      );
    }
    if (wanted.has(key)) byId.set(key, row);
  }
  if (byId.size === 0)
    throw new InputError(
      `No id of ${table.name} is a patient's. It has ${listed(
        rows.map(({ cells }) => quoted(cells[id] ?? "")),
        3,
      )} under ${quoted(nameOf(id))}, and the cohort ${listed([...wanted].map(quoted), 3)}.`,
    );
  const [reason] = columnsNamed(table, ["reason"]);
  function of(patient: string): Input["sets"][number] {
    const row = byId.get(patient);
    const values = columns.map((column) => {
      const cell = row?.cells[column] ?? "";
      if (row && !isBlank(cell) && read(cell) === undefined) throw badCell(sheet, row, column, "is not a number.");
      return read(cell) ?? null;
    });
    if (values.some((value) => value !== null)) return values;
    return {
      status: "excluded",
      reason: `The patient has no features in ${name}. ${row?.cells[reason ?? -1] ?? ""}`.trim(),
    };
  }
  const missing = [...wanted].filter((patient) => "status" in of(patient));
  if (missing.length > 0)
    cohort.warnings.add(
      `The feature set ${name} lacks ${counted(missing.length, "patient")} of ${wanted.size}, whom its arms leave out: ${listed(missing, 20)}.`,
    );
  return { name, source: { ...stated, id: nameOf(id), columns: columns.map(nameOf) }, of };
}
