import type { Cell, CurvesBlock, Section, TableBlock } from "../../../core/blocks.ts";
import { estimateText, pClause, pText, shareText } from "../../../core/estimate.ts";
import { capital, counted, listed } from "../../../core/words.ts";
import { titleOfField } from "../../../fields/values.ts";
import type { Levels } from "../evaluation/by-group.ts";
import { EVENTS_PER_TERM } from "../evaluation/covariates.ts";
import { adjustmentText } from "../evaluation/hazard-ratios.ts";
import { competes, eventsIn, type Sample } from "../evaluation/sample.ts";
import { unitOf } from "../options.ts";
import { medianText } from "./cohort-tables.ts";
import { curvesOf } from "./figures.ts";
import { atHorizon, curveName, dashed } from "./words.ts";

const [MOST_CURVES, MOST_NAMED] = [8, 5];

export interface GroupSurvival extends Levels {
  readonly sample: Sample;
}

const withUnit = ({ plan }: Sample, name: string): string => titleOfField({ name, unit: unitOf(plan.options, name) });

/** In their own order. */
function largestOf(levels: Levels["levels"], count: number): Levels["levels"] {
  const largest = levels.toSorted((a, b) => b.members.length - a.members.length).slice(0, count);
  return levels.filter((level) => largest.includes(level));
}

export function groupCurves({ sample, column, levels }: GroupSurvival): CurvesBlock {
  const largest = largestOf(levels, MOST_CURVES);
  const [test, unit] = [sample.estimate(undefined, "logrank_p"), unitOf(sample.plan.options, column)];
  return curvesOf(sample, {
    name: `curves-${sample.endpoint.name}-by-${column}`,
    title: `${capital(curveName(sample))}, by ${withUnit(sample, column)}`,
    remark:
      largest.length < levels.length
        ? ` The ${MOST_CURVES} largest of ${levels.length} groups are drawn, and the test is of all.`
        : "",
    notes: test.defined ? [`Log-rank ${pClause(test)}`] : [],
    groups: largest.map(({ name, members }) => ({
      label: unit && /\d$/.test(name) ? `${name} ${unit}` : name,
      members,
    })),
  });
}

export function groupTable({ sample, column, levels, reference }: GroupSurvival): TableBlock {
  const { horizon, options } = sample.plan;
  const { metric, heading } = atHorizon(sample);
  const suffixes = options.adjust.length > 0 ? ["", "_adjusted"] : [""];
  const rows = levels.map(({ name: group, members }): Cell[] => {
    const of = (name: string) => sample.estimate(undefined, name, { group });
    const ratios = suffixes.flatMap((suffix) =>
      group === reference
        ? ["1 (reference)", ""]
        : [dashed(of(`hazard_ratio${suffix}`)), pText(of(`hazard_ratio${suffix}_p`))],
    );
    const share = of(metric);
    const median = competes(sample) ? [] : [medianText(sample, of("median_survival"))];
    return [group, members.length, eventsIn(members), share.defined ? { share } : "–", ...median, ...ratios];
  });
  const ratio = competes(sample) ? "Cause-specific hazard ratio" : "Hazard ratio";
  return {
    kind: "table",
    title: `${capital(sample.endpoint.name)} in each group of ${column}`,
    caption: `Brackets hold 95% intervals. A dash means that the group has no event, or that nobody in it was followed so long.${options.adjust.length > 0 ? ` The adjustment is for ${adjustmentText(sample)}.` : ""}`,
    head: [
      withUnit(sample, column),
      "Patients",
      "Events",
      heading,
      ...(competes(sample) ? [] : [`Median (${horizon.unit})`]),
      ...suffixes.flatMap((suffix) => [suffix ? "Adjusted" : ratio, "p"]),
    ],
    rows,
  };
}

export const groupSection = (own: GroupSurvival): Section => ({
  title: `${capital(own.sample.endpoint.name)}, by ${own.column}`,
  blocks: [groupCurves(own), groupTable(own)],
});

export function groupsFound({ sample, column, levels, reference }: GroupSurvival): string[] {
  const test = sample.estimate(undefined, "logrank_p");
  const { metric, heading } = atHorizon(sample);
  if (!test.defined) return [`The groups of ${column} can't be compared for ${sample.endpoint.name}. ${test.reason}`];
  const largest = largestOf(levels, MOST_NAMED);
  // A group such as 2 would be lost among the figures.
  const called = (group = ""): string => (/^[\d<>≤≥]/.test(group) ? `${column} ${group}` : group);
  const named = (name: string, text: typeof shareText): string[] =>
    largest.flatMap(({ name: group }) => {
      const estimate = sample.estimate(undefined, name, { group });
      return estimate.defined ? `${text(estimate)} for ${called(group)}` : [];
    });
  const [shares, ratios] = [named(metric, shareText), named("hazard_ratio", estimateText)];
  return [
    `The risk of ${sample.endpoint.words} ${test.value < 0.05 ? "differs" : "is not shown to differ"} by ${column} (log-rank ${pClause(test)}).`,
    [
      largest.length < levels.length &&
        `These are the ${largest.length} largest of ${levels.length} groups. \`map\` merges groups.`,
      shares.length > 0 && `${heading}: ${listed(shares, MOST_NAMED)}.`,
      ratios.length > 0 &&
        `Against ${called(reference)}, the hazard ratio is ${listed(ratios, MOST_NAMED)}. Brackets hold 95% intervals.`,
    ]
      .filter(Boolean)
      .join(" "),
  ].filter(Boolean);
}

export function groupCaveats({ sample, column, levels, unknown }: GroupSurvival): string[] {
  const namesOf = (test: (level: Levels["levels"][number]) => boolean): string =>
    listed(levels.filter(test).map(({ name }) => name));
  const few = namesOf(({ members }) => eventsIn(members) < EVENTS_PER_TERM);
  const changing = namesOf(({ name }) => sample.value(undefined, "proportional_hazards_p", { group: name }) < 0.05);
  const about = `For ${sample.endpoint.name} by ${column},`;
  return [
    unknown > 0 && `${about} ${counted(unknown, "patient")} with no value ${unknown === 1 ? "is" : "are"} left out.`,
    few && `${about} these have under ${EVENTS_PER_TERM} events, so their figures are rough: ${few}.`,
    changing && `${about} the hazard ratio of ${changing} changes over time, and is only an average.`,
    sample.plan.options.adjust.length === 0 &&
      `${about} nothing is adjusted for, so the groups may differ in other ways. \`adjust\` names covariates.`,
  ].filter((sentence) => typeof sentence === "string" && sentence !== "") as string[];
}
