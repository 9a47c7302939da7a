import { at } from "../../../core/at.ts";
import type { Encoder, EncoderHandle, Tokens } from "../../../core/model.ts";
import { inner } from "../../../stats/linear.ts";
import { depthOf, type Label, tierOf } from "../../labels/label-set.ts";
import { type RawScores, scoreRule } from "../rules/score-rule.ts";
import type { ClassifyMethod } from "../types.ts";

/** A label's name, and the phrases whose mean direction stands for it. */
type LabelPhrases = readonly [name: string, phrases: readonly string[]];

export interface SimilarityQuestion {
  readonly method: "similarity";
  readonly style: "sentences" | "plain";
  /** Every tier at once, so that a text is embedded once however many tiers are run. */
  readonly tiers: readonly (readonly LabelPhrases[])[];
  readonly text: string;
}

const BEST_SENTENCES = 2;
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

export const similarity: ClassifyMethod<SimilarityQuestion, { cosines: readonly RawScores[] }> = {
  kind: "encoder",
  questions({ set, options: { similarity: style } }) {
    const tiers = Array.from({ length: depthOf(set) }, (_, i) => phrasesOf(tierOf(set, i + 1).labels, style));
    return ({ text }) => [{ method: "similarity", style, tiers, text }];
  },
  answer: async (question, { encoder, spent }: EncoderHandle) => ({
    cosines: await cosinesOf(question, encoder, spent),
  }),
  rule: ({ options }, tier) => scoreRule(options, tier, ({ value }) => at(value.cosines, tier.level - 1)),
  describe: ({ options }) => [
    options.similarity === "plain"
      ? "Encoders scored each label by the cosine between its name and the whole text."
      : "Encoders scored each label by its mean cosine with the text's two closest sentences, a label being the mean of its name, aliases and description with what the labels share damped.",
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
async function cosinesOf(
  question: SimilarityQuestion,
  encoder: Encoder,
  spent?: Tokens,
): Promise<[string, number][][]> {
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
  const vectors = await encoder.embed(sentences.length > 0 ? sentences : [question.text], spent);
  return question.tiers.map((phrased, tier) =>
    phrased.map(([name], label) => {
      const cosines = vectors.map((vector) => inner(at(at(tiers, tier), label), vector));
      const best = cosines.sort((a, b) => b - a).slice(0, BEST_SENTENCES);
      return [name, Math.round((best.reduce((sum, cosine) => sum + cosine, 0) / best.length) * 1e6) / 1e6];
    }),
  );
}

async function labelDirections({ tiers, style }: SimilarityQuestion, encoder: Encoder): Promise<number[][][]> {
  const directions: number[][][] = [];
  for (const phrased of tiers) {
    const means: number[][] = [];
    for (const [, phrases] of phrased) {
      const vectors = await encoder.embed(phrases);
      means.push(unit(Array.from(at(vectors, 0), (_, i) => vectors.reduce((sum, vector) => sum + at(vector, i), 0))));
    }
    directions.push(style === "plain" || means.length === 0 ? means : await setApart(means));
  }
  return directions;
}

/**
 * Damps what the labels have in common (that they are all about cancer, say), so that a text is scored on what tells
 * them apart. With the labels as the rows of E, this is (EEᵀ + I)⁻¹E, solved in whichever form is smaller.
 */
async function setApart(labels: number[][]): Promise<number[][]> {
  const { Matrix, solve } = await import("ml-matrix");
  const matrix = new Matrix(labels);
  const few = matrix.rows <= matrix.columns;
  const wide = few ? matrix : matrix.transpose();
  const solved = solve(wide.mmul(wide.transpose()).add(Matrix.eye(wide.rows)), wide);
  return (few ? solved : solved.transpose()).to2DArray().map(unit);
}

function unit(vector: number[]): number[] {
  const norm = Math.sqrt(inner(vector, vector)) || 1;
  return vector.map((value) => value / norm);
}
