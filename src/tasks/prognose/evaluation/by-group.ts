// Survival by the values of a column, with no model.
import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import { BLANK_GROUP } from "../../../core/item.ts";
import { quantile } from "../../../core/quantile.ts";
import { type DecimalMark, isUnknown, parseNumber } from "../../../data/table/values.ts";
import { logRank } from "../../../stats/survival/log-rank.ts";
import { parseStage } from "../reading/stages.ts";
import { respeltLevels } from "../reading/variables.ts";
import { adjustmentText, type Design, fitRatios, noRatio, statedDesign } from "./hazard-ratios.ts";
import { competes, eventsIn, lacking, type Member, type Sample } from "./sample.ts";
import { describe } from "./survival.ts";

export interface Level {
  readonly name: string;
  readonly members: readonly Member[];
}

export interface Levels {
  readonly column: string;
  readonly levels: readonly Level[];
  /** The first level that has an event. */
  readonly reference: string | undefined;
  readonly unknown: number;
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

/** The place of a band such as "<50" or "50-59", or of a degree such as "low". NaN for any other. */
function rankOfWords(name: string): number {
  const [, below, figure] = /^(?:([<≤]=?|under)|[>≥]=?|over)? ?(\d+(?:\.\d+)?)/i.exec(name) ?? [];
  if (figure !== undefined) return Number(figure) - (below ? 1e-9 : 0);
  const degree = DEGREES.findIndex((pattern) => pattern.test(name.toLowerCase()));
  return degree < 0 ? Number.NaN : degree;
}

function levelsOf(known: readonly Member[]): Level[] {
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

  const rankOf = (name: string): number =>
    Number.isNaN(numberOf(name)) ? (parseStage(name)?.rank ?? rankOfWords(name)) : numberOf(name);
  const largest = [...byName]
    .map(([name, members]) => ({ name, members }))
    .sort((a, b) => b.members.length - a.members.length);
  const rest = largest.slice(MOST_LEVELS).flatMap(({ members }) => members);
  return [
    ...largest
      .slice(0, MOST_LEVELS)
      .sort((a, b) => rankOf(a.name) - rankOf(b.name) || a.name.localeCompare(b.name, "en", { numeric: true })),
    ...(rest.length > 0 ? [{ name: "(others)", members: rest }] : []),
  ];
}

function quarters(members: readonly Member[], numberOf: (member: Member) => number): Level[] {
  const sorted = Float64Array.from(members, numberOf).sort();
  const cuts = [0.25, 0.5, 0.75].map((share) => quantile(sorted, share));
  const inOrder = members.toSorted((a, b) => numberOf(a) - numberOf(b));
  return [...grouped(inOrder, (member) => cuts.filter((cut) => numberOf(member) > cut).length).values()].map((own) => ({
    name: [...new Set([at(own, 0), at(own, own.length - 1)].map(numberOf))].join(" to "),
    members: own,
  }));
}

/** Adds each level's curve, the log-rank test of them all, and each level's hazard ratio to the sample's metrics. */
export function analyseGroups(sample: Sample): Levels | undefined {
  const column = sample.plan.options.data.group;
  if (column === undefined) return undefined;
  const known = sample.members.filter(
    ({ group = BLANK_GROUP }) => group !== BLANK_GROUP && (group === "-" || !isUnknown(group)),
  );
  const levels = levelsOf(known);
  for (const { name, members } of levels) describe(sample, members, undefined, { group: name });

  const test = logRank(
    levels.flatMap(({ members }) => members.map(({ outcome }) => outcome)),
    levels.flatMap(({ members }, i) => members.map(() => i)),
  );
  const untested = lacking("No event happened while two groups were at risk.");
  const note = `${competes(sample) ? "Cause-specific. " : ""}Between the groups of ${column}.`;
  sample.add(undefined, "logrank_p", test?.p ?? untested, known.length, { note });
  sample.add(undefined, "logrank_chi_square", test?.chiSquare ?? untested, known.length, { note });

  // A level with no event has no finite ratio, and says nothing of the others'.
  const eventful = levels.filter(({ members }) => eventsIn(members) > 0);
  const members = eventful.flatMap((level) => level.members);
  addRatios(sample, levels, eventful, { members, covariates: [], terms: members.map(() => []) }, "");
  if (sample.plan.options.adjust.length > 0)
    addRatios(sample, levels, eventful, statedDesign(sample, members), "_adjusted");
  return { column, levels, reference: eventful[0]?.name, unknown: sample.members.length - known.length };
}

function addRatios(
  sample: Sample,
  levels: readonly Level[],
  eventful: readonly Level[],
  design: Design,
  suffix: "" | "_adjusted",
): void {
  const [reference, ...compared] = eventful;
  if (reference === undefined) return;
  const sets = compared.map(({ members }) => new Set(members));
  const ratios = compared.length > 0 ? fitRatios(design, (member) => sets.map((set) => Number(set.has(member)))) : [];
  const note = `${competes(sample) ? "Cause-specific. " : ""}Against ${reference.name}${suffix && `, adjusted for ${adjustmentText(sample)}`}.`;
  for (const level of levels.filter((own) => own !== reference)) {
    const { ratio, p, proportional } = ratios[compared.indexOf(level)] ?? noRatio("The group has no event.");
    const where = { group: level.name, note };
    sample.add(undefined, `hazard_ratio${suffix}`, ratio, design.members.length, where);
    sample.add(undefined, `hazard_ratio${suffix}_p`, p, design.members.length, where);
    sample.add(undefined, `proportional_hazards${suffix}_p`, proportional, design.members.length, where);
  }
}
