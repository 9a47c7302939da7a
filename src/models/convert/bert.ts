import * as z from "zod";
import { rerankerError } from "../encoder-names.ts";
import { type Architecture, type Checkpoint, readJson, requireJson, unconvertible } from "./checkpoint.ts";
import { readWhole, type Tensor } from "./tensor.ts";
import { addedTokens, vocabularyOf } from "./vocabularies.ts";
import type { Metadata } from "./write-gguf.ts";

const common = { vocab_size: z.int(), max_position_embeddings: z.int() };
const gelu = z.enum(["gelu", "gelu_new"]).optional();

const bertConfig = z.object({
  ...common,
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  type_vocab_size: z.int().default(2),
  layer_norm_eps: z.number().default(1e-12),
  hidden_act: gelu,
  position_embedding_type: z.literal("absolute").optional(),
});

const distilbertConfig = z
  .object({ ...common, dim: z.int(), hidden_dim: z.int(), n_layers: z.int(), n_heads: z.int(), activation: gelu })
  .transform((config) => ({
    ...config,
    hidden_size: config.dim,
    intermediate_size: config.hidden_dim,
    num_hidden_layers: config.n_layers,
    num_attention_heads: config.n_heads,
    type_vocab_size: 1,
    layer_norm_eps: 1e-12,
  }));

/** BERT's name for a tensor, then DistilBERT's, then llama.cpp's. */
const names: readonly (readonly [RegExp, string])[] = [
  [/^embeddings\.word_embeddings$/, "token_embd"],
  [/^embeddings\.position_embeddings$/, "position_embd"],
  [/^embeddings\.token_type_embeddings$/, "token_types"],
  [/^embeddings\.LayerNorm$/, "token_embd_norm"],
  [/^(\d+)\.attention\.(self\.query|q_lin)$/, "blk.$1.attn_q"],
  [/^(\d+)\.attention\.(self\.key|k_lin)$/, "blk.$1.attn_k"],
  [/^(\d+)\.attention\.(self\.value|v_lin)$/, "blk.$1.attn_v"],
  [/^(\d+)\.attention\.(output\.dense|out_lin)$/, "blk.$1.attn_output"],
  [/^(\d+)\.(attention\.output\.LayerNorm|sa_layer_norm)$/, "blk.$1.attn_output_norm"],
  [/^(\d+)\.(intermediate\.dense|ffn\.lin1)$/, "blk.$1.ffn_up"],
  [/^(\d+)\.(output\.dense|ffn\.lin2)$/, "blk.$1.ffn_down"],
  [/^(\d+)\.(output\.LayerNorm|output_layer_norm)$/, "blk.$1.layer_output_norm"],
];

/** At 8 bits, the queries, keys and values would cause half of the error in a vector. */
const EXACT = /^embeddings\.|\.(self\.\w+|[qkv]_lin)$/;

/** What sets BERT's relatives apart. */
const familyConfig = z.object({
  model_type: z.string().default("bert"),
  architectures: z.array(z.string()).nullish(),
  id2label: z.record(z.string(), z.unknown()).nullish(),
  pad_token_id: z.int().nullish(),
  attention_type: z.string().default("block_sparse"),
  block_size: z.int().default(64),
  num_random_blocks: z.int().default(3),
  rescale_embeddings: z.literal(false).optional(),
  use_bias: z.literal(true).optional(),
});
type Family = z.output<typeof familyConfig>;

const ROBERTAS = ["roberta", "xlm-roberta", "camembert"];
export const BERT_TYPES = ["bert", "distilbert", ...ROBERTAS, "big_bird"];

/** RoBERTa counts positions from after its padding token's number. */
const firstPosition = ({ model_type, pad_token_id }: Family): number =>
  ROBERTAS.includes(model_type) ? (pad_token_id ?? 1) + 1 : 0;

/** Up to this many tokens BigBird attends to all of them, as BERT does. Past it, it would skip some. */
function fullAttention({ model_type, attention_type, block_size, num_random_blocks }: Family): number {
  const isSparse = model_type === "big_bird" && attention_type === "block_sparse";
  return isSparse ? (5 + 2 * num_random_blocks) * block_size : Number.POSITIVE_INFINITY;
}

/** It gives a pair of texts one score. */
const isReranker = ({ architectures, id2label }: Family): boolean =>
  Boolean(architectures?.some((name) => name.endsWith("ForSequenceClassification"))) &&
  Object.keys(id2label ?? {}).length === 1;

/** A table without its first rows, or with rows of zeros after its last. */
function resized(tensor: Tensor, { skipped = 0, added = 0 }): Tensor {
  if (skipped === 0 && added === 0) return tensor;
  const [rows = 0, width = 0] = tensor.shape;
  const count = rows - skipped + added;
  function parts(): Float32Array[] {
    const kept = new Float32Array(count * width);
    kept.set(readWhole(tensor).subarray(skipped * width));
    return [kept];
  }
  return { ...tensor, shape: [count, width], parts };
}

export const bert: Architecture = {
  kind: "encoder",
  async plan(checkpoint) {
    const family = await requireJson(checkpoint, "config.json", familyConfig);
    if (isReranker(family)) throw rerankerError(checkpoint.name);
    const config =
      family.model_type === "distilbert"
        ? await requireJson(checkpoint, "config.json", distilbertConfig)
        : await requireJson(checkpoint, "config.json", bertConfig);
    const sentence = await readJson(
      checkpoint,
      "sentence_bert_config.json",
      z.object({ max_seq_length: z.int().nullish(), do_lower_case: z.boolean().optional() }),
    );
    const skipped = firstPosition(family);
    const vocabulary = await vocabularyOf(checkpoint, config.vocab_size, sentence?.do_lower_case === true);
    const window = Math.min(sentence?.max_seq_length ?? Number.POSITIVE_INFINITY, fullAttention(family));
    const metadata: Metadata = {
      "general.architecture": "bert",
      "bert.block_count": config.num_hidden_layers,
      "bert.context_length": config.max_position_embeddings - skipped,
      "bert.embedding_length": config.hidden_size,
      "bert.feed_forward_length": config.intermediate_size,
      "bert.attention.head_count": config.num_attention_heads,
      "bert.attention.layer_norm_epsilon": { float: config.layer_norm_eps },
      "bert.attention.causal": false,
      "bert.pooling_type": await poolingType(checkpoint),
      "coldread.window": Number.isFinite(window) ? window : undefined,
      "tokenizer.ggml.token_type_count": config.type_vocab_size,
      ...vocabulary,
    };
    return {
      metadata,
      translate(tensor) {
        const [, stem = "", part] =
          /^(?:(?:bert|distilbert|roberta)\.)?(?:(?:encoder|transformer)\.layer\.)?(.*)\.(weight|bias|gamma|beta)$/.exec(
            tensor.name,
          ) ?? [];
        const match = names.find(([pattern]) => pattern.test(stem));
        const suffix = part === "weight" || part === "gamma" ? "weight" : "bias";
        // The embedding tables are only looked up, so quantizing them would cost accuracy and gain no speed.
        const renamed = match && { ...tensor, name: `${stem.replace(...match)}.${suffix}`, exact: EXACT.test(stem) };
        if (renamed?.name === "position_embd.weight") return resized(renamed, { skipped });
        return renamed?.name === "token_embd.weight" ? resized(renamed, { added: addedTokens(vocabulary) }) : renamed;
      },
    };
  },
};

/** llama.cpp's code for the pooling. A plain BERT gets the mean, as it does in sentence-transformers. */
async function poolingType(checkpoint: Checkpoint): Promise<number> {
  const list = z.array(z.object({ type: z.string(), path: z.string().regex(/^[\w-]*$/) }));
  const modules = (await readJson(checkpoint, "modules.json", list)) ?? [];
  const other = modules.find(({ type }) => !/\.(Transformer|Pooling|Normalize)$/.test(type));
  if (other) throw unconvertible(checkpoint, `it ends in a ${other.type} layer`);
  const pooling = modules.find(({ type }) => type.endsWith(".Pooling"));
  if (pooling === undefined) return 1;
  const config = await requireJson(checkpoint, `${pooling.path}/config.json`, z.record(z.string(), z.unknown()));
  const flags = Object.keys(config).filter((key) => key.startsWith("pooling_mode_") && config[key] === true);
  const mode = String(config.pooling_mode ?? flags.join(" and ").replaceAll("pooling_mode_", ""));
  if (mode === "mean" || mode === "mean_tokens") return 1;
  if (mode === "cls" || mode === "cls_token") return 2;
  throw unconvertible(checkpoint, `it pools by ${mode}, not by the mean or the first token`);
}
