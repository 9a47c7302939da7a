import { statfsSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import type { Listener } from "../../core/listener.ts";
import { BERT_TYPES, bert } from "./bert.ts";
import { type Architecture, type Checkpoint, readJson, requireJson, unconvertible } from "./checkpoint.ts";
import { granite, llama, smollm3 } from "./llama.ts";
import { readPytorch } from "./read-pytorch.ts";
import { readSafetensors } from "./read-safetensors.ts";
import type { Tensor } from "./tensor.ts";
import { type Precision, writeGguf } from "./write-gguf.ts";

const architectures: ReadonlyMap<string, Architecture> = new Map([
  ...BERT_TYPES.map((type) => [type, bert] as const),
  ["llama", llama],
  ["granite", granite],
  ["smollm3", smollm3],
]);

export async function architectureOf(checkpoint: Checkpoint): Promise<Architecture> {
  // Early BERT models, BioBERT among them, name no type.
  const config = await requireJson(checkpoint, "config.json", z.object({ model_type: z.string().default("bert") }));
  const architecture = architectures.get(config.model_type);
  if (architecture) return architecture;
  if (config.model_type === "mpnet")
    throw unconvertible(
      checkpoint,
      "it is an MPNet, whose relative positions llama.cpp doesn't have, so no GGUF of it can run",
      "Serve it with Hugging Face's text-embeddings-inference, and name it as http://localhost:PORT/v1/embeddings#NAME. " +
        "Or take hf:sentence-transformers/all-MiniLM-L12-v2, which runs here.",
    );
  const known = [...architectures.keys()].join(", ");
  throw unconvertible(checkpoint, `its architecture is "${config.model_type}", and coldread converts only ${known}`);
}

/** Rewrites a model as a GGUF file that llama.cpp can run. */
export async function convertCheckpoint(checkpoint: Checkpoint, target: string, listener: Listener): Promise<void> {
  const { plan, precision } = await architectureOf(checkpoint);
  const { metadata, translate } = await plan(checkpoint);
  await checkDisk(checkpoint, target, precision);
  const tensors = (await tensorsOf(checkpoint)).flatMap((tensor) => translate(tensor) ?? []);
  if (tensors.length === 0) throw unconvertible(checkpoint, "none of its weights has a name of its architecture");
  listener.notice(`Converting ${checkpoint.name} to GGUF. This happens once.`);
  writeGguf(target, metadata, tensors, {
    precision,
    progress: (done, total) => listener.progress({ name: "Converting", unit: "bytes", done, total }),
  });
}

/** Bytes of the GGUF for each byte of 16-bit weights, with a little to spare. */
const SHRINKAGE: Readonly<Record<Precision, number>> = { Q8_0: 0.55, Q4_K_S: 0.32 };

/** Before gigabytes are downloaded. Weights that come in parts state their size, and those in one file are small. */
async function checkDisk(checkpoint: Checkpoint, target: string, precision: Precision = "Q8_0"): Promise<void> {
  const sized = z.object({ metadata: z.object({ total_size: z.number().default(0) }).nullish() });
  const weights = (await readJson(checkpoint, "model.safetensors.index.json", sized))?.metadata?.total_size ?? 0;
  const needed = (checkpoint.bytesToFetch?.(weights) ?? 0) + weights * SHRINKAGE[precision];
  const { bavail, bsize } = statfsSync(dirname(target));
  if (needed <= bavail * bsize) return;
  const inGigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;
  throw new InputError(
    `Converting ${checkpoint.name} takes ${inGigabytes(needed)} for a while, and the disk of ${dirname(target)} has ${inGigabytes(bavail * bsize)} free. Make room, or set COLDREAD_CACHE to a folder on another disk.`,
  );
}

/** In the order of preference. Either can be in parts, which an index lists. */
const WEIGHT_FORMATS = [
  { file: "model.safetensors", read: readSafetensors },
  { file: "pytorch_model.bin", read: readPytorch },
];

async function tensorsOf(checkpoint: Checkpoint): Promise<Tensor[]> {
  const shards = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*$/)) });
  for (const { file, read } of WEIGHT_FORMATS) {
    const single = await checkpoint.file(file);
    if (single !== undefined) return read(single);
    const index = await readJson(checkpoint, `${file}.index.json`, shards);
    if (index === undefined) continue;
    const tensors: Tensor[] = [];
    for (const name of new Set(Object.values(index.weight_map))) {
      const path = await checkpoint.file(name);
      if (path === undefined) throw new InputError(`Can't load ${checkpoint.name}: its part ${name} is missing.`);
      tensors.push(...read(path));
    }
    return tensors;
  }
  throw unconvertible(
    checkpoint,
    "it has neither model.safetensors nor pytorch_model.bin",
    "For other weights, open the model in Python's transformers, call save_pretrained(FOLDER) on it and its tokenizer, and give that folder.",
  );
}
