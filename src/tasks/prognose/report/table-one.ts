// Table 1: the patients' characteristics, in all and in each group, with what is missing.
import type { Cell, TableBlock } from "../../../core/blocks.ts";
import { decimal } from "../../../core/estimate.ts";
import { quantile } from "../../../core/quantile.ts";
import { clipped } from "../../../core/words.ts";
import { titleOfField } from "../../../fields/values.ts";
import { isNumeric } from "../cross-validation.ts";
import { nameOf, type Variable } from "../options.ts";
import { categoriesOf, levelsOf } from "../reading/group-levels.ts";
import type { Datum } from "../types.ts";

const [MOST_LEVELS, MOST_GROUPS] = [20, 6];
/** Numbers with so few values, such as a T stage, are counted as categories are. */
const FEW_VALUES = 6;

export interface Described {
  readonly group?: string | undefined;
  /** In the order of the variables. */
  readonly values: readonly Datum[];
}

type Line = readonly [label: string, cellOf: (values: readonly Datum[]) => string];

const figure = (value: number): string =>
  String(Number(value.toPrecision(Math.abs(value) < 1000 ? 3 : 6))).replace("-", "−");

const counting =
  (holds: (value: Datum) => boolean): Line[1] =>
  (values) =>
    `${values.filter(holds).length} (${decimal((100 * values.filter(holds).length) / values.length, 1)}%)`;

const quantiles =
  (shares: readonly number[], words: (figures: string[]) => string): Line[1] =>
  (values) => {
    const numbers = Float64Array.from(values.filter((value) => typeof value === "number")).sort();
    return numbers.length > 0 ? words(shares.map((share) => figure(quantile(numbers, share)))) : "–";
  };

function linesOf(all: readonly Datum[]): Line[] {
  const known = all.filter((value) => value !== null);
  const missing: Line[] = known.length < all.length ? [["missing", counting((value) => value === null)]] : [];
  if (isNumeric(all) && new Set(known).size > FEW_VALUES) {
    const isWord = (value: Datum): boolean => typeof value === "string";
    return [
      ["median (quartiles)", quantiles([0.5, 0.25, 0.75], ([median, low, high]) => `${median} (${low} to ${high})`)],
      ["range", quantiles([0, 1], (ends) => ends.join(" to "))],
      ...(known.some(isWord) ? [["not a number", counting(isWord)] as const] : []),
      ...missing,
    ];
  }
  const levels = categoriesOf(known.map(String));
  const commonest = levels.toSorted((a, b) => b.count - a.count).slice(0, MOST_LEVELS);
  const isOf = (own: typeof levels) => (value: Datum) => value !== null && own.some(({ has }) => has(String(value)));
  const [shown, rest] = [true, false].map((wanted) => levels.filter((level) => commonest.includes(level) === wanted));
  return [
    ...(shown ?? []).map((level): Line => [clipped(level.name, 80), counting(isOf([level]))]),
    ...(rest?.length ? [[`${rest.length} rarer values`, counting(isOf(rest))] as const] : []),
    ...missing,
  ];
}

export function tableOne(variables: readonly Variable[], patients: readonly Described[]): TableBlock {
  const groups = levelsOf(patients);
  const columns = [
    { name: "All patients", members: patients },
    ...(groups.length > 1 && groups.length <= MOST_GROUPS ? groups : []),
  ];
  const rows = variables.flatMap((variable, i) => {
    const values = columns.map(({ members }) => members.map((own) => own.values[i] ?? null));
    const name = titleOfField({ name: nameOf(variable), unit: variable.unit });
    return linesOf(values[0] ?? []).map(([label, cellOf], line): Cell[] => [
      line === 0 ? name : "",
      label,
      ...values.map(cellOf),
    ]);
  });
  return {
    kind: "table",
    title: "Patient characteristics",
    isFirst: true,
    caption: "Each share is of all the patients in its column, those with a missing value included.",
    head: ["Characteristic", "", ...columns.map(({ name, members }) => `${name} (n = ${members.length})`)],
    rows,
  };
}
