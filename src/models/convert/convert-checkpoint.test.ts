import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { cosine, file, fixture, folder, root } from "../../../test/support.ts";
import { InputError } from "../../core/errors.ts";
import { silent } from "../../core/listener.ts";
import { kindOf, resolveModel } from "../resolve-model.ts";
import { readPytorch } from "./read-pytorch.ts";
import { writeGguf } from "./write-gguf.ts";

vi.stubEnv("COLDREAD_CACHE", folder());

// scripts/make-tiny-encoders.py made the models, and their vectors with PyTorch.
const { texts, vectors } = fixture("encoders/vectors.json");
const home = (name) => join(root, "test/fixtures/encoders", name);

function withConfig(name, keys) {
  const copy = folder();
  cpSync(home(name), copy, { recursive: true });
  const config = JSON.parse(readFileSync(join(copy, "config.json")));
  writeFileSync(join(copy, "config.json"), JSON.stringify({ ...config, ...keys }));
  return copy;
}

async function embed(path, ...given) {
  const { encoder, close } = await (await resolveModel(path, silent)).load({ threads: 1, context: 512 });
  return encoder.embed(...given).finally(close);
}

test.each(Object.keys(vectors))("%s gives PyTorch's vectors", async (name) => {
  for (const [i, vector] of (await embed(home(name), texts)).entries())
    expect(cosine(vector, vectors[name][i])).toBeGreaterThan(0.999);
});

test("BigBird gets no more tokens at once than it would attend to in full", async () => {
  const { gguf } = await import("@huggingface/gguf");
  const { fetchModel } = await import("../fetch-model.ts");
  const path = await fetchModel(withConfig("bigbird-unigram", { block_size: 4, num_random_blocks: 2 }), silent);
  // Two global blocks, three sliding ones, and twice the random ones.
  expect((await gguf(path, { allowLocalFile: true })).metadata["coldread.window"]).toBe(36);
});

test.each(["bert-zip", "roberta", "bigbird-unigram"])("%s reads a prefix as the start of the text", async (name) => {
  expect(await embed(home(name), ["skin"], undefined, "lung ")).toEqual(await embed(home(name), ["lung skin"]));
});

test.each([{ vocab_size: 500 }, { max_position_embeddings: 500 }])(
  "weights that are smaller than %j don't load",
  async (sizes) => {
    await expect(embed(withConfig("bert-zip", sizes), ["skin"])).rejects.toThrow("Can't load");
  },
);

test("a reranker is refused, by its head, its pooling or its name", async () => {
  const head = { architectures: ["BertForSequenceClassification"], id2label: { 0: "LABEL_0" } };
  const ranking = file("", "model.gguf");
  writeGguf(ranking, { "general.architecture": "bert", "bert.pooling_type": 4 }, []);
  for (const name of [withConfig("bert-zip", head), ranking, "http://127.0.0.1:1/v1#bge-reranker-v2-m3"])
    await expect(kindOf(name, silent)).rejects.toThrow("is a reranker");
});

const older = readFileSync(join(home("bert-older"), "pytorch_model.bin"));
const pickleOf = (opcodes) => Buffer.from(`\x80\x02${opcodes}.`, "latin1");

test.each([
  ["posix.system", "cposix\nsystem\nX\x02\x00\x00\x00id\x85R"],
  ["builtins.eval", "\x8c\x08builtins\x8c\x04eval\x93"],
  ["os.getcwd", "(ios\ngetcwd\n"],
  ["torch.storage._load_from_bytes", "ctorch.storage\n_load_from_bytes\n"],
  ["collections.constructor", "ccollections\nconstructor\n"],
])("a pickle that names %s is refused in every form", (name, opcodes) => {
  const pickle = pickleOf(opcodes);
  const forms = [pickle, zipSync({ "archive/data.pkl": pickle }), Buffer.concat([older.subarray(0, 15), pickle])];
  for (const form of forms) expect(() => readPytorch(file(form))).toThrow(`it would call "${name}"`);
});

test.each(["bert-older", "bert-zip"])("%s, cut short anywhere, gets a message that names the file", (name) => {
  const whole = readFileSync(join(home(name), "pytorch_model.bin"));
  const property = fc.property(fc.nat(whole.length - 100), (length) => {
    const read = () => readPytorch(file(whole.subarray(0, length), "cut.bin")).map(({ parts }) => parts());
    expect(read).toThrow(InputError);
    expect(read).toThrow(/cut\.bin is cut short/);
  });
  fc.assert(property, { numRuns: 30 });
});
