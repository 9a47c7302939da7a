import { InputError } from "../../../core/errors.ts";
import { fold, listed, quoted, sortedSpellings, withoutStop } from "../../../core/words.ts";
import type { Document } from "../../../data/corpus/documents.ts";
import { columnKey } from "../../../data/table/table.ts";
import { nameOf, type PrognoseOptions, unitOf, type Variable } from "../options.ts";
import type { Datum } from "../types.ts";
import { badCell, type Cohort, cellsOf, columnOf, rowName, warnOfWordMarks } from "./cohort.ts";
import { type Numbers, numbersOf } from "./numbers.ts";
import { parseStage } from "./stages.ts";

/** Fewer numbers than this, beside words, may be grades or codes. */
const FEWEST_VALUES = 10;

export interface ReadVariable {
  /** With its type settled. */
  readonly variable: Variable;
  readonly column: number;
  of(row: Document): Datum;
  /** What a model is shown in place of that, if anything. */
  written(row: Document): string | null;
}

type TextOf = (row: Document) => string;

/** A name that no column has is a comma list. */
export function splitLists<T extends { readonly column: string }>({ table }: Cohort, stated: readonly T[]): T[] {
  return stated.flatMap((one) =>
    table.columns.some((name) => columnKey(name) === columnKey(one.column))
      ? [one]
      : one.column.split(",").flatMap((column) => (column.trim() ? [{ ...one, column: column.trim() }] : [])),
  );
}

export function readVariables(
  cohort: Cohort,
  stated: readonly Variable[],
  key: string,
  options: Pick<PrognoseOptions, "units"> = {},
): ReadVariable[] {
  const variables = splitLists(cohort, stated).map((own) => ({
    ...own,
    unit: own.unit ?? unitOf(options, own.column),
  }));
  const names = variables.map((variable) => fold(nameOf(variable)));
  const twice = variables.find((variable, i) => names.indexOf(fold(nameOf(variable))) < i);
  if (twice) throw new InputError(`${key}: ${quoted(nameOf(twice))} is there twice. Give one another name.`, [key]);
  return variables.map((variable, i) => readVariable(cohort, variable, columnOf(cohort, variable.column, key, i)));
}

function readVariable(cohort: Cohort, variable: Variable, column: number): ReadVariable {
  const textOf = cellsOf(cohort, column, variable.map);
  const name = quoted(nameOf(variable));
  if (!cohort.kept.some(textOf)) cohort.warnings.add(`${name} is unknown for every patient.`);
  const numbers = variable.type === "category" ? undefined : numbersOf(cohort, column, variable);
  if (numbers === undefined || (variable.type === undefined && !holdsNumbers(cohort, name, textOf, numbers)))
    return readCategory(cohort, variable, column, textOf);

  numbers.report();
  const odd = cohort.kept.filter((row) => textOf(row) !== "" && numbers.of(row) === undefined);
  if (odd[0] && variable.type === "number")
    throw badCell(
      cohort,
      odd[0],
      column,
      "is not a number. Give it one with the variable's map, or add it to `missing` if it means unknown.",
    );
  for (const row of odd)
    cohort.warnings.add(
      `${name} has cells that are not numbers. Models read them as they are, and the statistics as unknown; a map can give them numbers.`,
      `${quoted(textOf(row))} in ${rowName(cohort, row)}`,
    );
  return {
    variable: { ...variable, type: odd.length > 0 ? undefined : "number" },
    column,
    of: (row) => numbers.of(row) ?? (textOf(row) || null),
    written: (row) => (numbers.plain(row) === undefined && numbers.of(row) !== undefined ? textOf(row) : null),
  };
}

/** Warns where it says no, although most cells are numbers. */
function holdsNumbers(cohort: Cohort, name: string, textOf: TextOf, numbers: Numbers): boolean {
  const filled = cohort.rows.filter(textOf);
  const values = filled.flatMap((row) => numbers.of(row) ?? []);
  const textsOf = (rows: readonly Document[]): string[] => [...new Set(rows.map(textOf))];
  const words = textsOf(filled.filter((row) => numbers.of(row) === undefined));
  const notPlain = textsOf(filled.filter((row) => numbers.plain(row) === undefined));
  const codes = textsOf(filled).filter((text) => /^0\d+$/.test(text));
  const [distinct, mostly] = [new Set(values).size, values.length * 2 >= filled.length];
  const varied = distinct >= FEWEST_VALUES && (mostly || distinct > words.length);
  if (codes.length === 0 && (notPlain.length === 0 || varied)) return true;
  const cause =
    codes.length > 0
      ? `${listed(codes.map(quoted), 3)}, with a leading zero`
      : `few different ones, and ${listed(notPlain.map(quoted), 5)}`;
  if (mostly || varied)
    cohort.warnings.add(
      `${name} is read as categories, though it holds numbers: it has ${cause}. The variable's type settles it, and \`missing\` names marks for unknown.`,
    );
  return false;
}

function readCategory(cohort: Cohort, variable: Variable, column: number, textOf: TextOf): ReadVariable {
  warnOfWordMarks(cohort, column, variable.map);
  const levels = respeltLevels(cohort.rows.map(textOf).filter(Boolean));
  for (const [text, level] of levels)
    cohort.warnings.add(
      `${quoted(nameOf(variable))} has several spellings of a value, which the statistics count as one.`,
      `${quoted(text)} as ${quoted(level)}`,
    );
  return {
    variable: { ...variable, type: "category" },
    column,
    of: (row) => levels.get(textOf(row)) ?? (textOf(row) || null),
    written: (row) => (levels.has(textOf(row)) ? textOf(row) : null),
  };
}

/** Each further spelling of a stage, or of any level with a full stop after it, with the one that stands for it. */
export function respeltLevels(cells: readonly string[]): Map<string, string> {
  const texts = sortedSpellings(cells);
  const stages = texts.map((text) => parseStage(text)?.key);
  const areStages = !stages.includes(undefined) && !texts.every((text) => /^\d+$/.test(text));
  const keys = areStages ? stages : texts.map((text) => withoutStop(fold(text)));
  const firsts = new Map(texts.map((text, i) => [keys[i], text] as const).reverse());
  const pairs = texts.map((text, i): [string, string] => [text, firsts.get(keys[i]) ?? text]);
  return new Map(pairs.filter(([text, level]) => fold(text) !== fold(level)));
}
