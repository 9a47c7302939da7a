import { type LlamaModel, LlamaVocabularyType, type Token } from "node-llama-cpp";
import type { Encoder } from "../../core/model.ts";
import { encoderTokenizer, notesOf } from "./encoder-tokens.ts";

const LONGEST_WINDOW = 2048;

export async function llamaEncoder(model: LlamaModel, threads: number): Promise<Encoder> {
  const size = Math.min(model.trainContextSize, LONGEST_WINDOW);
  // An encoder sees its whole input at once, so the batch is as large as the context.
  const context = await model.createEmbeddingContext({ contextSize: size, batchSize: size, threads });
  // Two tokens open and close each window, and the context always keeps one free.
  const room = Math.min(notesOf(model).window ?? size, size - 1) - 2;

  // node-llama-cpp opens a window itself, except with XLM-R's kind of vocabulary.
  const { bos, shouldPrependBosToken } = model.tokens;
  const opening =
    model.vocabularyType === LlamaVocabularyType.ugm && shouldPrependBosToken && bos !== null ? [bos] : [];

  const tokenize = encoderTokenizer(model);

  /** A long text is cut into equal windows, and gets the mean of their directions. `lead` is its prefix's tokens. */
  async function embedOne(prefixed: string, lead: readonly Token[]): Promise<Float32Array> {
    const tokens = tokenize(prefixed).slice(lead.length);
    const length = Math.ceil(tokens.length / Math.ceil(tokens.length / Math.max(1, room - lead.length)));
    const sum = new Float32Array(model.embeddingVectorSize);
    for (let start = 0; start < tokens.length; start += length) {
      const { vector } = await context.getEmbeddingFor([...opening, ...lead, ...tokens.slice(start, start + length)]);
      const norm = Math.hypot(...vector);
      vector.forEach((value, i) => {
        sum[i] = (sum[i] ?? 0) + value / norm;
      });
    }
    const norm = Math.hypot(...sum) || 1;
    return sum.map((value) => value / norm);
  }

  return {
    async embed(texts, _, prefix = "") {
      const lead = tokenize(prefix.trimEnd());
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(await embedOne(prefix + text, lead));
      return vectors;
    },
  };
}
