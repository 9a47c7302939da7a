import { at } from "../../../core/at.ts";
import {
  type BarsBlock,
  type Block,
  type Cell,
  decimal,
  type Estimate,
  type Section,
  type TableBlock,
} from "../../../core/evaluation.ts";
import { counted } from "../../../core/words.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../../../stats/intervals.ts";
import { headlineOf } from "../options.ts";
import { FEWEST_DIFFERING } from "./compare.ts";
import { type Findings, matchRules, metricNames, tierName } from "./findings.ts";
import { averagedFamilies, OVER_TIERS, poolsOf } from "./pools.ts";
import { bestArm } from "./verdict.ts";

const MOST_GROUPS = 40;
const MOST_PAIRS = 25;

export function scoreTable({ design, estimate, n }: Findings): TableBlock {
  const accuracy = headlineOf(design.options) === "accuracy";
  const metrics = ["micro_f1", "macro_f1", "weighted_f1", "kappa", ...(accuracy ? ["accuracy"] : [])];
  return {
    kind: "table",
    title: `Scores on ${counted(n, "item")}, with 95% intervals`,
    head: ["Arm", "Micro-F1", "Macro-F1", "Weighted F1", "Kappa", ...(accuracy ? ["Accuracy"] : [])],
    rows: design.systems.map(({ name }) => [name, ...metrics.map((metric) => estimate(name, metric))]),
  };
}

export function scoreSections(findings: Findings): Section[] {
  const { design, estimate } = findings;
  const metric = headlineOf(design.options);
  const bars: BarsBlock = {
    kind: "bars",
    name: "scores",
    title: `Each arm's ${metricNames[metric]}`,
    caption: "Lines are 95% intervals. Grey bars are baselines, which use no language model.",
    axis: metricNames[metric],
    bars: design.systems.map(({ name, role }) => ({
      label: name,
      estimate: estimate(name, metric),
      series: role === "baseline" ? undefined : 0,
    })),
  };
  const arms =
    "An arm is one model with one way of asking it. A baseline shows what can be had with no model: by matching words " +
    "(tfidf), by always giving the commonest label (majority), at random, or by giving all labels.";
  const guide =
    "F1 runs from 0 to 1, and is high only if an arm finds the expert's labels and adds few wrong ones. Micro-F1 counts every " +
    "label given, macro-F1 gives each label equal weight, and weighted F1 weighs each by how common it is. Kappa is agreement " +
    `beyond chance: 0 is chance and 1 is perfect. Matching is ${matchRules[design.options.match]}.`;
  const tooFew = `With fewer than ${FEWEST_FOR_BOOTSTRAP} scored items this can't be told, and the intervals on this page are likely too narrow.`;
  const macro = estimate(at(design.systems, 0).name, "macro_f1");
  const rough = macro.defined ? macro.note : undefined;
  const scores = {
    ...scoreTable(findings),
    caption: `Kappa uses an item's first label.${rough ? ` Macro-F1: ${rough}` : ""}`,
  };
  return [
    { title: "Scores", blocks: [{ kind: "text", text: arms }, bars, { kind: "text", text: guide }, scores] },
    {
      title: "Which differences are real",
      blocks: [findings.n < FEWEST_FOR_BOOTSTRAP ? { kind: "text", text: tooFew } : differences(findings)],
    },
    { title: "Scores by tier and pool", blocks: byTier(findings) },
    { title: "Scores by group", blocks: byGroup(findings) },
  ];
}

function differences(findings: Findings): TableBlock {
  const { design, comparisons, find } = findings;
  const metric = headlineOf(design.options);
  const best = bestArm(findings);
  const shown =
    comparisons.length <= MOST_PAIRS
      ? comparisons
      : comparisons.filter(({ a, b }, i) => a === best || b === best || (design.primary && i === 0));
  const rows = shown.map(({ a, b, few, difference, simultaneous }, i): Cell[] => {
    const [arm, versus] = [at(design.systems, a).name, at(design.systems, b).name];
    const tests = [metric, "mcnemar"].flatMap((test) => {
      const both = [`${test}_p`, `${test}_p_holm`].flatMap((name) => find(arm, name, { versus })?.estimate ?? []);
      return both.length === 0 ? [] : [both.every(({ defined }) => defined) ? both.map(pText).join(" / ") : "–"];
    });
    return [
      design.primary && i === 0 ? `${arm} (planned)` : arm,
      versus,
      ...(few && difference.defined ? [decimal(difference.value), "–"] : [difference, simultaneous]),
      ...tests,
    ];
  });
  const head = ["Arm", "Against", "Difference", "Simultaneous", "p / Holm p", "McNemar p / Holm p"].slice(
    0,
    rows[0]?.length,
  );
  const caption =
    "A difference is real beyond chance where its simultaneous interval leaves out 0; for a planned comparison, its own interval is enough. " +
    `The simultaneous intervals and each Holm adjustment cover one family: the ${comparisons.length} pairs of an arm with another arm or a baseline. ` +
    `A dash means no bootstrap interval or test, as the two arms differ on fewer than ${FEWEST_DIFFERING} items.` +
    (head.length > 5 ? " McNemar's exact test compares the items that only one of the two got right." : "") +
    (shown === comparisons ? "" : " Only the best arm's pairs are shown; metrics.csv has all.");
  return { kind: "table", title: `Paired differences in ${metricNames[metric]}`, caption, head, rows };
}

function pText(p: Estimate): string {
  return !p.defined ? "–" : p.value < 0.001 ? "<0.001" : p.value.toFixed(3);
}

function byTier({ design, estimate }: Findings): Block[] {
  const { systems, options, setting } = design;
  if (options.tiers.length === 1 && Object.keys(setting.pools).length === 0) return [];
  const metric = headlineOf(design.options);
  const pools = poolsOf(design);
  const figures = [...new Set(pools.map(({ pool }) => pool))].map(
    (pool): BarsBlock => ({
      kind: "bars",
      name: `by-tier-${pool}`,
      title: `Pool "${pool}": ${metricNames[metric]} by tier`,
      caption:
        "Predictions at each tier are rolled up to Tier I and scored there. Lines are 95% intervals; grey bars are the pool's means.",
      axis: metricNames[metric],
      bars: pools
        .filter((family) => family.pool === pool)
        .flatMap(({ name, tier, members }) => [
          ...members
            .map((i) => at(systems, i).name)
            .map((arm) => ({
              label: `${tierName(tier)} · ${arm.replace(/\/tier-\d+$/, "")}`,
              estimate: estimate(arm, metric),
              series: tier - 1,
            })),
          ...(members.length > 1 ? [{ label: `${tierName(tier)} · mean`, estimate: estimate(name, metric) }] : []),
        ]),
    }),
  );
  const stems = averagedFamilies(design).flatMap(({ name }) =>
    name.endsWith(OVER_TIERS) ? [name.slice(0, -OVER_TIERS.length)] : [],
  );
  const table: TableBlock = {
    kind: "table",
    title: `Each tier's ${metricNames[metric]}, and their mean`,
    head: ["Arm", ...options.tiers.map(tierName), "Mean"],
    rows: stems.map((stem) => [
      stem,
      ...[...options.tiers.map((tier) => `/tier-${tier}`), OVER_TIERS].map((end) => estimate(stem + end, metric)),
    ]),
  };
  return [...figures, ...(stems.length > 0 ? [table] : [])];
}

function byGroup({ design, tally, find }: Findings): Block[] {
  const metric = headlineOf(design.options);
  const arms = [...design.systems, ...averagedFamilies(design).filter(({ name }) => name.endsWith(OVER_TIERS))].map(
    ({ name }) => name,
  );
  const groups = [...tally.groups.keys()].flatMap((group) => {
    const n = find(at(arms, 0), metric, { group })?.n;
    return n === undefined ? [] : [{ group, n }];
  });
  const shown = groups.length > MOST_GROUPS ? groups.sort((a, b) => b.n - a.n).slice(0, MOST_GROUPS) : groups;
  const cell = (arm: string, group: string): Cell => find(arm, metric, { group })?.estimate ?? "";
  const tables: Block[] = [];
  for (let start = 0; start < shown.length; start += 4) {
    const part = shown.slice(start, start + 4);
    const head = ["Arm", ...part.map(({ group, n }) => `${group} (n = ${n})`)];
    tables.push({
      kind: "table",
      title: `Each group's ${metricNames[metric]}${start > 0 ? ", continued" : ""}`,
      head,
      rows: arms.map((arm) => [arm, ...part.map(({ group }) => cell(arm, group))]),
    });
  }
  const rest = shown === groups ? "" : ` The ${MOST_GROUPS} largest of ${groups.length} groups are shown.`;
  const text = `Groups are the values of "${design.options.data.group}". metrics.csv has every metric for each.${rest}`;
  return tables.length > 0 ? [{ kind: "text", text }, ...tables] : [];
}
