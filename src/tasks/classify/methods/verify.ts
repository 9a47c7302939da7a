// A language model reads a text once, and says of each label whether it applies.
import { at } from "../../../core/at.ts";
import type { LanguageHandle, Prompt } from "../../../core/model.ts";
import { askProbabilities } from "../../ask-probabilities.ts";
import { labelLine } from "../../labels/label-set.ts";
import { blendRule } from "../rules/blend-rule.ts";
import { choose, rollUp } from "../rules/score-rule.ts";
import type { RawScores } from "../types.ts";
import { type ClassifyMethod, type ScoredRow, tierFor } from "../types.ts";
import { defaultQuestion, LONGEST_LIST } from "./prompts.ts";
import type { Cosines } from "./similarity.ts";

export interface VerifyQuestion {
  readonly method: "verify";
  readonly fixed: string;
  readonly item: string;
  /** Each label, with how the question about it names it. */
  readonly labels: readonly (readonly [label: string, named: string])[];
  readonly tier: number;
  /** How many of the encoder's nearest labels are asked about. */
  readonly shortlist?: number | undefined;
}

/** Of yes, for each label that was asked about. */
type Verified = { readonly probabilities: RawScores };

const SHORTLIST = 4;
const LEAST_PROBABILITY = 1e-4;

const promptFor = ({ fixed, item }: VerifyQuestion, [label, named]: VerifyQuestion["labels"][number]): Prompt => ({
  fixed,
  item,
  tail: `\n\nIs the label ${named} right for this text?`,
  lead: `{"label": ${JSON.stringify(label)},\n"answer":`,
});

function toLogOdds(probability: number): number {
  const bounded = Math.min(1 - LEAST_PROBABILITY, Math.max(LEAST_PROBABILITY, probability));
  return Math.log(bounded / (1 - bounded));
}

export const verify: ClassifyMethod<VerifyQuestion, Verified> = {
  kind: "language",
  blends: true,
  followsEncoder: true,
  questions(plan, arm) {
    const { labels: unsorted, level: tier } = tierFor(plan, arm);
    const all = unsorted.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    // A short list is read once for all texts, and shows the model what else there is.
    const isListed = all.length <= LONGEST_LIST;
    const fixed = [
      plan.options.question ?? defaultQuestion,
      ...(isListed ? [`Labels:\n${all.map(labelLine).join("\n")}`] : []),
      'After the text, you are asked about one label. Reply in JSON. The answer is "yes" or "no".',
      "<text>\n",
    ].join("\n\n");
    const labels = all.map(
      ({ name, description }) => [name, `"${name}"${description && !isListed ? ` (${description})` : ""}`] as const,
    );
    const wanted = "top" in plan.count ? plan.count.top : 1;
    const shortlist = plan.blend ? Math.max(SHORTLIST, 2 * wanted, Math.ceil(Math.sqrt(all.length))) : undefined;
    return ({ text }) => [{ method: "verify", fixed, item: `${text}\n</text>`, labels, tier, shortlist }];
  },
  prompts: (question) => [promptFor(question, at(question.labels, 0))],
  async answer(question, { model, encoded }: LanguageHandle) {
    if (question.shortlist !== undefined && encoded === undefined) throw new Error("The encoder failed to read it.");
    const cosines = new Map((encoded as Cosines | undefined)?.cosines[question.tier - 1]);
    const nearestFirst = question.labels.toSorted(([a], [b]) => (cosines.get(b) ?? 0) - (cosines.get(a) ?? 0));
    const probabilities: [string, number][] = [];
    for (const label of nearestFirst.slice(0, question.shortlist)) {
      const said = await askProbabilities(model, promptFor(question, label), ["yes", "no"], { json: true, forks: 0 });
      probabilities.push([label[0], new Map(said).get("yes") ?? 0]);
    }
    return { probabilities };
  },
  rule({ options, blend }, tier) {
    // A small model says yes to some labels whatever the text, and only the other items show that.
    const logOddsOf = ({ value }: ScoredRow<Verified>): RawScores =>
      value.probabilities.map(([label, yes]) => [label, toLogOdds(yes)]);
    if (blend) return blendRule(options, tier, ({ cosines = [] }) => cosines, logOddsOf);
    return { fit: () => (row) => choose(rollUp(row.value.probabilities, tier), options, (score) => score > 0.5) };
  },
  describe: ({ options, blend }) => [
    "Under verify, the model read each text once and answered yes or no for each label, whose score was the probability of yes.",
    ...(blend
      ? [
          `It was asked only about the labels that were nearest by the encoder's cosine (at least ${SHORTLIST}). Its log odds were then standardised over the items, and fused in equal parts with the encoder's blended score.`,
        ]
      : []),
    ...(options.multi && !blend ? ["A label applied where its score was over 0.5."] : []),
  ],
};
