import { at } from "../../../core/at.ts";
import type { Encoder, EncoderHandle, Tokens } from "../../../core/model.ts";
import { sentencesOf } from "../../../core/sentences.ts";
import { inner } from "../../../stats/linear.ts";
import { directionsOf, type LabelPhrases, meanDirection, phrasesOf } from "../../labels/directions.ts";
import { depthOf, tierOf } from "../../labels/label-set.ts";
import { BLEND_METHODS, blendRule } from "../rules/blend-rule.ts";
import { LONE_LABEL_METHODS } from "../rules/lone-label.ts";
import { scoreRule } from "../rules/score-rule.ts";
import type { ClassifyMethod, RawScores, ScoredRow } from "../types.ts";
import { packed } from "./text-vector.ts";

export interface SimilarityQuestion {
  readonly method: "similarity";
  readonly style: "sentences" | "plain";
  /** Every tier at once, so that a text is embedded once however many tiers are run. */
  readonly tiers: readonly (readonly LabelPhrases[])[];
  readonly text: string;
  readonly prefix?: string;
}

export interface Cosines {
  /** For each tier. */
  readonly cosines: readonly RawScores[];
  /** The mean of the text's sentences, to learn from. The first release kept none. */
  readonly vector?: string;
}

const BEST_SENTENCES = 2;

export const similarity: ClassifyMethod<SimilarityQuestion, Cosines> = {
  kind: "encoder",
  questions({ set, options }) {
    // Blending comes after the store, so it shares its answers with sentences.
    const style = options.similarity === "plain" ? "plain" : "sentences";
    const tiers = Array.from({ length: depthOf(set) }, (_, i) =>
      phrasesOf(tierOf(set, i + 1).labels, { namesOnly: style === "plain" }),
    );
    return ({ text }) => [
      { method: "similarity", style, tiers, text, ...(options.prefix && { prefix: options.prefix }) },
    ];
  },
  answer: (question, { encoder, spent }: EncoderHandle) => cosinesOf(question, encoder, spent),
  rule({ options }, tier) {
    const cosinesIn = ({ value }: ScoredRow<Cosines>): RawScores => at(value.cosines, tier.level - 1);
    return options.similarity === "blend" ? blendRule(options, tier, cosinesIn) : scoreRule(options, tier, cosinesIn);
  },
  describe: ({ options, set }) => [
    options.similarity === "plain"
      ? "Encoders scored each label by the cosine between its name and the whole text."
      : "Encoders scored each label by its mean cosine with the text's two closest sentences, a label being the mean of its name, aliases and description with what the labels share damped.",
    ...(options.similarity === "blend" ? [tierOf(set, 1).names.length > 1 ? BLEND_METHODS : LONE_LABEL_METHODS] : []),
  ],
};

/** Each label's cosine with the whole text, or the mean of its cosines with the two sentences that match it best. */
async function cosinesOf(question: SimilarityQuestion, encoder: Encoder, spent?: Tokens): Promise<Cosines> {
  const tiers = await directionsOf(encoder, question.tiers, {
    prefix: question.prefix,
    apart: question.style !== "plain",
  });
  const sentences = question.style === "plain" ? [] : sentencesOf(question.text);
  const vectors = await encoder.embed(sentences.length > 0 ? sentences : [question.text], spent, question.prefix);
  const cosines = question.tiers.map((phrased, tier) =>
    phrased.map(([name], label): [string, number] => {
      const cosines = vectors.map((vector) => inner(at(at(tiers, tier), label), vector));
      const best = cosines.sort((a, b) => b - a).slice(0, BEST_SENTENCES);
      return [name, Math.round((best.reduce((sum, cosine) => sum + cosine, 0) / best.length) * 1e6) / 1e6];
    }),
  );
  return { cosines, vector: packed(meanDirection(vectors)) };
}
