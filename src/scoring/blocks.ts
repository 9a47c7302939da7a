import { at } from "../core/at.ts";
import type { BarsBlock, Block, Cell, Section, TableBlock } from "../core/blocks.ts";
import { decimal, pText } from "../core/estimate.ts";
import { capital } from "../core/words.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../stats/intervals.ts";
import { FEWEST_DIFFERING } from "./compare.ts";
import type { Comparison } from "./comparison.ts";
import { bestArm } from "./verdict.ts";

/** A score on fewer items says next to nothing, so it is left to metrics.csv. */
export const FEWEST_SHOWN = 10;

const MOST_GROUPS = 40;
const MOST_PAIRS = 25;

export function scoreBars({ systems, metric, metricName, estimate }: Comparison): BarsBlock {
  return {
    kind: "bars",
    name: "scores",
    title: `Agreement with the expert: ${metricName}`,
    caption: "Lines are 95% intervals. Grey bars are baselines, which use no language model.",
    axis: capital(metricName),
    bars: systems.map(({ name, role }) => ({
      label: name,
      estimate: estimate(name, metric),
      series: role === "baseline" ? undefined : 0,
    })),
  };
}

export function differenceSection(comparison: Comparison): Section {
  return {
    title: "Which differences are real",
    blocks: comparison.n < FEWEST_FOR_BOOTSTRAP ? [] : [differences(comparison)],
  };
}

function differences(comparison: Comparison): TableBlock {
  const { systems, primary, metric, metricName, pairs, find } = comparison;
  const best = bestArm(comparison);
  const shown =
    pairs.length <= MOST_PAIRS
      ? pairs
      : pairs.filter(({ a, b }, i) => a === best || b === best || (primary && i === 0));
  const rows = shown.map(({ a, b, few, difference, simultaneous }, i): Cell[] => {
    const [arm, versus] = [at(systems, a).name, at(systems, b).name];
    const tests = [metric, "mcnemar"].flatMap((test) => {
      const both = [`${test}_p`, `${test}_p_holm`].flatMap((name) => find(arm, name, { versus })?.estimate ?? []);
      return both.length === 0 ? [] : [both.every(({ defined }) => defined) ? both.map(pText).join(" / ") : "–"];
    });
    return [
      primary && i === 0 ? `${arm} (planned)` : arm,
      versus,
      ...(few && difference.defined ? [decimal(difference.value), "–"] : [difference, simultaneous]),
      ...tests,
    ];
  });
  const head = ["Model", "Against", "Difference", "Simultaneous", "p / Holm p", "McNemar p / Holm p"].slice(
    0,
    rows[0]?.length,
  );
  const caption =
    "A difference is real beyond chance where its simultaneous interval leaves out 0; for a planned comparison, its own interval is enough. " +
    `The simultaneous intervals and each Holm adjustment cover one family: the ${pairs.length} pairs of a model with another model or a baseline. ` +
    `A dash means no bootstrap interval or test, as the two models differ on fewer than ${FEWEST_DIFFERING} items.` +
    (head.length > 5 ? " McNemar's exact test compares the items that only one of the two got right." : "") +
    (shown === pairs ? "" : " Only the best model's pairs are shown; metrics.csv has all.");
  return { kind: "table", title: `Paired differences in ${metricName}`, caption, head, rows };
}

/** These arms' scores for each value of the group column. */
export function groupSection(
  { metric, metricName, find }: Comparison,
  { column, values, arms }: { column: string | undefined; values: Iterable<string>; arms: readonly string[] },
): Section {
  const groups = [...values].flatMap((group) => {
    const n = find(at(arms, 0), metric, { group })?.n;
    return n === undefined || n < FEWEST_SHOWN ? [] : [{ group, n }];
  });
  const shown = groups.length > MOST_GROUPS ? groups.sort((a, b) => b.n - a.n).slice(0, MOST_GROUPS) : groups;
  const cell = (arm: string, group: string): Cell => find(arm, metric, { group })?.estimate ?? "";
  const tables: Block[] = [];
  for (let start = 0; start < shown.length; start += 4) {
    const part = shown.slice(start, start + 4);
    const head = ["Model", ...part.map(({ group, n }) => `${group} (n = ${n})`)];
    tables.push({
      kind: "table",
      title: `Each group's ${metricName}${start > 0 ? ", continued" : ""}`,
      head,
      rows: arms.map((arm) => [arm, ...part.map(({ group }) => cell(arm, group))]),
    });
  }
  const rest = shown === groups ? "" : ` The ${MOST_GROUPS} largest of ${groups.length} groups are shown.`;
  const text = `Groups are the values of "${column}". Those with under ${FEWEST_SHOWN} scored items are left to metrics.csv, which has every metric for each.${rest}`;
  return { title: "Scores by group", blocks: tables.length > 0 ? [{ kind: "text", text }, ...tables] : [] };
}
