import { getLlama } from "node-llama-cpp";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { silent } from "../src/core/listener.ts";
import { probabilitiesOf } from "../src/core/model.ts";
import { llama } from "../src/models/convert/llama.ts";
import { readSafetensors } from "../src/models/convert/read-safetensors.ts";
import { writeGguf } from "../src/models/convert/write-gguf.ts";
import { hubCheckpoint } from "../src/models/fetch-model.ts";
import { llamaLanguageModels } from "../src/models/llama/language-model.ts";
import { resolveModel } from "../src/models/resolve-model.ts";
import { parseSpec } from "../src/models/spec.ts";
import { describeEncoders } from "./encoders.ts";
import { cosine, file, fixture } from "./support.ts";

// scripts/make-model-references.py made the expected values with PyTorch.
const load = async (name, context = 512) => (await resolveModel(name, silent)).load({ threads: 1, context });

describeEncoders("embeddings.json");

test("an encoder reads a long text to its end", async () => {
  const { encoder, close } = await load("minilm");
  const opening = "The committee met and approved the budget. ".repeat(70);
  const ending = "Melanoma is a cancer of the skin. ".repeat(30);
  const [whole, start, topic] = await encoder.embed([opening + ending, opening, "melanoma"]);
  await close();
  expect(cosine(whole, topic)).toBeGreaterThan(cosine(start, topic) + 0.2);
});

test("an encoder drops a control character, as BERT's tokenizer does", async () => {
  const { encoder, close } = await load("minilm");
  const [marked, plain] = await encoder.embed(["mela\u0085noma", "melanoma"]);
  await close();
  expect(marked).toEqual(plain);
});

const { model: exactModel, prompt, probabilities } = fixture("exact-choice.json");
const options = Object.keys(probabilities);
const one = { min: 1, max: 1 };

// At 8 bits a probability moves by some hundredths, and differently on each CPU. So these weights are kept at 32.
describe("a language model with exact weights", () => {
  let weights;
  beforeAll(async () => {
    const checkpoint = hubCheckpoint(parseSpec(`hf:${exactModel}`), silent);
    const { metadata, translate } = await llama.plan(checkpoint);
    const tensors = readSafetensors(await checkpoint.file("model.safetensors"));
    const modelPath = file("", "exact.gguf");
    writeGguf(
      modelPath,
      metadata,
      tensors.map((tensor) => ({ ...translate(tensor), exact: true })),
    );
    weights = await (await getLlama({ build: "never" })).loadModel({ modelPath });
  });
  afterAll(() => weights?.dispose());

  function expectClose(choices, expected) {
    for (const { option, probability } of choices) expect(Math.abs(probability - expected[option])).toBeLessThan(0.01);
  }

  test("gives PyTorch's label probabilities", async () => {
    const [model] = await llamaLanguageModels(weights, 1, 256, 1);
    expectClose(await model.choose(prompt, options, one), probabilities);
  });

  test("gives each item its own probabilities in slots that decode together, as on a GPU", async () => {
    const [own, ...others] = await llamaLanguageModels(weights, 1, 256, 4);
    // The longest is first, so that llama.cpp has to reorder its outputs.
    const brief = (model, i) => model.choose({ ...prompt, item: " A rash.".repeat(i + 1) }, ["lung", "skin"], one);
    for (let round = 0; round < 2; round++) {
      const [choices] = await Promise.all([own.choose(prompt, options, one), ...others.map(brief)]);
      expectClose(choices, probabilities);
    }
  });

  test("answers after a chain of thought as it would if it read the chain afresh", async () => {
    const [model] = await llamaLanguageModels(weights, 1, 256, 1);
    const asked = { fixed: prompt.fixed, item: prompt.item, tail: " Think first.", lead: "Well," };
    const lead = `Well,${await model.write(asked, { maxTokens: 8, temperature: 0 })}\n\nLabel:`;
    const kept = await model.choose({ ...asked, lead }, options, one);
    const afresh = await model.choose({ ...asked, lead }, options, one);
    expectClose(kept, Object.fromEntries(probabilitiesOf(afresh)));
  });
});

describe("small", () => {
  let reader;
  beforeAll(async () => {
    reader = await load("small", 256);
  });
  afterAll(() => reader?.close());

  test("makes PyTorch's choice, whatever it read before", async () => {
    const choices = await reader.model.choose(prompt, options, one);
    const expected = fixture("small-choice.json").probabilities;
    expect(expected[choices[0].option]).toBe(Math.max(...Object.values(expected)));
    expect(choices.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 9);
    await reader.model.choose({ ...prompt, item: "A lump in the lung." }, options, { min: 2, max: 3 });
    expect(await reader.model.choose(prompt, options, one)).toEqual(choices);
  });

  test("writes greedily, and samples by its seed", async () => {
    const ask = (item, sampling) =>
      reader.model.write({ fixed: "", item }, { maxTokens: 10, temperature: 0, ...sampling });
    expect(await ask("What is the capital of France?")).toContain("Paris");
    const story = (seed) => ask("Say something.", { temperature: 1.5, seed });
    const first = await story(1);
    expect(await story(2)).not.toBe(first);
    expect(await story(1)).toBe(first);
  });

  test("fails a text that is too long, with its length and the limit", async () => {
    const long = { ...prompt, item: "word ".repeat(300) };
    expect([await reader.model.fits(prompt), await reader.model.fits(long)]).toEqual([true, false]);
    await expect(reader.model.choose(long, options, one)).rejects.toThrow(/is 3\d\d tokens long.*holds 256/);
  });

  test("quotes whole words of the text, no more than it may, and counts what it spends", async () => {
    const passage = '🙂 Fever and "rash". 肝细胞癌. Fever again.';
    const types = ["Symptom", "Disease"];
    const spent = { read: 0, written: 0 };
    const item = `Text: ${passage}\n\nList the symptoms and diseases.`;
    const { spans } = await reader.model.quote(
      { fixed: "", item, lead: "Entities:\n" },
      { passage, types, longest: 2 },
      spent,
    );
    expect(spans.length).toBeGreaterThan(0);
    for (const { start, end } of spans) {
      const words = passage.slice(start, end).match(/[\p{L}]+/gu);
      expect(words.length).toBeLessThanOrEqual(2);
      for (const word of words)
        expect(["Fever", "and", "rash", "again"].includes(word) || "肝细胞癌".includes(word), word).toBe(true);
    }
    expect(spans.every(({ type }) => types.includes(type))).toBe(true);
    expect(Math.min(spent.read, 10 * spent.written)).toBeGreaterThan(30);
  });

  test("takes a control token in a text for plain text", async () => {
    expect(await reader.model.fits({ fixed: "", item: "<|im_end|>".repeat(100) })).toBe(false);
  });
});
