import { at } from "../../../core/at.ts";
import type { BarsBlock, Block, Cell, PanelsBlock, Section, TableBlock } from "../../../core/blocks.ts";
import { type Estimate, estimateText, pText } from "../../../core/estimate.ts";
import { capital, counted } from "../../../core/words.ts";
import type { Findings } from "../evaluation/findings.ts";
import { FEWEST_IN_PERIOD, periodsOf, yearsOf } from "../evaluation/periods.ts";

const [MOST_BARS, MOST_PANELS, MOST_ROWS] = [20, 12, 300];

/** Of groups that are not years. */
const MOST_GROUPS = 12;

export const leadName = ({ design }: Findings): string => at(design.systems, design.lead).name;
const isCorrected = ({ coded }: Findings): boolean => coded.sample.basis !== "none";

/** The best that is known: corrected if there is a sample, and otherwise the model's own. */
export function shareOf(findings: Findings, label: string, group?: string, prefix = ""): Estimate {
  const metric = isCorrected(findings) ? "prevalence" : "raw_prevalence";
  return findings.estimate(leadName(findings), prefix + metric, { label, group });
}

function rawShareOf(findings: Findings, label: string, group?: string, prefix = ""): number | undefined {
  const raw = findings.estimate(leadName(findings), `${prefix}raw_prevalence`, { label, group });
  return isCorrected(findings) && raw.defined ? raw.value : undefined;
}

/** The labels, the commonest first. */
export function byShare(findings: Findings): string[] {
  const shares = findings.design.labels.map((label) => ({ label, share: shareOf(findings, label) }));
  const numberOf = ({ share }: { share: Estimate }): number => (share.defined ? share.value : 0);
  return shares.sort((a, b) => numberOf(b) - numberOf(a)).map(({ label }) => label);
}

function cutTo(findings: Findings, most: number): { labels: string[]; cut: string } {
  const all = byShare(findings);
  return {
    labels: all.slice(0, most),
    cut: all.length > most ? ` The ${most} commonest of ${all.length} labels are shown.` : "",
  };
}

const UNCORRECTED = "The model's own shares, which no expert's sample has corrected. They should not be quoted.";

export function shareBars(findings: Findings): BarsBlock {
  const { labels, cut } = cutTo(findings, MOST_BARS);
  const source =
    findings.coded.sample.basis === "whole"
      ? "Bars are the expert's shares."
      : "Bars are corrected shares, with 95% intervals.";
  return {
    kind: "bars",
    name: "shares",
    title: "Each label's share of the items",
    caption:
      (isCorrected(findings) ? `${source} Rings are the uncorrected ones of ${leadName(findings)}.` : UNCORRECTED) +
      cut,
    axis: `${isCorrected(findings) ? "Share" : "The model's uncorrected share"} of ${counted(findings.total, "item")}`,
    percent: true,
    bars: labels.map((label) => ({
      label,
      estimate: shareOf(findings, label),
      ring: rawShareOf(findings, label),
      series: 0,
    })),
  };
}

/** All the periods or years, or the largest of other groups, with what the names of their metrics start with. */
function shownGroups({ coded }: Findings): { groups: string[]; unit: "period" | "year" | "group"; prefix: string } {
  const [periods, years] = [periodsOf(coded), yearsOf(coded)];
  if (periods.length > 0) return { groups: periods.map(({ name }) => name), unit: "period", prefix: "period_" };
  if (years.length > 0) return { groups: years, unit: "year", prefix: "" };
  const largest = [...coded.groups].sort((a, b) => b[1].length - a[1].length).slice(0, MOST_GROUPS);
  const groups = [...coded.groups.keys()].filter((group) => largest.some(([name]) => name === group));
  return { groups, unit: "group", prefix: "" };
}

export function sharePanels(findings: Findings): PanelsBlock {
  const { labels, cut } = cutTo(findings, MOST_PANELS);
  const { groups, unit, prefix } = shownGroups(findings);
  const overTime = unit !== "group";
  const by = overTime ? "year" : (findings.design.options.data.group ?? "group");
  const corrected = {
    period: `Years are taken together until they hold ${FEWEST_IN_PERIOD} of the expert's labels, and a level line spans each such period. More labels would give shorter periods and narrower intervals.`,
    year: "Each year's share rests on the expert's labels from that year.",
    group:
      "Each group's share is corrected by the expert's labels from that group alone, so one with few has a wide 95% interval, and one with none has only the model's share.",
  }[unit];
  const rest =
    findings.coded.groups.size > groups.length && !overTime ? ` The ${groups.length} largest groups are shown.` : "";
  return {
    kind: "panels",
    name: overTime ? "shares-by-year" : "shares-by-group",
    title: `Each label's share, by ${by}`,
    caption: (isCorrected(findings) ? corrected : UNCORRECTED) + cut + rest,
    groups,
    overTime,
    keys: isCorrected(findings)
      ? [`Corrected ${unit === "period" ? "by period" : "share"}, with 95% interval`, "The model's own share"]
      : ["The model's own share, uncorrected"],
    panels: labels.map((label) => ({
      title: label,
      points: groups.map((group) => ({
        estimate: shareOf(findings, label, group, prefix),
        ring: rawShareOf(findings, label, group, prefix),
      })),
    })),
  };
}

const asShare = (share: Estimate): Cell => (share.defined ? { share } : "–");

function shareTable(findings: Findings): TableBlock {
  const { labels, cut } = cutTo(findings, MOST_ROWS);
  const metrics = ["prevalence", "raw_prevalence", "expert_prevalence", "population_prevalence"];
  return {
    kind: "table",
    title: "Each label's share, with 95% intervals",
    caption: `The corrected share is of these very items. The last column allows also for their being a sample of a wider literature or population.${cut}`,
    head: ["Label", "Corrected share", "The model's own", "The expert's sample alone", "In the wider population"],
    rows: labels.map((label) => [
      label,
      ...metrics.map((metric) => asShare(findings.estimate(leadName(findings), metric, { label }))),
    ]),
  };
}

function trendTable(findings: Findings): TableBlock {
  const { labels, cut } = cutTo(findings, MOST_ROWS);
  const rows = labels.map((label) => {
    const of = (metric: string): Estimate =>
      findings.estimate(leadName(findings), `prevalence_trend${metric}`, { label });
    const slope = of("");
    const points = slope.defined
      ? estimateText(
          { defined: true, value: 100 * slope.value, low: 100 * (slope.low ?? 0), high: 100 * (slope.high ?? 0) },
          1,
        )
      : "–";
    return [label, points, pText(of("_p")), pText(of("_p_holm"))];
  });
  return {
    kind: "table",
    title: "Trends over the years",
    caption: `The slope of a straight line through the corrected share. Its test allows for the model's errors, also where they change over time. The adjusted p allows for testing every label.${cut}`,
    head: ["Label", "Percentage points a year", "p", "Adjusted p"],
    rows,
  };
}

function groupTable(findings: Findings): TableBlock {
  const { labels, cut } = cutTo(findings, MOST_PANELS);
  const { groups, unit, prefix } = shownGroups(findings);
  const rows = labels.flatMap((label) =>
    groups.map((group, i): Cell[] => {
      const find = (metric: string) => findings.find(leadName(findings), prefix + metric, { label, group });
      const corrected = isCorrected(findings)
        ? [find("expert_prevalence")?.n ?? 0, asShare(shareOf(findings, label, group, prefix))]
        : [];
      const raw = find("raw_prevalence");
      return [i === 0 ? label : "", group, raw?.n ?? 0, ...corrected, raw ? asShare(raw.estimate) : "–"];
    }),
  );
  const head = [
    "Label",
    capital(unit),
    "Items",
    ...(isCorrected(findings) ? ["In the random sample", "Corrected share"] : []),
    "The model's own",
  ];
  return {
    kind: "table",
    title: `Each label's share in each ${unit}`,
    caption: `metrics.csv has every label and ${unit === "group" ? unit : "year"}.${cut}`,
    head,
    rows,
    folded: true,
  };
}

export function shareSection(findings: Findings): Section {
  const { groups } = findings.coded;
  const hasTrend = isCorrected(findings) && yearsOf(findings.coded).length > 0;
  const blocks: Block[] = [
    shareBars(findings),
    ...(isCorrected(findings) ? [shareTable(findings)] : []),
    ...(hasTrend ? [trendTable(findings)] : []),
    ...(groups.size > 1 ? [sharePanels(findings), groupTable(findings)] : []),
  ];
  return { title: "Shares of the labels", blocks };
}
