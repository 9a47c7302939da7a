import { at } from "../../../core/at.ts";
import type { Encoder, EncoderHandle, Tokens } from "../../../core/model.ts";
import { inner, setApart } from "../../../stats/linear.ts";
import { depthOf, type Label, tierOf } from "../../labels/label-set.ts";
import { BLEND_METHODS, blendRule } from "../rules/blend-rule.ts";
import { type RawScores, scoreRule } from "../rules/score-rule.ts";
import type { ClassifyMethod, ScoredRow } from "../types.ts";
import { meanDirection, packed } from "./text-vector.ts";

/** A label's name, and the phrases whose mean direction stands for it. */
type LabelPhrases = readonly [name: string, phrases: readonly string[]];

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
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

export const similarity: ClassifyMethod<SimilarityQuestion, Cosines> = {
  kind: "encoder",
  questions({ set, options }) {
    // Blending comes after the store, so it shares its answers with sentences.
    const style = options.similarity === "plain" ? "plain" : "sentences";
    const tiers = Array.from({ length: depthOf(set) }, (_, i) => phrasesOf(tierOf(set, i + 1).labels, style));
    return ({ text }) => [
      { method: "similarity", style, tiers, text, ...(options.prefix && { prefix: options.prefix }) },
    ];
  },
  answer: (question, { encoder, spent }: EncoderHandle) => cosinesOf(question, encoder, spent),
  rule({ options }, tier) {
    const cosinesIn = ({ value }: ScoredRow<Cosines>): RawScores => at(value.cosines, tier.level - 1);
    return options.similarity === "blend" ? blendRule(options, tier, cosinesIn) : scoreRule(options, tier, cosinesIn);
  },
  describe: ({ options }) => [
    options.similarity === "plain"
      ? "Encoders scored each label by the cosine between its name and the whole text."
      : "Encoders scored each label by its mean cosine with the text's two closest sentences, a label being the mean of its name, aliases and description with what the labels share damped.",
    ...(options.similarity === "blend" ? [BLEND_METHODS] : []),
  ],
};

/** Sorted, so that the order of the labels changes neither a score nor an answer's key. */
function phrasesOf(labels: readonly Label[], style: SimilarityQuestion["style"]): LabelPhrases[] {
  const phrases = ({ name, aliases, description = "" }: Label): string[] =>
    style === "plain" ? [name] : [name, ...aliases, ...description.split(";").flatMap(sentencesOf)];
  return labels.map((label): LabelPhrases => [label.name, phrases(label)]).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** A lone line end is taken for wrapping, and a blank line for a border. */
function sentencesOf(text: string): string[] {
  const sentences = text
    .split(/\n\s*\n/)
    .flatMap((paragraph) =>
      Array.from(segmenter.segment(paragraph.replace(/\s+/g, " ")), ({ segment }) => segment.trim()),
    );
  return sentences.filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

const embedded = new WeakMap<Encoder, WeakMap<object, Promise<number[][][]>>>();

/** Each label's cosine with the whole text, or the mean of its cosines with the two sentences that match it best. */
async function cosinesOf(question: SimilarityQuestion, encoder: Encoder, spent?: Tokens): Promise<Cosines> {
  const known = embedded.get(encoder) ?? new WeakMap();
  embedded.set(encoder, known);
  const directions = known.get(question.tiers) ?? labelDirections(question, encoder);
  known.set(question.tiers, directions);
  // A server that failed once may not fail the next item.
  const tiers: number[][][] = await directions.catch((error: unknown) => {
    known.delete(question.tiers);
    throw error;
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

async function labelDirections({ tiers, style, prefix }: SimilarityQuestion, encoder: Encoder): Promise<number[][][]> {
  const directions: number[][][] = [];
  for (const phrased of tiers) {
    const means: number[][] = [];
    for (const [, phrases] of phrased) means.push(meanDirection(await encoder.embed(phrases, undefined, prefix)));
    directions.push(style === "plain" || means.length === 0 ? means : setApart(means));
  }
  return directions;
}
