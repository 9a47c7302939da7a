import { readFileSync } from "node:fs";
import * as z from "zod";
import { type Architecture, type Checkpoint, requireJson, unconvertible } from "./checkpoint.ts";
import { mergesShape } from "./vocabularies.ts";
import { type Metadata, type Tensor, TOKEN } from "./write-gguf.ts";

const llamaConfig = z.object({
  vocab_size: z.int(),
  max_position_embeddings: z.int(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int().optional(),
  head_dim: z.int().nullish(),
  rms_norm_eps: z.number(),
  hidden_act: z.literal("silu").optional(),
  rope_theta: z.number().default(10_000),
  rope_parameters: z.object({ rope_theta: z.number(), rope_type: z.literal("default").optional() }).nullish(),
  rope_scaling: z.null().optional(),
});

const names: readonly (readonly [RegExp, string])[] = [
  [/^model\.embed_tokens\./, "token_embd."],
  [/^model\.norm\./, "output_norm."],
  [/^lm_head\./, "output."],
  [/^model\.layers\.(\d+)\.input_layernorm\./, "blk.$1.attn_norm."],
  [/^model\.layers\.(\d+)\.self_attn\.([qkv])_proj\./, "blk.$1.attn_$2."],
  [/^model\.layers\.(\d+)\.self_attn\.o_proj\./, "blk.$1.attn_output."],
  [/^model\.layers\.(\d+)\.post_attention_layernorm\./, "blk.$1.ffn_norm."],
  [/^model\.layers\.(\d+)\.mlp\.(gate|up|down)_proj\./, "blk.$1.ffn_$2."],
];

/** The Llama architecture with SmolLM's tokenizer: SmolLM2 and its fine-tunes. */
export const llama: Architecture = {
  kind: "language",
  async plan(checkpoint) {
    const config = await requireJson(checkpoint, "config.json", llamaConfig);
    const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
    const metadata: Metadata = {
      "general.architecture": "llama",
      "llama.block_count": config.num_hidden_layers,
      "llama.context_length": config.max_position_embeddings,
      "llama.embedding_length": config.hidden_size,
      "llama.feed_forward_length": config.intermediate_size,
      "llama.attention.head_count": config.num_attention_heads,
      "llama.attention.head_count_kv": config.num_key_value_heads ?? config.num_attention_heads,
      "llama.attention.key_length": headSize,
      "llama.attention.value_length": headSize,
      "llama.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
      "llama.rope.freq_base": { float: config.rope_parameters?.rope_theta ?? config.rope_theta },
      "llama.rope.dimension_count": headSize,
      "llama.vocab_size": config.vocab_size,
      ...(await bytePairs(checkpoint, config.vocab_size)),
    };
    return {
      metadata,
      translate(tensor) {
        if (tensor.name.endsWith(".inv_freq")) return undefined;
        const match = names.find(([pattern]) => pattern.test(tensor.name));
        if (!match) throw unconvertible(checkpoint, `it has an unknown tensor, ${tensor.name}`);
        const renamed = { ...tensor, name: tensor.name.replace(...match) };
        return /attn_[qk]\./.test(renamed.name) ? interleaved(renamed, headSize) : renamed;
      },
    };
  },
};

/** transformers rotates the two halves of a head against each other, and llama.cpp rotates neighbouring rows. */
function interleaved(tensor: Tensor, headSize: number): Tensor {
  const values = (): Float32Array => {
    const source = tensor.values();
    const width = tensor.shape[1] ?? 1;
    const target = new Float32Array(source.length);
    for (let row = 0; row < source.length / width; row++) {
      const inHead = row % headSize;
      const from = row - inHead + (inHead % 2) * (headSize / 2) + (inHead >> 1);
      target.set(source.subarray(from * width, (from + 1) * width), row * width);
    }
    return target;
  };
  return { ...tensor, values };
}

async function bytePairs(checkpoint: Checkpoint, size: number): Promise<Metadata> {
  const tokenizer = await requireJson(
    checkpoint,
    "tokenizer.json",
    z.object({
      normalizer: z.null().optional(),
      pre_tokenizer: z.object({
        pretokenizers: z.tuple([
          z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) }),
          z.object({ type: z.literal("ByteLevel"), add_prefix_space: z.literal(false) }),
        ]),
      }),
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
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.merges": tokenizer.model.merges,
    "tokenizer.ggml.bos_token_id": idOf(config.bos_token),
    "tokenizer.ggml.eos_token_id": idOf(config.eos_token),
    "tokenizer.ggml.add_bos_token": config.add_bos_token ?? false,
    "tokenizer.chat_template": config.chat_template ?? (templateFile && readFileSync(templateFile, "utf8")),
  };
}
