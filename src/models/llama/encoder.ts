import { type LlamaModel, LlamaVocabularyType } from "node-llama-cpp";
import type { Encoder } from "../../core/model.ts";

const LONGEST_WINDOW = 2048;
/** BERT drops these, where llama.cpp would part words at some of them. */
const CONTROLS = /[^\P{Cc}\t\n\r]/gu;

export async function llamaEncoder(model: LlamaModel, threads: number): Promise<Encoder> {
  const size = Math.min(model.trainContextSize, LONGEST_WINDOW);
  // An encoder sees its whole input at once, so the batch is as large as the context.
  const context = await model.createEmbeddingContext({ contextSize: size, batchSize: size, threads });
  // The converter records how many tokens the model was tuned on, which can be fewer than it has positions for.
  const { coldread } = model.fileInfo.metadata as { coldread?: { window?: number } };
  // Two tokens open and close each window, and the context always keeps one free.
  const room = Math.min(coldread?.window ?? size, size - 1) - 2;

  /** A long text is cut into equal windows, and gets the mean of their directions. */
  async function embedOne(text: string): Promise<Float32Array> {
    const tokens = model.tokenize(model.vocabularyType === LlamaVocabularyType.wpm ? text.replace(CONTROLS, "") : text);
    const length = Math.ceil(tokens.length / Math.ceil(tokens.length / room));
    const sum = new Float32Array(model.embeddingVectorSize);
    for (let start = 0; start < tokens.length; start += length) {
      const { vector } = await context.getEmbeddingFor(tokens.slice(start, start + length));
      const norm = Math.hypot(...vector);
      vector.forEach((value, i) => {
        sum[i] = (sum[i] ?? 0) + value / norm;
      });
    }
    const norm = Math.hypot(...sum) || 1;
    return sum.map((value) => value / norm);
  }

  return {
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(await embedOne(text));
      return vectors;
    },
  };
}
