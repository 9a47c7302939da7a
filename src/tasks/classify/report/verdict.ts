import { at } from "../../../core/at.ts";
import { percent } from "../../../core/evaluation.ts";
import { contenders } from "../../comparison/comparison.ts";
import { caveats, scoredVerdict } from "../../comparison/verdict.ts";
import type { Findings } from "../evaluation/findings.ts";

export function verdictOf(findings: Findings): string[] {
  return [...(findings.n === 0 ? withoutGold(findings) : scoredVerdict(findings)), ...caveats(findings, "label")];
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
      ? [`Any two arms give the same first label on ${range} of the items. Agreeing is not being right.`]
      : []),
  ];
}
