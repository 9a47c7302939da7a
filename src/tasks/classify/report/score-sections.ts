import { at } from "../../../core/at.ts";
import type { BarsBlock, Block, Section, TableBlock } from "../../../core/blocks.ts";
import { counted } from "../../../core/words.ts";
import { differenceSection, groupSection } from "../../../scoring/blocks.ts";
import { type Findings, matchRules, metricNames, tierName } from "../evaluation/findings.ts";
import { averagedFamilies, OVER_TIERS, poolsOf, withoutTier } from "../evaluation/pools.ts";
import { headlineOf } from "../options.ts";

export function scoreTable({ design, estimate, n }: Findings): TableBlock {
  const accuracy = headlineOf(design.options) === "accuracy";
  const metrics = ["micro_f1", "macro_f1", "weighted_f1", "kappa", ...(accuracy ? ["accuracy"] : [])];
  return {
    kind: "table",
    title: `Scores on ${counted(n, "item")}, with 95% intervals`,
    head: ["Model", "Micro-F1", "Macro-F1", "Weighted F1", "Kappa", ...(accuracy ? ["Accuracy"] : [])],
    rows: design.systems.map(({ name }) => [name, ...metrics.map((metric) => estimate(name, metric))]),
  };
}

export function scoreSections(findings: Findings): Section[] {
  const { design, coded, estimate } = findings;
  const baselines =
    "A baseline shows what can be had with no model: by matching words, by always giving the commonest label, by guessing, or by giving every label.";
  const guide =
    "F1 runs from 0 to 1, and is high only if a model finds the expert's labels and adds few wrong ones. Micro-F1 counts every " +
    "label given, macro-F1 gives each label equal weight, and weighted F1 weighs each by how common it is. Kappa is agreement " +
    `beyond chance: 0 is chance and 1 is perfect. Matching is ${matchRules[design.options.match]}.`;
  const macro = estimate(at(design.systems, 0).name, "macro_f1");
  const rough = macro.defined ? macro.note : undefined;
  const scores = {
    ...scoreTable(findings),
    caption: `Kappa uses an item's first label.${rough ? ` Macro-F1: ${rough}` : ""}`,
  };
  const means = averagedFamilies(design).filter(({ name }) => name.endsWith(OVER_TIERS));
  return [
    {
      title: "All the scores",
      blocks: [scores, { kind: "text", text: guide }, { kind: "text", text: baselines }],
    },
    differenceSection(findings),
    { title: "Scores by tier and pool", blocks: byTier(findings) },
    groupSection(findings, {
      column: design.options.data.group,
      values: coded.groups.keys(),
      arms: [...design.systems, ...means].map(({ name }) => name),
    }),
  ];
}

function byTier({ design, estimate }: Findings): Block[] {
  const { systems, options, context } = design;
  if (options.tiers.length === 1 && Object.keys(context.pools).length === 0) return [];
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
              label: `${tierName(tier)} · ${withoutTier(arm)}`,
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
    head: ["Model", ...options.tiers.map(tierName), "Mean"],
    rows: stems.map((stem) => [
      stem,
      ...[...options.tiers.map((tier) => `/tier-${tier}`), OVER_TIERS].map((end) => estimate(stem + end, metric)),
    ]),
  };
  return [...figures, ...(stems.length > 0 ? [table] : [])];
}
