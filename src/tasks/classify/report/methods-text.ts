import { at } from "../../../core/at.ts";
import { counted } from "../../../core/words.ts";
import { comparisonMethods, intervalMethods } from "../../comparison/verdict.ts";
import type { Design } from "../evaluation/coded-labels.ts";
import { type Findings, matchRules, tierName } from "../evaluation/findings.ts";
import { FEWEST_TO_CALIBRATE } from "../rules/score-rule.ts";

const usesBlend = ({ options, context }: Design): boolean =>
  options.similarity === "blend" && context.arms.some(({ kind }) => kind === "encoder");

/** Says whether one item's labels depended on the other items, where an encoder decided. */
export function dependenceNote({ design, coded }: Findings): string | undefined {
  if (usesBlend(design))
    return "An encoder's labels were judged against the rest of the data set, without gold, so an item's labels depend on the other items.";
  const answered = design.systems.flatMap((system, i) =>
    system.role === "model" && system.arm.kind === "encoder"
      ? [at(coded.systems, i).filter((code) => code >= 0).length]
      : [],
  );
  return answered.length > 0 ? calibrationNote(design, Math.max(...answered)) : undefined;
}

function calibrationNote({ options }: Design, items: number): string | undefined {
  if (!options.calibrate) return undefined;
  return items >= FEWEST_TO_CALIBRATE
    ? "Each label's similarity was standardised over the data set, without gold, so an item's labels depend on the other items."
    : `Similarities were used raw, as there were fewer than ${FEWEST_TO_CALIBRATE} items to standardise them over.`;
}

function multiRule({ design: { options }, coded }: Findings): string {
  const calibrated = options.calibrate && coded.gold.length >= FEWEST_TO_CALIBRATE;
  const rule = calibrated
    ? `its standard score was at least ${options.threshold}`
    : `its score was positive and either at least ${options.threshold} standard deviation above the mean of the item's labels or within a tenth of their range from the best`;
  return `A label applied where ${rule}${options["allow-none"] ? "" : "; the best label always did"}.`;
}

/** The task's part of the methods paragraph. Every clause follows from the options. */
export function methodsOf(findings: Findings): string {
  const { design, coded, n } = findings;
  const { options, context, labels, systems } = design;
  const embeds = context.arms.some(({ kind }) => kind === "encoder");
  const each = options.multi ? `${options["allow-none"] ? "any number" : "one or more"} of` : `${options.top} of`;
  const lower = options.tiers.filter((tier) => tier > 1);
  const baselines = new Set(
    systems.flatMap((system) => (system.role === "baseline" ? [baselineNames[system.rule]] : [])),
  );
  const usesRawRule = (embeds && !usesBlend(design)) || baselines.has(baselineNames.tfidf);
  const rawRule = usesRawRule
    ? [calibrationNote(design, coded.gold.length), options.multi && multiRule(findings)].filter(Boolean)
    : [];
  const sentences = [
    `Each of ${counted(coded.gold.length, "item")} was given ${each} ${counted(labels.length, "label")}.`,
    options.pred && `Predictions made elsewhere were read from ${options.pred.join(", ")}.`,
    ...design.described,
    usesBlend(design) && dependenceNote(findings),
    rawRule.length > 0 && `For ${embeds && !usesBlend(design) ? "similarities" : "TF-IDF"}: ${rawRule.join(" ")}`,
    lower.length > 0 &&
      `Predictions at ${lower.map(tierName).join(" and ")} were rolled up to Tier I, a parent taking its best child's score.`,
    n > 0 &&
      `Predictions were scored against the gold labels of ${counted(n, "item")}, matching ${matchRules[options.match]}. Invalid and failed answers counted as misses, which lowers recall but not precision. ` +
        `Blank gold ${options["blank-gold"] === "no-label" ? "meant no label" : "was not scored"}. Macro-F1 averages over all the labels, an unused one counting as 0. ` +
        `Baselines were ${[...baselines].join("; ")}. ${intervalMethods(context, "items")}`,
    n > 0 && comparisonMethods(findings),
    design.source && `Source of the labels: ${design.source}`,
  ];
  return sentences.filter(Boolean).join(" ");
}

const baselineNames = {
  tfidf: "TF-IDF similarity to the labels' names, aliases and descriptions",
  words: "the same rule as the encoders' blend, from its word matches alone",
  majority: "the gold's commonest labels for every item",
  random: "random labels",
  "all-labels": "all labels",
} as const;
