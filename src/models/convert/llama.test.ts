import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { getFloat16 } from "@petamoriken/float16";
import { getLlama } from "node-llama-cpp";
import { describe, expect, test } from "vitest";
import { file, fixture, folder } from "../../../test/support.ts";
import { FAMILIES, writeTinyCheckpoint } from "../../../test/tiny-checkpoints.js";
import { architectureOf, convertCheckpoint } from "./convert-checkpoint.ts";
import { Q4_K } from "./quantize.ts";
import { readSafetensors } from "./read-safetensors.ts";
import { readWhole } from "./tensor.ts";

// scripts/make-converter-references.py made these, with llama.cpp's converter and quantizer, and with PyTorch.
const references = fixture("converter.json");

const checkpointIn = (home) => ({
  name: "tiny",
  file: async (name) => (existsSync(join(home, name)) ? join(home, name) : undefined),
});

/** Value `i` of Q4_K blocks, as the format lays them out. */
function decoded(bytes, i) {
  const block = new DataView(bytes.buffer, 144 * (i >> 8), 144);
  const run = (i >> 5) & 7;
  const packed = (place) => block.getUint8(4 + place);
  const scale = run < 4 ? packed(run) & 63 : (packed(run + 4) & 15) | ((packed(run - 4) >> 6) << 4);
  const offset = run < 4 ? packed(run + 4) & 63 : (packed(run + 4) >> 4) | ((packed(run) >> 6) << 4);
  const step = (block.getUint8(16 + 32 * (run >> 1) + (i & 31)) >> (4 * (run & 1))) & 15;
  return getFloat16(block, 0, true) * scale * step - getFloat16(block, 2, true) * offset;
}

describe.each(Object.keys(FAMILIES))("a tiny %s", (family) => {
  const expected = references[family];
  const tiny = () => writeTinyCheckpoint(family, folder());

  test("has the tensors of llama.cpp's converter, and loses about as little at 4 bits as its quantizer", async () => {
    const home = tiny();
    const { translate } = await (await architectureOf(checkpointIn(home))).plan(checkpointIn(home));
    const tensors = readSafetensors(join(home, "model.safetensors")).map(translate);
    expect(tensors.map(({ name }) => name).sort()).toEqual(Object.keys(expected.tensors).sort());
    for (const tensor of tensors) {
      const [values, { sha256, error }] = [readWhole(tensor), expected.tensors[tensor.name]];
      expect(createHash("sha256").update(values).digest("hex"), tensor.name).toBe(sha256);
      if (!/^blk\.0.*(attn_[qkv]|up)\./.test(tensor.name)) continue;
      const bytes = Q4_K.encode(values);
      const squares = values.reduce((sum, value, i) => sum + (decoded(bytes, i) - value) ** 2, 0);
      expect(Math.sqrt(squares), tensor.name).toBeLessThan(1.1 * error);
    }
  });

  test("has its metadata, shows progress, and predicts as PyTorch does", async () => {
    const [modelPath, steps] = [file("", "tiny.gguf"), []];
    await convertCheckpoint(checkpointIn(tiny()), modelPath, { notice() {}, progress: (step) => steps.push(step) });
    expect([steps[0].done, steps.at(-1).done]).toEqual([0, steps[0].total]);
    const { metadata, tensorInfos } = await gguf(modelPath, { allowLocalFile: true });
    const { "tokenizer.ggml.padding_token_id": _, ...needed } = expected.metadata;
    expect(metadata).toMatchObject(needed);
    expect(tensorInfos.find(({ name }) => name === "blk.0.ffn_up.weight").dtype).toBe(GGMLQuantizationType.Q4_K);

    const model = await (await getLlama({ build: "never" })).loadModel({ modelPath });
    const tokens = model.tokenize(expected.text);
    expect(tokens).toEqual(expected.tokens);
    const sequence = (await model.createContext({ threads: 1 })).getSequence();
    const generateNext = { probabilities: true, options: { temperature: 1, topK: 0, topP: 1 } };
    const results = await sequence.controlledEvaluate([...tokens.slice(0, -1), [tokens.at(-1), { generateNext }]]);
    const { probabilities } = results.at(-1).next;
    await model.dispose();
    const divergence = expected.logProbabilities.reduce(
      (sum, own, token) => sum + Math.exp(own) * (own - Math.log(probabilities.get(token))),
      0,
    );
    expect(divergence).toBeLessThan(0.05);
  });
});

test.each([0, 0.25, -0.25])("a block of the one value %s keeps it", (value) => {
  expect(decoded(Q4_K.encode(new Float32Array(256).fill(value)), 100)).toBeCloseTo(value, 3);
});

test("a model that the disk has no room for is refused before its weights are asked for", async () => {
  const [home, cache] = [writeTinyCheckpoint("granite", folder()), folder()];
  const index = { metadata: { total_size: 1e18 }, weight_map: {} };
  writeFileSync(join(home, "model.safetensors.index.json"), JSON.stringify(index));
  await expect(convertCheckpoint(checkpointIn(home), join(cache, "m.gguf"), {})).rejects.toThrow(
    /GB free.*COLDREAD_CACHE/,
  );
  expect(readdirSync(cache)).toEqual([]);
});

test("a SmolLM3 whose layers rotate otherwise than llama.cpp's is refused", async () => {
  const home = writeTinyCheckpoint("smollm3", folder());
  const config = JSON.parse(readFileSync(join(home, "config.json")));
  writeFileSync(join(home, "config.json"), JSON.stringify({ ...config, no_rope_layers: [1, 0, 1, 0] }));
  await expect(convertCheckpoint(checkpointIn(home), file("", "m.gguf"), {})).rejects.toThrow("no_rope_layers");
});
