// The groups that a column parts a cohort into.
import { at } from "../../../core/at.ts";
import { InputError } from "../../../core/errors.ts";
import { grouped } from "../../../core/grouped.ts";
import { BLANK_GROUP } from "../../../core/item.ts";
import { quantile } from "../../../core/quantile.ts";
import { fold, listed, quoted } from "../../../core/words.ts";
import { type DecimalMark, isUnknown, parseNumber } from "../../../data/table/values.ts";
import type { PrognoseOptions } from "../options.ts";
import { type Cohort, mapper } from "./cohort.ts";
import { parseStage } from "./stages.ts";
import { respeltLevels } from "./variables.ts";

interface Grouped {
  readonly group?: string | undefined;
}

export interface Level<Member> {
  readonly name: string;
  readonly members: readonly Member[];
}

/** Numbers with more values than this are cut at their quartiles. */
const MOST_NUMBERS = 8;

/** Beyond so many, the rarest values are taken together. */
const MOST_LEVELS = 20;

/** A column with this share of numbers is cut all the same, and a value such as "<5" is a group of its own. */
const MOSTLY = 0.9;

/** Reads a column's values with the one decimal mark that suits more of them. NaN for a word. */
function numbersIn(names: readonly string[]): (name: string | undefined) => number {
  const suited = (mark: DecimalMark): number => names.filter((name) => parseNumber(name, mark) !== undefined).length;
  const mark = suited(",") > suited(".") ? "," : ".";
  return (name = "") => parseNumber(name, mark) ?? Number.NaN;
}

const DEGREES = [
  /^(none|never|no)$/,
  /^(low|mild|good|well)\b/,
  /^(medium|mid|intermediate|moderate)/,
  /^(high|severe|poor)/,
];

/** The place of a band such as "<50" or "50-59", or of a degree such as "low". Any other comes last. */
function rankOfWords(name: string): number {
  const [, below, figure] = /^(?:([<≤]=?|under)|[>≥]=?|over)? ?(\d+(?:\.\d+)?)/i.exec(name) ?? [];
  if (figure !== undefined) return Number(figure) - (below ? 1e-9 : 0);
  const degree = DEGREES.findIndex((pattern) => pattern.test(name.toLowerCase()));
  return degree < 0 ? Number.POSITIVE_INFINITY : degree;
}

function byRank(a: string, b: string, numberOf: (name: string) => number): number {
  const rankOf = (name: string): number =>
    Number.isNaN(numberOf(name)) ? (parseStage(name)?.rank ?? rankOfWords(name)) : numberOf(name);
  return rankOf(a) - rankOf(b) || a.localeCompare(b, "en", { numeric: true });
}

/** A variable's levels in their natural order. Case doesn't count. */
export function categoriesOf(
  values: readonly string[],
): { name: string; count: number; has(value: string): boolean }[] {
  const levels = Array.from(grouped(values, fold), ([key, own]) => ({
    name: at(own.toSorted(), 0),
    count: own.length,
    has: (value: string) => fold(value) === key,
  }));
  const numberOf = numbersIn(levels.map(({ name }) => name));
  return levels.sort((a, b) => byRank(a.name, b.name, numberOf));
}

/** The patients whose value is known, in groups that have their natural order. */
export function levelsOf<Member extends Grouped>(all: readonly Member[]): Level<Member>[] {
  const known = all.filter(({ group = BLANK_GROUP }) => group !== BLANK_GROUP && (group === "-" || !isUnknown(group)));
  const respelt = respeltLevels(known.map(({ group = "" }) => group));
  const byName = grouped(known, ({ group = "" }) => (respelt.get(group) ?? group).replace(/^(\d+)\.0$/, "$1"));
  const numberOf = numbersIn([...byName.keys()]);
  const numeric = known.filter(({ group }) => !Number.isNaN(numberOf(group)));
  const words = [...byName].filter(([name]) => Number.isNaN(numberOf(name)));
  if (byName.size - words.length > MOST_NUMBERS && numeric.length >= MOSTLY * known.length)
    return [
      ...quarters(numeric, ({ group }) => numberOf(group)),
      ...words.map(([name, members]) => ({ name, members })),
    ];

  const largest = [...byName]
    .map(([name, members]) => ({ name, members }))
    .sort((a, b) => b.members.length - a.members.length);
  const rest = largest.slice(MOST_LEVELS).flatMap(({ members }) => members);
  return [
    ...largest.slice(0, MOST_LEVELS).sort((a, b) => byRank(a.name, b.name, numberOf)),
    ...(rest.length > 0 ? [{ name: "(others)", members: rest }] : []),
  ];
}

function quarters<Member>(members: readonly Member[], numberOf: (member: Member) => number): Level<Member>[] {
  const sorted = Float64Array.from(members, numberOf).sort();
  const cuts = [0.25, 0.5, 0.75].map((share) => quantile(sorted, share));
  const inOrder = members.toSorted((a, b) => numberOf(a) - numberOf(b));
  return [...grouped(inOrder, (member) => cuts.filter((cut) => numberOf(member) > cut).length).values()].map((own) => ({
    name: [...new Set([at(own, 0), at(own, own.length - 1)].map(numberOf))].join(" to "),
    members: own,
  }));
}

export const levelNamed = <Member>(levels: readonly Level<Member>[], wanted: string | undefined) =>
  levels.find(({ name }) => wanted !== undefined && fold(name) === fold(wanted));

/** Gives a row's group after `map`, once that and `reference` are known to fit the column. */
export function readGroups({ kept, warnings }: Cohort, { data, reference }: PrognoseOptions) {
  const { map = {}, group: column } = data;
  if (column === undefined && reference !== undefined)
    throw new InputError("`reference` is one of a column's groups. Name that column with `group`.", ["reference"]);
  const values = [...new Set(kept.map(({ group = "" }) => group))];
  for (const [from, to] of Object.entries(map)) {
    const mapped = mapper({ [from]: to });
    if (values.every((value) => mapped(value) === undefined))
      warnings.add(`\`map\` names values that no patient has under ${quoted(column ?? "")}.`, quoted(from));
  }
  const merged = mapper(map);
  const groupOf = ({ group }: Grouped): string | undefined => group && (merged(group) ?? group);
  const levels = reference === undefined ? undefined : levelsOf(kept.map((row) => ({ group: groupOf(row) })));
  if (levels && levelNamed(levels, reference) === undefined) {
    const names = levels.map(({ name }) => quoted(name));
    throw new InputError(
      `${quoted(column ?? "")} has no group ${quoted(reference ?? "")} for \`reference\`. Its groups: ${listed(names, MOST_LEVELS)}.`,
      ["reference"],
    );
  }
  return groupOf;
}
