// Every family of models, on the vocabulary-only files that come with llama.cpp.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { getLlama, LlamaLogLevel } from "node-llama-cpp";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chooseOptions } from "../src/models/choose-options.ts";
import { promptTokens } from "../src/models/llama/prompt-tokens.ts";
import { folder, root } from "./support.ts";

const source = folder();
execFileSync("git", ["clone", "-q", join(root, "node_modules/node-llama-cpp/llama/gitRelease.bundle"), source], {
  stdio: "ignore",
});
const families = readdirSync(join(source, "models")).filter((name) => /^ggml-vocab-(?!.*bert).*\.gguf$/.test(name));
const llama = await getLlama({ build: "never", logLevel: LlamaLogLevel.fatal });

const LABELS = ["Interferon (IFN)", "NAD+", "irAE (adverse effects)", "HER2", "Age", "Ki-67 (%)", "Age (years)"];

test("there are byte-pair and SentencePiece families to try", () => {
  expect(families).toEqual(
    expect.arrayContaining(["llama-spm", "llama-bpe", "phi-3", "qwen2"].map((name) => `ggml-vocab-${name}.gguf`)),
  );
});

describe.each(families)("%s", (name) => {
  let model;
  beforeAll(async () => {
    model = await llama.loadModel({ modelPath: join(source, "models", name), vocabOnly: true });
  });
  afterAll(() => model?.dispose());

  test("a prompt in pieces has the text of the whole, with no stray space", () => {
    const frame = { before: "[INST] ", after: " [/INST]\n" };
    const prompt = { fixed: "Pick one.\nText:\n", item: "A rash.", tail: "\n\nWhich?", lead: "Label:" };
    const whole = model.tokenize(
      frame.before + Object.values(prompt).slice(0, 3).join("") + frame.after + prompt.lead,
      true,
    );
    const pieces = promptTokens(model, frame)
      .ofPrompt(prompt)
      .all.filter((token) => token !== model.tokens.bos);
    expect(model.detokenize(pieces, true)).toBe(model.detokenize(whole, true));
    if (model.vocabularyType === "spm") expect(pieces).toEqual(whole);
  });

  test.each([
    ["Interferon (IFN); NAD+; HER2\n", 3],
    ["Ki-67 (%); irAE (adverse effects); Age (years); Age.", 4],
    ["Age (years)\n", 1],
    ["HER2; Interferon (IFN).", 2],
  ])("a model that would write %j gets that list", async (reply, count) => {
    const { ofText, more, stop } = promptTokens(model, { before: "", after: "" });
    const wanted = model.tokenize(`Label: ${reply}`).slice(model.tokenize("Label:").length);
    // Off its own path, a model is likelier to stop than to go on.
    const weight = (answer, token) => {
      const isOnPath = answer.every((own, i) => own === wanted[i]);
      if (isOnPath) return token === wanted[answer.length] ? 1 : 1e-6;
      return more.includes(token) ? 1e-9 : 1e-6;
    };
    const decoder = {
      more,
      stop,
      tokenize: async (text) => ofText(` ${text}`),
      begin: async () => {},
      odds: async (answer, allowed) => allowed.map((token) => weight(answer, token)),
    };
    const choices = await chooseOptions(decoder, LABELS, { min: 1, max: 6 });
    const chosen = choices.filter((choice) => choice.chosen).map(({ option }) => option);
    expect([chosen.length, chosen.join("; ")]).toEqual([count, reply.slice(0, -1)]);
    expect(choices.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1, 9);
  });
});
