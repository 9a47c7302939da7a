import { at } from "../../../core/at.ts";
import { blendRule } from "../rules/blend-rule.ts";
import { learnedRule } from "../rules/learned-rule.ts";
import type { ClassifyMethod, Plan, ScoredRow } from "../types.ts";
import { type Cosines, type SimilarityQuestion, similarity } from "./similarity.ts";
import { unpacked } from "./text-vector.ts";

const blending = (plan: Plan): Plan => ({ ...plan, options: { ...plan.options, similarity: "blend" } });

/** It asks what blend asks, so a run that has the one needs no model for the other. */
export const learned: ClassifyMethod<SimilarityQuestion, Cosines> = {
  ...similarity,
  learns: true,
  isOutdated: ({ vector }) => vector === undefined,
  questions: (plan, arm) => similarity.questions(blending(plan), arm),
  rule(plan, tier) {
    const start = blendRule(plan.options, tier, ({ value }: ScoredRow<Cosines>) => at(value.cosines, tier.level - 1));
    return learnedRule(plan, start, ({ value }) => unpacked(value.vector ?? ""));
  },
  describe: (plan, arm) => [
    ...similarity.describe(blending(plan), arm),
    "Under learned, those scores were the starting point of a ridge logistic regression for each label, on the text's words (TF-IDF) and mean sentence vector, fitted to the expert's labels. The texts were split into folds, and each was labelled by a fit that saw no label of its fold.",
  ],
};
