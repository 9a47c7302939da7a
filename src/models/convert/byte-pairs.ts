// A language model's tokenizer, as llama.cpp wants it.
import { readFileSync } from "node:fs";
import * as z from "zod";
import { type Checkpoint, requireJson } from "./checkpoint.ts";
import { mergesShape } from "./vocabularies.ts";
import { type Metadata, TOKEN } from "./write-gguf.ts";

const byteLevel = z.object({ type: z.literal("ByteLevel"), add_prefix_space: z.literal(false) });
const eachDigit = z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) });
const threeDigits = z.object({
  type: z.literal("Split"),
  pattern: z.object({
    Regex: z.literal(
      String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`,
    ),
  }),
});

/** The ways to part a text before its pairs are merged, each under llama.cpp's name for it. */
const splitting = z.union(
  [
    z.object({ pretokenizers: z.tuple([eachDigit, byteLevel]) }).transform(() => "smollm"),
    z.object({ pretokenizers: z.tuple([threeDigits, byteLevel]) }).transform(() => "smaug-bpe"),
    byteLevel.transform(() => "refact"),
  ],
  "it parts words in a way that coldread doesn't know",
);

export async function readBytePairs(checkpoint: Checkpoint, size: number): Promise<Metadata> {
  const tokenizer = await requireJson(
    checkpoint,
    "tokenizer.json",
    z.object({
      normalizer: z.null().optional(),
      pre_tokenizer: splitting,
      added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
      model: z.object({
        vocab: z.record(z.string(), z.int()),
        merges: mergesShape,
      }),
    }),
  );
  const token = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]).nullish();
  const config = await requireJson(
    checkpoint,
    "tokenizer_config.json",
    z.object({
      bos_token: token,
      eos_token: token,
      add_bos_token: z.boolean().nullish(),
      chat_template: z.string().nullish(),
    }),
  );
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = new Int32Array(size).fill(TOKEN.unused);
  for (const [content, id] of Object.entries(tokenizer.model.vocab)) [tokens[id], types[id]] = [content, TOKEN.normal];
  for (const { id, content, special } of tokenizer.added_tokens) {
    [tokens[id], types[id]] = [content, special ? TOKEN.control : TOKEN.userDefined];
  }
  const idOf = (content: string | null | undefined): number | undefined =>
    content && tokens.includes(content) ? tokens.indexOf(content) : undefined;
  const templateFile = config.chat_template ? undefined : await checkpoint.file("chat_template.jinja");
  return {
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": tokenizer.pre_tokenizer,
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": tokenizer.model.merges,
    "tokenizer.ggml.bos_token_id": idOf(config.bos_token),
    "tokenizer.ggml.eos_token_id": idOf(config.eos_token),
    "tokenizer.ggml.add_bos_token": config.add_bos_token ?? false,
    "tokenizer.chat_template": config.chat_template ?? (templateFile && readFileSync(templateFile, "utf8")),
  };
}
