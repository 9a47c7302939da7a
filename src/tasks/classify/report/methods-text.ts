import { at } from "../../../core/at.ts";
import { grouped } from "../../../core/grouped.ts";
import type { Arm } from "../../../core/item.ts";
import { counted } from "../../../core/words.ts";
import { comparisonMethods, intervalMethods } from "../../../scoring/verdict.ts";
import { type ArmOptions, optionsOf } from "../arm-options.ts";
import type { Design } from "../evaluation/coded-labels.ts";
import { type Findings, matchRules, tierName } from "../evaluation/findings.ts";
import { withoutTier } from "../evaluation/pools.ts";
import { FEWEST_TO_CALIBRATE } from "../rules/score-rule.ts";
import { shareMethods } from "./share-sentences.ts";

const encoderArms = ({ options, context }: Design): { arm: Arm; options: ArmOptions }[] =>
  context.arms.filter(({ kind }) => kind === "encoder").map((arm) => ({ arm, options: optionsOf(options, arm) }));
const usesBlend = (design: Design): boolean =>
  encoderArms(design).some(({ options }) => options.similarity === "blend");

/** Says whether one item's labels depended on the other items, where an encoder decided. */
export function dependenceNote({ design, coded }: Findings): string | undefined {
  if (usesBlend(design))
    return "Each text's match to a label was judged against the rest of the data set, so an item's labels depend on the other items.";
  const answered = design.systems.flatMap((system, i) =>
    system.role === "model" && system.arm.kind === "encoder" && optionsOf(design.options, system.arm).calibrate
      ? [at(coded.systems, i).filter((code) => code >= 0).length]
      : [],
  );
  return answered.length > 0 ? calibrationNote(Math.max(...answered)) : undefined;
}

function calibrationNote(items: number): string {
  return items >= FEWEST_TO_CALIBRATE
    ? "Each label's similarity was standardised over the data set, without gold, so an item's labels depend on the other items."
    : `Similarities were used raw, as there were fewer than ${FEWEST_TO_CALIBRATE} items to standardise them over.`;
}

function multiRule(options: ArmOptions, items: number): string {
  const calibrated = options.calibrate && items >= FEWEST_TO_CALIBRATE;
  const rule = calibrated
    ? `its standard score was at least ${options.threshold}`
    : `its score was positive and either at least ${options.threshold} standard deviation above the mean of the item's labels or within a tenth of their range from the best`;
  return `A label applied where ${rule}${options["allow-none"] ? "" : "; the best label always did"}.`;
}

/** A sentence for each thing that is said of some systems, with all of whom it is said. */
function gathered(
  said: readonly (readonly [who: string, what: string])[],
  sentence: (who: string, what: string) => string,
): string[] {
  return [...grouped(said, ([, what]) => what)].flatMap(([what, sharing]) => {
    const who = new Set(sharing.map(([name]) => name));
    return what === "" ? [] : [sentence([...who].join(", "), what)];
  });
}

/** How scores that were not blended became labels. */
function rawRules({ design, coded }: Findings, hasTfidf: boolean): string[] {
  const ruleOf = (options: ArmOptions): string =>
    [options.calibrate && calibrationNote(coded.gold.length), options.multi && multiRule(options, coded.gold.length)]
      .filter(Boolean)
      .join(" ");
  const arms = encoderArms(design)
    .filter(({ options }) => options.similarity !== "blend")
    .map(({ arm, options }) => [withoutTier(arm.name), ruleOf(options)] as const);
  const baseline = hasTfidf ? [["TF-IDF", ruleOf(optionsOf(design.options))] as const] : [];
  return gathered([...arms, ...baseline], (who, rule) => `For ${who}: ${rule}`);
}

/** Where arms differed from the data set's options. */
function ownOptions({ options, context }: Design): string[] {
  const said = context.arms.flatMap((arm) => {
    const { top, prefix, similarity } = optionsOf(options, arm);
    const embeds = arm.kind === "encoder";
    return [
      top !== undefined && top !== options.top ? `gave each item ${counted(top, "label")}` : "",
      embeds && prefix ? `read ${JSON.stringify(prefix)} before each text and label` : "",
      embeds && arm.wording === undefined && similarity !== options.similarity ? `used the style ${similarity}` : "",
    ].map((what) => [withoutTier(arm.name), what] as const);
  });
  return gathered(said, (who, what) => `${who} ${what}.`);
}

/** The task's part of the methods paragraph. Every clause follows from the options. */
export function methodsOf(findings: Findings): string {
  const { design, coded, n } = findings;
  const { options, context, labels, systems } = design;
  const each = options.multi ? `${options["allow-none"] ? "any number" : "one or more"} of` : `${options.top} of`;
  const lower = options.tiers.filter((tier) => tier > 1);
  const baselines = new Set(
    systems.flatMap((system) => (system.role === "baseline" ? [baselineNames[system.rule]] : [])),
  );
  const sentences = [
    `Each of ${counted(coded.gold.length, "item")} was given ${each} ${counted(labels.length, "label")}.`,
    ...ownOptions(design),
    options.pred && `Predictions made elsewhere were read from ${options.pred.join(", ")}.`,
    ...design.described,
    usesBlend(design) && dependenceNote(findings),
    ...rawRules(findings, baselines.has(baselineNames.tfidf)),
    lower.length > 0 &&
      `Predictions at ${lower.map(tierName).join(" and ")} were rolled up to Tier I, a parent taking its best child's score.`,
    n > 0 &&
      `Predictions were scored against the gold labels of ${counted(n, "item")}, matching ${matchRules[options.match]}. Invalid and failed answers counted as misses, which lowers recall but not precision. ` +
        `Blank gold ${options["blank-gold"] === "no-label" ? "meant no label" : "was not scored"}. Macro-F1 averages over all the labels, an unused one counting as 0. ` +
        `Baselines were ${[...baselines].join("; ")}. ${intervalMethods(context, "items")}`,
    n > 0 && comparisonMethods(findings),
    shareMethods(findings),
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
