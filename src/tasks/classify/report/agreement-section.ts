import { at } from "../../../core/at.ts";
import type { Block, HeatMapBlock, Section, TableBlock } from "../../../core/blocks.ts";
import { percent } from "../../../core/estimate.ts";
import { FEWEST_SHOWN } from "../../../scoring/blocks.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { EXPERTS, expertNames } from "../evaluation/agreement.ts";
import { type Findings, tierName } from "../evaluation/findings.ts";
import { poolsOf, withoutTier } from "../evaluation/pools.ts";

export function agreementSection(findings: Findings): Section {
  const { design, find, estimate, n } = findings;
  const arms = contenders(design).map((i) => at(design.systems, i));
  const pools = poolsOf(design).map(({ name }) => name);
  const experts = expertNames(design);
  const table = (title: string, caption: string, head: string[], rows: TableBlock["rows"]): Block[] =>
    rows.length > 0 ? [{ kind: "table", title, caption, head, rows }] : [];

  const heatMaps = design.options.tiers.flatMap((tier): HeatMapBlock[] => {
    const names = arms.filter((arm) => arm.tier === tier).map(({ name }) => name);
    const short = names.map(withoutTier);
    const cells = names.map((a) =>
      names.map((b) => {
        const share = (find(a, "agreement", { versus: b }) ?? find(b, "agreement", { versus: a }))?.estimate;
        return share?.defined ? { shade: share.value, text: percent(share.value) } : undefined;
      }),
    );
    const title = `Agreement between models${design.options.tiers.length > 1 ? ` at ${tierName(tier)}` : ""}`;
    const caption =
      "The share of items on which two models give the same first label. An invalid answer agrees with nothing.";
    return names.length > 1
      ? [{ kind: "heat-map", name: `agreement-tier-${tier}`, title, caption, rows: short, columns: short, cells }]
      : [];
  });
  const withExperts = [...experts, ...arms.map(({ name }) => name)].flatMap((arm) =>
    experts.flatMap((versus) => {
      const kappa = find(arm, "kappa", { versus });
      return kappa ? [[arm, versus, kappa.estimate, estimate(arm, "agreement", { versus }), kappa.n]] : [];
    }),
  );

  const blocks = [
    ...table(
      "Agreement with the expert",
      "Agreement is the share of items with the same first label. A row for several models is their mean.",
      ["Model", "Cohen's kappa", "Agreement"],
      n < FEWEST_SHOWN
        ? []
        : [...arms.map(({ name }) => name), ...pools].map((arm) => [
            arm,
            estimate(arm, "kappa"),
            estimate(arm, "agreement"),
          ]),
    ),
    ...table(
      "Agreement among the models",
      "Alpha is agreement beyond chance, with invalid answers as missing. Consensus is the share of items on which all give the same first label.",
      ["Models", "Krippendorff's alpha", "Consensus"],
      [...pools, EXPERTS]
        .filter((arm) => find(arm, "alpha"))
        .map((arm) => [arm, estimate(arm, "alpha"), estimate(arm, "consensus")]),
    ),
    ...table(
      "Agreement with each expert",
      "How far experts agree with each other shows what can be asked of a model.",
      ["Rater", "Against", "Cohen's kappa", "Agreement", "Items"],
      withExperts,
    ),
    ...heatMaps,
  ];
  const text =
    "Where an item has several labels, every figure in this section uses the first. Brackets hold 95% intervals.";
  return { title: "Agreement beyond chance", blocks: blocks.length > 0 ? [{ kind: "text", text }, ...blocks] : [] };
}
