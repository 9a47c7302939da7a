// Each label's share of the items: the model's own, the expert's sample's, and the one corrected by the other.
import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/estimate.ts";
import type { Metric } from "../../../core/evaluation.ts";
import { grouped } from "../../../core/grouped.ts";
import { counted } from "../../../core/words.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { columnOf, tabulate } from "../../../stats/column.ts";
import { holm } from "../../../stats/holm.ts";
import { wilsonBounds } from "../../../stats/intervals.ts";
import { correctedShare, type Stratum, sumOver, type Target } from "../../../stats/prevalence.ts";
import { correctedTrend } from "../../../stats/trend.ts";
import type { CodedLabels, Design } from "./coded-labels.ts";
import type { ExpertSample, Role } from "./expert-sample.ts";
import { periodsOf, yearsOf } from "./periods.ts";

/** Items that are alike in all that one label's share depends on. */
interface Lot {
  readonly items: number;
  readonly drawClass: number;
  readonly role: Role;
  readonly isAnswered: boolean;
  readonly flagged: boolean;
  readonly positive: boolean;
}

const isRandom = ({ role }: Lot): boolean => role === "random";
const isDrawn = ({ role }: Lot): boolean => role === "random" || role === "extra";
const itemsIn = (lots: readonly Lot[]): number => sumOver(lots, ({ items }) => items);

function countsOf(lots: readonly Lot[]): Stratum {
  const checked = lots.filter(isDrawn);
  return {
    items: itemsIn(lots),
    checked: itemsIn(checked),
    positive: itemsIn(checked.filter(({ positive }) => positive)),
  };
}

/** By the chance of being drawn, and within that by the model's label, as far as every part has a checked item. */
function stratified<Own extends Lot>(lots: readonly Own[]): Own[][] | undefined {
  const isChecked = (part: readonly Own[]): boolean => part.some(isDrawn);
  const partsOf = (whole: readonly Own[], keyOf: (lot: Own) => unknown): Own[][] | undefined => {
    const parts = [...grouped(whole, keyOf).values()];
    return parts.every(isChecked) ? parts : undefined;
  };
  const withoutExtras = lots.map((lot): Own => (lot.role === "extra" ? { ...lot, role: "none" } : lot));
  const classes = partsOf(lots, ({ drawClass }) => drawClass) ?? partsOf(withoutExtras, () => 0);
  return classes?.flatMap((part) => partsOf(part, ({ flagged }) => flagged) ?? [part]);
}

/** Gives each label's lots among some items. */
function lotsAmong(
  { lists, systems, rated, sample }: CodedLabels,
  system: number,
  items: readonly number[],
): (label: number) => Lot[] {
  const kindOf = (i: number) => {
    const item = at(items, i);
    return [at(sample.classes, item), at(sample.roles, item), at(at(systems, system), item), at(rated, item)] as const;
  };
  const kinds = tabulate(columnOf(items.length, (i) => kindOf(i).join(), kindOf));
  const has = (code: number, label: number): boolean => lists[code]?.includes(label) === true;
  return (label) =>
    kinds.map(([[drawClass, role, said, gold], items]) => ({
      items,
      drawClass,
      role,
      isAnswered: Boolean(lists[said]),
      flagged: has(said, label),
      positive: has(gold, label),
    }));
}

const NOTES: Readonly<Record<ExpertSample["basis"], string | undefined>> = {
  whole: "Every item has gold.",
  recorded: "From a random sample that is on record.",
  stated: "The study says that the items with gold are a random sample.",
  assumed: "Assumes that the items with gold are a random sample.",
  none: undefined,
};

const UNANSWERED: Estimate = { defined: false, reason: "The model answered none of these items." };
const UNCHECKED: Estimate = { defined: false, reason: "None of these items is in the expert's random sample." };

function shareRows(
  lots: readonly Lot[],
  basis: ExpertSample["basis"],
): Pick<Metric, "metric" | "estimate" | "n" | "note">[] {
  const [n, note] = [itemsIn(lots), NOTES[basis]];
  const raw = {
    metric: "raw_prevalence",
    estimate: lots.some(({ isAnswered }) => isAnswered)
      ? ({ defined: true, value: itemsIn(lots.filter(({ flagged }) => flagged)) / n } as const)
      : UNANSWERED,
    n,
    note: "The model's own share, errors included. Not to be quoted.",
  };
  if (basis === "none") return [raw];
  const strata = stratified(lots)?.map(countsOf);
  const corrected = (target: Target): Estimate => (strata ? correctedShare(strata, target) : UNCHECKED);
  const { checked, positive } = countsOf(lots.filter(isRandom));
  const alone: Estimate =
    checked > 0 ? { defined: true, value: positive / checked, ...wilsonBounds(positive, checked) } : UNCHECKED;
  return [
    { metric: "prevalence", estimate: corrected("corpus"), n, note },
    raw,
    { metric: "expert_prevalence", estimate: alone, n: checked, note },
    { metric: "population_prevalence", estimate: corrected("population"), n, note },
  ];
}

function trendRows(
  byYear: readonly (readonly [string, (label: number) => Lot[]])[],
  labels: readonly string[],
): Omit<Metric, "arm">[] {
  const trends = labels.map((_, label) => {
    const lots = byYear.flatMap(([year, lotsOf]) => lotsOf(label).map((lot) => ({ ...lot, time: Number(year) })));
    const strata = stratified(lots)?.map((part) => part.map((lot) => ({ ...countsOf([lot]), time: lot.time })));
    return { n: itemsIn(lots), trend: strata && correctedTrend(strata) };
  });
  const adjusted = holm(trends.map(({ trend }) => trend?.p));
  const none: Estimate = { defined: false, reason: "No dated item was checked, or the label never varies." };
  const pOf = (value: number | undefined): Estimate => (value === undefined ? none : { defined: true, value });
  return trends.flatMap(({ n, trend }, i) =>
    [
      {
        metric: "prevalence_trend",
        estimate: trend?.slope ?? none,
        note: "The change in the corrected share for each year.",
      },
      { metric: "prevalence_trend_p", estimate: pOf(trend?.p), note: "Not adjusted." },
      {
        metric: "prevalence_trend_p_holm",
        estimate: pOf(adjusted[i]),
        note: `Holm-adjusted over ${counted(labels.length, "label")}.`,
      },
    ].map((row) => ({ ...row, label: at(labels, i), n })),
  );
}

export function measureShares(coded: CodedLabels, design: Design): Metric[] {
  const { labels, systems } = design;
  const { basis } = coded.sample;
  const years = basis === "none" ? [] : yearsOf(coded);
  const periods = periodsOf(coded);
  return contenders(design).flatMap((system) => {
    const whole = [undefined, lotsAmong(coded, system, [...coded.gold.keys()])] as const;
    const parts = [...coded.groups].map(([group, items]) => [group, lotsAmong(coded, system, items)] as const);
    const shares = [whole, ...parts].flatMap(([group, lotsOf]) =>
      labels.flatMap((label, i) => shareRows(lotsOf(i), basis).map((row) => ({ ...row, group, label }))),
    );
    const trends =
      years.length > 0
        ? trendRows(
            parts.filter(([group]) => years.includes(group)),
            labels,
          )
        : [];
    const ofPeriods = periods.flatMap(({ name: group, items }) => {
      const lotsOf = lotsAmong(coded, system, items);
      return labels.flatMap((label, i) =>
        shareRows(lotsOf(i), basis).map((row) => ({ ...row, metric: `period_${row.metric}`, group, label })),
      );
    });
    return [...shares, ...ofPeriods, ...trends].map((row) => ({ ...row, arm: at(systems, system).name }));
  });
}
