import { at } from "../../../core/at.ts";
import { percent, shareText } from "../../../core/estimate.ts";
import { counted } from "../../../core/words.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { bestArm, caveats, scoredVerdict, setAside } from "../../../scoring/verdict.ts";
import type { Findings } from "../evaluation/findings.ts";
import { learningVerdict } from "./learning.ts";
import { dependenceNote } from "./methods-text.ts";
import { sampleVerdict, sharesFound } from "./share-sentences.ts";

export function foundOf(findings: Findings): string[] {
  return [...(findings.coded.sample.basis === "whole" ? agreementOf(findings) : []), ...sharesFound(findings)];
}

export function verdictOf(findings: Findings): string[] {
  const { n, coded } = findings;
  return [
    ...(coded.sample.basis === "whole" ? [] : agreementOf(findings)),
    ...(n === 0 ? withoutGold(findings) : scoredVerdict(findings)),
    ...learningVerdict(findings),
    ...sampleVerdict(findings),
    ...caveats(findings, "label", { isSample: coded.sample.basis === "recorded" }),
    ...[dependenceNote(findings) ?? []].flat(),
  ];
}

/** The best model's score, as counts of items and labels. */
function agreementOf(findings: Findings): string[] {
  const { design, n, estimate } = findings;
  const { name } = at(design.systems, bestArm(findings));
  const exact = estimate(name, "accuracy");
  if (n === 0 || !exact.defined || setAside(findings).includes(bestArm(findings))) return [];
  const items = `${Math.round(exact.value * n)} of ${counted(n, "item")}`;
  const { match, multi, top = 1 } = design.options;
  const isSingle = match !== "sets" || (!multi && top === 1 && findings.coded.lists.every(({ length }) => length < 2));
  if (isSingle) return [`${name} agreed with the expert on ${items}, which is ${shareText(exact)}.`];
  const [found, right] = [estimate(name, "micro_recall"), estimate(name, "micro_precision")].map(shareText);
  return [
    `${name} found ${found} of the expert's labels, and ${right} of its own labels were right. It gave exactly the expert's labels to ${items}.`,
  ];
}

function withoutGold({ design, estimate }: Findings): string[] {
  const names = contenders(design).map((i) => at(design.systems, i).name);
  const shares = names
    .flatMap((arm, i) => names.slice(i + 1).map((versus) => estimate(arm, "agreement", { versus })))
    .flatMap((share) => (share.defined ? [share.value] : []));
  const range = [...new Set([Math.min(...shares), Math.max(...shares)].map(percent))].join(" to ");
  return [
    "No item has an expert's label, so nothing here says how often the answers are right.",
    ...(shares.length > 0
      ? [`Any two models give the same first label on ${range} of the items. Agreeing is not being right.`]
      : []),
  ];
}
