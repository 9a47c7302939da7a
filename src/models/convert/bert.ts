import { readFileSync } from "node:fs";
import { z } from "zod";
import { type Architecture, type Checkpoint, readJson, requireJson, unconvertible } from "./checkpoint.ts";
import { type Metadata, TOKEN } from "./write-gguf.ts";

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

export const bert: Architecture = {
  kind: "encoder",
  async plan(checkpoint) {
    const typed = z.object({ model_type: z.string().optional() });
    const { model_type } = await requireJson(checkpoint, "config.json", typed);
    const config =
      model_type === "distilbert"
        ? await requireJson(checkpoint, "config.json", distilbertConfig)
        : await requireJson(checkpoint, "config.json", bertConfig);
    const sentence = await readJson(
      checkpoint,
      "sentence_bert_config.json",
      z.object({ max_seq_length: z.int().nullish(), do_lower_case: z.boolean().optional() }),
    );
    const metadata: Metadata = {
      "general.architecture": "bert",
      "bert.block_count": config.num_hidden_layers,
      "bert.context_length": config.max_position_embeddings,
      "bert.embedding_length": config.hidden_size,
      "bert.feed_forward_length": config.intermediate_size,
      "bert.attention.head_count": config.num_attention_heads,
      "bert.attention.layer_norm_epsilon": { float: config.layer_norm_eps },
      "bert.attention.causal": false,
      "bert.pooling_type": await poolingType(checkpoint),
      "coldread.window": sentence?.max_seq_length ?? undefined,
      "tokenizer.ggml.token_type_count": config.type_vocab_size,
      ...(await wordPieces(checkpoint, config.vocab_size, sentence?.do_lower_case === true)),
    };
    return {
      metadata,
      translate(tensor) {
        const [, stem = "", part] =
          /^(?:(?:distil)?bert\.)?(?:(?:encoder|transformer)\.layer\.)?(.*)\.(weight|bias|gamma|beta)$/.exec(
            tensor.name,
          ) ?? [];
        const match = names.find(([pattern]) => pattern.test(stem));
        const suffix = part === "weight" || part === "gamma" ? "weight" : "bias";
        // The embedding tables are only looked up, so quantizing them would cost accuracy and gain no speed.
        return match && { ...tensor, name: `${stem.replace(...match)}.${suffix}`, exact: EXACT.test(stem) };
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

async function wordPieces(checkpoint: Checkpoint, size: number, lowersInput: boolean): Promise<Metadata> {
  const casing = z.object({ do_lower_case: z.boolean().optional(), strip_accents: z.boolean().nullish() });
  const config = await readJson(checkpoint, "tokenizer_config.json", casing);
  const tokenizer = await readJson(
    checkpoint,
    "tokenizer.json",
    z.object({
      normalizer: z.object({ lowercase: z.boolean().optional() }).nullish(),
      model: z.object({ type: z.literal("WordPiece").optional(), vocab: z.record(z.string(), z.int()) }),
    }),
  );
  const ids = new Map(tokenizer ? Object.entries(tokenizer.model.vocab) : await vocabularyFile(checkpoint));
  const special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];
  if (special.some((token) => !ids.has(token))) throw unconvertible(checkpoint, "its vocabulary is not BERT's kind");
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = new Int32Array(size).fill(TOKEN.unused);
  for (const [token, id] of ids) {
    // llama.cpp marks the start of a word, where WordPiece marks its continuation.
    tokens[id] = special.includes(token) ? token : token.startsWith("##") ? token.slice(2) : `▁${token}`;
    types[id] = special.includes(token) ? TOKEN.control : TOKEN.normal;
  }
  const lowercase = config?.do_lower_case ?? tokenizer?.normalizer?.lowercase ?? true;
  return {
    "tokenizer.ggml.model": "bert",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": types,
    "tokenizer.ggml.normalizer.lowercase": lowercase || lowersInput,
    "tokenizer.ggml.normalizer.strip_accents": config?.strip_accents ?? lowercase,
    "tokenizer.ggml.padding_token_id": ids.get("[PAD]"),
    "tokenizer.ggml.unknown_token_id": ids.get("[UNK]"),
    "tokenizer.ggml.bos_token_id": ids.get("[CLS]"),
    "tokenizer.ggml.eos_token_id": ids.get("[SEP]"),
    // Misspelt in the format itself.
    "tokenizer.ggml.seperator_token_id": ids.get("[SEP]"),
    "tokenizer.ggml.mask_token_id": ids.get("[MASK]"),
  };
}

async function vocabularyFile(checkpoint: Checkpoint): Promise<[string, number][]> {
  const path = await checkpoint.file("vocab.txt");
  if (path === undefined) throw unconvertible(checkpoint, "it has neither tokenizer.json nor vocab.txt");
  const lines = readFileSync(path, "utf8")
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  return lines.map((token, id) => [token, id]);
}
