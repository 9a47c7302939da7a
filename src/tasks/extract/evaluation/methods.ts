import { counted } from "../../../core/words.ts";
import { techniqueMethods } from "../../../reasoning/describe.ts";
import type { Contest } from "../../contest/contest.ts";
import { comparisonMethods } from "../../contest/verdict.ts";
import { givenNames } from "../options.ts";
import type { Design } from "./tally.ts";

/** The task's part of the methods paragraph. Every clause follows from the options. */
export function methodsOf(contest: Contest, { options, setting, types, source }: Design): string {
  const { n, total } = contest;
  const sentences = [
    `Entities of ${counted(types.length, "type")} were sought in ${counted(total, "text")}.`,
    options.pred && `Predictions made elsewhere were read from ${givenNames(options).join(", ")}.`,
    setting.arms.length > 0 &&
      `Prompts held the types${options.guidelines ? " and the authors' annotation guidelines" : ", and no worked examples"}. Decoding was greedy, and constrained to the types and to slices of the text of up to ${counted(options.longest, "word")}; ` +
        `it was stopped if the model repeated itself. A text of over ${counted(options.chunk, "character")} was read in overlapping chunks.`,
    ...techniqueMethods(setting.arms),
    types.length > 1 &&
      setting.arms.some(({ technique }) => technique) &&
      "Those methods took two stages: the model gave the types one general name and marked spans under it, and then chose each span's type.",
    n > 0 &&
      `Predictions were scored against the gold of ${counted(n, "text")} by micro-averaged F1: on exact spans with their types (typed), on exact spans alone (span), ` +
        "and on overlapping spans of one type, paired one to one (overlap). Nested entities counted separately, and a discontinuous one as a single span from its first start to its last end. " +
        "A text with no answer counted as missing all its entities. " +
        `Baselines were ${options.dictionary ? "the longest matches of a dictionary, and " : ""}random spans at the gold's rate and lengths with random types. ` +
        `The 95% intervals are percentile intervals from ${counted(setting.resamples, "bootstrap resample")} of texts (seed ${setting.seed}); paired differences use the bootstrap's standard error.`,
    n > 0 && comparisonMethods(contest),
    source && `Source of the types: ${source}`,
  ];
  return sentences.filter(Boolean).join(" ");
}
