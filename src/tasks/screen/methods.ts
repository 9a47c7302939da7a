// An encoder gives the meaning of each title. The order is learnt afterwards, from those and the words.
import type { Answer } from "../../core/item.ts";
import type { EncoderHandle } from "../../core/model.ts";
import type { Method } from "../method.ts";
import type { ScreenOptions } from "./options.ts";
import type { Input, Meaning } from "./types.ts";

/** A unit vector is stored in 16 bits for each number. */
const SCALE = 32_767;

const similarity: Method<ScreenOptions, Input, { readonly meaningOf: string }, string> = {
  kind: "encoder",
  questions:
    ({ criteria }) =>
    ({ title }) => [{ meaningOf: title }, { meaningOf: criteria }],
  async answer({ meaningOf }, { encoder, spent }: EncoderHandle) {
    const [vector = []] = await encoder.embed([meaningOf], spent);
    return Buffer.from(Int16Array.from(vector, (own) => Math.round(SCALE * own)).buffer).toString("base64");
  },
  describe: () => [],
};

const words: Method<ScreenOptions, Input> = {
  kind: "none",
  questions: () => () => [],
  answer: async () => undefined,
  describe: () => [],
};

export const screenMethods = { similarity, words };

/** Undefined with no encoder, or where that failed. */
export function vectorIn(answer: Answer | undefined): Float32Array | undefined {
  if (answer?.status !== "ok") return undefined;
  const stored = new Int16Array(new Uint8Array(Buffer.from(String(answer.value), "base64")).buffer);
  return new Float32Array(stored).map((own) => own / SCALE);
}

export function meaningIn(answers: readonly Answer[]): Meaning | undefined {
  const [title, criteria] = answers.map(vectorIn);
  return title && criteria && { title, criteria };
}
