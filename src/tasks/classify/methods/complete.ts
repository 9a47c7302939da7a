import { at } from "../../../core/at.ts";
import { InputError } from "../../../core/errors.ts";
import type { LanguageHandle, Prompt, Rough } from "../../../core/model.ts";
import { quoted } from "../../../core/words.ts";
import { endingsOf } from "../../labels/endings.ts";
import { choose, rollUp } from "../rules/score-rule.ts";
import type { RawScores } from "../types.ts";
import { type ClassifyMethod, tierFor } from "../types.ts";

export interface CompleteQuestion {
  readonly method: "complete";
  readonly prompt: Prompt;
  readonly endings: readonly string[];
  readonly rough: Rough;
}

/** A cosine that is higher by 0.1 counts as odds of 4.5 to 1. */
const COSINE_WEIGHT = 15;
const LEAST_PROBABILITY = 1e-9;
/** Where an item can have several labels, one applies if it is at least this share of the likeliest. */
const RIVAL = 0.5;

/** The prompt has no list of labels. The model ends the user's sentence, and a label's probability is that of its endings. */
export const complete: ClassifyMethod<CompleteQuestion, { probabilities: RawScores }> = {
  kind: "language",
  blends: true,
  questions(plan, arm) {
    const lead = plan.options.lead?.replace(/\s*(\.{3}|…|_+)$/, "");
    if (!lead)
      throw new InputError(
        'The method complete needs a `lead`: a sentence for the model to end, such as "The cancer studied is".',
        ["lead"],
      );
    const { labels } = tierFor(plan, arm);
    const owned = endingsOf(labels);
    const endings = owned.map(([ending]) => ending);
    const rough = { owners: owned.map(([, label]) => label), forks: Math.min(8, Math.ceil(labels.length / 10) + 1) };
    return ({ text }) => [{ method: "complete", prompt: { fixed: "Text:\n", item: text, lead }, endings, rough }];
  },
  prompts: ({ prompt }) => [prompt],
  async answer({ prompt, endings, rough }, { model }: LanguageHandle) {
    const totals = new Map(rough.owners.map((label) => [label, 0]));
    const ownerOf = new Map(endings.map((ending, i) => [ending, at(rough.owners, i)]));
    for (const { option, probability, chosen } of await model.choose(prompt, endings, { min: 1, max: 1, rough })) {
      const label = ownerOf.get(option) ?? option;
      // A server may give no probabilities, and then what it chose has them all.
      totals.set(label, (totals.get(label) ?? 0) + (probability ?? Number(chosen)));
    }
    return { probabilities: [...totals] };
  },
  rule: ({ options }, tier) => ({
    fit:
      () =>
      ({ value: { probabilities }, cosines }) => {
        const ranked = rollUp(cosines ? fused(probabilities, cosines) : probabilities, tier);
        return choose(ranked, options, (score) => score >= RIVAL * at(ranked, 0).score);
      },
  }),
  describe: ({ options, blend }) => [
    `Under complete, the prompt held no labels. The model ended the sentence ${quoted(options.lead ?? "")}, and a label's score was the probability of its name, its aliases and the phrases of its description as that ending.`,
    ...(blend ? [`That was multiplied by exp(${COSINE_WEIGHT} × the encoder's cosine), and normalised.`] : []),
    ...(options.multi ? [`A label applied where its score was at least ${RIVAL} times the best.`] : []),
  ],
};

/** No statistic of the corpus is in it, so it holds as well where nearly all items have one label. */
function fused(probabilities: RawScores, cosines: RawScores): RawScores {
  const cosineOf = new Map(cosines);
  const weights = probabilities.map(
    ([label, probability]) =>
      Math.max(probability, LEAST_PROBABILITY) * Math.exp(COSINE_WEIGHT * (cosineOf.get(label) ?? 0)),
  );
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return probabilities.map(([label], i) => [label, at(weights, i) / total]);
}
