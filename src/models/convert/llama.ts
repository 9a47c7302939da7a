import * as z from "zod";
import { readBytePairs } from "./byte-pairs.ts";
import { type Architecture, type Checkpoint, requireJson, unconvertible } from "./checkpoint.ts";
import { readWhole, type Tensor } from "./tensor.ts";
import type { Metadata } from "./write-gguf.ts";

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

/** Llama, or a relative that llama.cpp knows as `family`. `readOwnKeys` gives the metadata that sets it apart. */
function llamaFamily(family: string, readOwnKeys: (checkpoint: Checkpoint) => Promise<Metadata>): Architecture {
  return {
    kind: "language",
    async plan(checkpoint) {
      const config = await requireJson(checkpoint, "config.json", llamaConfig);
      const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
      const sizes: Metadata = {
        block_count: config.num_hidden_layers,
        context_length: config.max_position_embeddings,
        embedding_length: config.hidden_size,
        feed_forward_length: config.intermediate_size,
        "attention.head_count": config.num_attention_heads,
        "attention.head_count_kv": config.num_key_value_heads ?? config.num_attention_heads,
        "attention.key_length": headSize,
        "attention.value_length": headSize,
        "attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
        "rope.freq_base": { float: config.rope_parameters?.rope_theta ?? config.rope_theta },
        "rope.dimension_count": headSize,
        vocab_size: config.vocab_size,
        ...(await readOwnKeys(checkpoint)),
      };
      return {
        metadata: {
          "general.architecture": family,
          ...Object.fromEntries(Object.entries(sizes).map(([key, value]) => [`${family}.${key}`, value])),
          ...(await readBytePairs(checkpoint, config.vocab_size)),
        },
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
}

/** SmolLM2 and its fine-tunes. They are small enough to keep 8 bits. */
export const llama = llamaFamily("llama", async () => ({}));

const graniteConfig = z.object({
  attention_multiplier: z.number(),
  embedding_multiplier: z.number(),
  residual_multiplier: z.number(),
  logits_scaling: z.number(),
});

export const granite: Architecture = {
  ...llamaFamily("granite", async (checkpoint) => {
    const config = await requireJson(checkpoint, "config.json", graniteConfig);
    return {
      "attention.scale": { float: config.attention_multiplier },
      embedding_scale: { float: config.embedding_multiplier },
      residual_scale: { float: config.residual_multiplier },
      logit_scale: { float: config.logits_scaling },
    };
  }),
  precision: "Q4_K_S",
};

/** llama.cpp leaves out the rotation in every fourth layer, and can't be told otherwise. */
const smollm3Config = z.object({
  no_rope_layer_interval: z.literal(4).optional(),
  no_rope_layers: z
    .array(z.int())
    .refine((rotates) => rotates.every((flag, layer) => flag === Number(layer % 4 !== 3)), "only every fourth may be 0")
    .nullish(),
  use_sliding_window: z.literal(false).optional(),
});

export const smollm3: Architecture = {
  ...llamaFamily("smollm3", async (checkpoint) => {
    await requireJson(checkpoint, "config.json", smollm3Config);
    return {};
  }),
  precision: "Q4_K_S",
};

/** transformers rotates the two halves of a head against each other, and llama.cpp rotates neighbouring rows. */
function interleaved(tensor: Tensor, headSize: number): Tensor {
  const parts = (): Float32Array[] => {
    const source = readWhole(tensor);
    const width = tensor.shape[1] ?? 1;
    const target = new Float32Array(source.length);
    for (let row = 0; row < source.length / width; row++) {
      const inHead = row % headSize;
      const from = row - inHead + (inHead % 2) * (headSize / 2) + (inHead >> 1);
      target.set(source.subarray(from * width, (from + 1) * width), row * width);
    }
    return [target];
  };
  return { ...tensor, parts };
}
