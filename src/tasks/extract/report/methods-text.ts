import { counted } from "../../../core/words.ts";
import type { Comparison } from "../../../scoring/comparison.ts";
import { comparisonMethods, intervalMethods } from "../../../scoring/verdict.ts";
import type { Design } from "../evaluation/coded-spans.ts";
import { givenNames } from "../options.ts";

/** The task's part of the methods paragraph. Every clause follows from the options. */
export function methodsOf(comparison: Comparison, { options, context, types, source, described }: Design): string {
  const { n, total } = comparison;
  const sentences = [
    `Entities of ${counted(types.length, "type")} were sought in ${counted(total, "text")}.`,
    options.pred && `Predictions made elsewhere were read from ${givenNames(options).join(", ")}.`,
    ...described,
    n > 0 &&
      `Predictions were scored against the gold of ${counted(n, "text")} by micro-averaged F1: on exact spans with their types (typed), on exact spans alone (span), ` +
        "and on overlapping spans of one type, paired one to one (overlap). Nested entities counted separately, and a discontinuous one as a single span from its first start to its last end. " +
        "A text with no answer counted as missing all its entities. " +
        `Baselines were ${options.dictionary ? "the longest matches of a dictionary, and " : ""}random spans at the gold's rate and lengths with random types. ` +
        intervalMethods(context, "texts"),
    n > 0 && comparisonMethods(comparison),
    source && `Source of the types: ${source}`,
  ];
  return sentences.filter(Boolean).join(" ");
}
