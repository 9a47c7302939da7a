// Tiny language models with seeded weights, in the layout of the transformers library. They are too large to keep as
// files, so the test and scripts/make-converter-references.py both write them: node test/tiny-checkpoints.js FOLDER
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [WIDTH, KEYS, LAYERS] = [256, 128, 4];
const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true };
const threeDigits = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

export const FAMILIES = {
  granite: {
    config: {
      architectures: ["GraniteForCausalLM"],
      attention_multiplier: 0.0625,
      embedding_multiplier: 3,
      residual_multiplier: 0.5,
      logits_scaling: 2,
    },
    splitter: { ...byteLevel, use_regex: true },
  },
  smollm3: {
    config: { architectures: ["SmolLM3ForCausalLM"], no_rope_layer_interval: 4, no_rope_layers: [1, 1, 1, 0] },
    splitter: {
      type: "Sequence",
      pretokenizers: [
        { type: "Split", pattern: { Regex: threeDigits }, behavior: "Isolated", invert: false },
        { ...byteLevel, use_regex: false },
      ],
    },
  },
};

/** GPT-2's printable stand-in for each byte. */
function byteTokens() {
  const isPrintable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  let next = 256;
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(isPrintable(byte) ? byte : next++));
}

function weights(size) {
  const layer = {
    input_layernorm: [WIDTH],
    post_attention_layernorm: [WIDTH],
    "self_attn.q_proj": [WIDTH, WIDTH],
    "self_attn.k_proj": [KEYS, WIDTH],
    "self_attn.v_proj": [KEYS, WIDTH],
    "self_attn.o_proj": [WIDTH, WIDTH],
    "mlp.gate_proj": [WIDTH, WIDTH],
    "mlp.up_proj": [WIDTH, WIDTH],
    "mlp.down_proj": [WIDTH, WIDTH],
  };
  const shapes = [
    ["embed_tokens", [size, WIDTH]],
    ["norm", [WIDTH]],
    ...Array.from({ length: LAYERS }, (_, i) =>
      Object.entries(layer).map(([name, shape]) => [`layers.${i}.${name}`, shape]),
    ).flat(),
  ];
  let [state, offset] = [1, 0];
  const uniform = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647 - 0.5;
  };
  const header = { __metadata__: { format: "pt" } };
  const tensors = shapes.map(([name, shape]) => {
    const length = shape.reduce((product, side) => product * side);
    const values = Float32Array.from(
      { length },
      () => Number(shape.length === 1) + (uniform() + uniform() + uniform()) / 8,
    );
    header[`model.${name}.weight`] = { dtype: "BF16", shape, data_offsets: [offset, offset + 2 * length] };
    offset += 2 * length;
    return Buffer.from(Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16).buffer);
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...tensors]);
}

export function writeTinyCheckpoint(family, folder) {
  const merges = ["l u", "n g", "lu ng", "Ġ lung"];
  const tokens = [...byteTokens(), ...merges.map((pair) => pair.replace(" ", ""))];
  const end = tokens.length;
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  const files = {
    "config.json": {
      ...FAMILIES[family].config,
      model_type: family,
      vocab_size: end + 1,
      hidden_size: WIDTH,
      intermediate_size: WIDTH,
      num_hidden_layers: LAYERS,
      num_attention_heads: 4,
      num_key_value_heads: 2,
      max_position_embeddings: 256,
      rms_norm_eps: 1e-5,
      rope_theta: 5000,
      tie_word_embeddings: true,
      bos_token_id: end,
      eos_token_id: end,
      pad_token_id: end,
    },
    "tokenizer.json": {
      version: "1.0",
      added_tokens: [{ id: end, content: "<|end|>", ...flags }],
      normalizer: null,
      pre_tokenizer: FAMILIES[family].splitter,
      decoder: { ...byteLevel, use_regex: true },
      model: { type: "BPE", vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges },
    },
    "tokenizer_config.json": {
      tokenizer_class: "PreTrainedTokenizerFast",
      bos_token: "<|end|>",
      eos_token: "<|end|>",
      add_bos_token: false,
      chat_template: "{{ messages[0].content }}",
    },
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content));
  writeFileSync(join(folder, "model.safetensors"), weights(end + 1));
  return folder;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const family of Object.keys(FAMILIES)) writeTinyCheckpoint(family, join(process.argv[2], family));
