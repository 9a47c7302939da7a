import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import type { Listener } from "../../core/listener.ts";
import { bert } from "./bert.ts";
import { type Architecture, type Checkpoint, readJson, requireJson, unconvertible } from "./checkpoint.ts";
import { llama } from "./llama.ts";
import { readSafetensors } from "./read-safetensors.ts";
import { writeGguf } from "./write-gguf.ts";

const architectures: ReadonlyMap<string, Architecture> = new Map([
  ["bert", bert],
  ["distilbert", bert],
  ["llama", llama],
]);

export async function architectureOf(checkpoint: Checkpoint): Promise<Architecture> {
  // Early BERT models, BioBERT among them, name no type.
  const config = await requireJson(checkpoint, "config.json", z.object({ model_type: z.string().default("bert") }));
  const architecture = architectures.get(config.model_type);
  if (architecture) return architecture;
  const known = [...architectures.keys()].join(", ");
  throw unconvertible(checkpoint, `its architecture is "${config.model_type}", and coldread converts only ${known}`);
}

/** Rewrites safetensors weights as a GGUF file that llama.cpp can run. */
export async function convertCheckpoint(checkpoint: Checkpoint, target: string, listener: Listener): Promise<void> {
  const { metadata, translate } = await (await architectureOf(checkpoint)).plan(checkpoint);
  const tensors = (await weightFiles(checkpoint)).flatMap(readSafetensors).flatMap((tensor) => translate(tensor) ?? []);
  listener.notice(`Converting ${checkpoint.name} to GGUF. This happens once.`);
  writeGguf(target, metadata, tensors);
}

async function weightFiles(checkpoint: Checkpoint): Promise<string[]> {
  const single = await checkpoint.file("model.safetensors");
  if (single !== undefined) return [single];
  const shards = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*$/)) });
  const index = await readJson(checkpoint, "model.safetensors.index.json", shards);
  if (index === undefined) {
    throw new InputError(
      `Can't load ${checkpoint.name}: it has no model.safetensors, and other weights (pytorch_model.bin, ONNX) ` +
        "can't be read. Name a revision that has one (hf:owner/repo#refs/pr/N), or open the model in Python's " +
        "transformers, call save_pretrained(FOLDER) on it and its tokenizer, and give that folder.",
    );
  }
  const paths: string[] = [];
  for (const name of new Set(Object.values(index.weight_map))) {
    const path = await checkpoint.file(name);
    if (path === undefined) throw new InputError(`Can't load ${checkpoint.name}: its part ${name} is missing.`);
    paths.push(path);
  }
  return paths;
}
