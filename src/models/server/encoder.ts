import * as z from "zod";
import type { Encoder, Tokens } from "../../core/model.ts";
import { account, reported } from "./chat.ts";
import type { Server } from "./dialect.ts";
import { estimatedTokens } from "./prompt-size.ts";
import { explained } from "./rejections.ts";

const BATCH = 64;
/** In estimated tokens. It fits the 512 that most encoders take, which some servers would cut a text to in silence. */
const WINDOW = 400;

/** A long text is cut between words into equal windows. */
function windowsOf(text: string, most: number): string[] {
  const total = estimatedTokens(text);
  if (total <= most) return [text];
  const length = total / Math.ceil(total / most);
  const windows: string[] = [];
  let tokens = 0;
  for (const [piece] of text.matchAll(/\s*\S{1,20}/gu)) {
    const place = Math.floor(tokens / length);
    windows[place] = (windows[place] ?? "") + piece;
    tokens += estimatedTokens(piece);
  }
  return windows.filter(Boolean);
}

function unit(vector: Float32Array): Float32Array {
  const norm = Math.hypot(...vector) || 1;
  return vector.map((value) => value / norm);
}

export function serverEncoder(server: Server, context: number): Encoder {
  async function embedBatch(input: readonly string[], spent?: Tokens): Promise<Float32Array[]> {
    const shape = z.object({
      ...reported,
      data: z
        .array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) }))
        .length(input.length),
    });
    const reply = await server.connection
      .request("embeddings", { model: server.address.model, input, encoding_format: "float" }, shape)
      .catch((error: unknown) => Promise.reject(explained(error, server)));
    account(server, reply, spent);
    return reply.data.sort((a, b) => a.index - b.index).map(({ embedding }) => unit(Float32Array.from(embedding)));
  }
  return {
    async embed(texts, spent, prefix = "") {
      const windows = texts.map((text) => windowsOf(text, Math.min(WINDOW, context)));
      const all = windows.flat().map((window) => prefix + window);
      const vectors: Float32Array[] = [];
      for (let start = 0; start < all.length; start += BATCH)
        vectors.push(...(await embedBatch(all.slice(start, start + BATCH), spent)));
      return windows.map(({ length }) =>
        unit(vectors.splice(0, length).reduce((sum, vector) => sum.map((value, i) => value + (vector[i] ?? 0)))),
      );
    },
  };
}
