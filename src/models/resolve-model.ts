import { existsSync } from "node:fs";
import { basename } from "node:path";
import { InputError, messageOf } from "../core/errors.ts";
import { digestOf } from "../core/hash.ts";
import type { Listener } from "../core/listener.ts";
import type { Model, ModelKind } from "../core/model.ts";
import { cachedModel } from "./cache.ts";
import { fetchFailed, fetchModel, ggufParts, hubCheckpoint } from "./fetch-model.ts";
import { fileDigest, remembered } from "./remembered.ts";
import { isServer, parseAddress } from "./server/address.ts";
import { parseSpec, presets } from "./spec.ts";

/** Fetches a model if need be and identifies it. Nothing is loaded, and no server is called, before `load`. */
export async function resolveModel(name: string, listener: Listener): Promise<Model> {
  if (isServer(name)) {
    const address = parseAddress(name);
    return {
      kind: address.kind,
      served: true,
      digest: digestOf(["server", address.kind, address.model]),
      origin: `${address.model} at ${address.replicas.join(" and ")}`,
      load: async (settings) => (await import("./server/connect.ts")).connect(address, settings, listener),
    };
  }
  const path = await fetchModel(name, listener);
  const { kind, weights } = await describe(path);
  const digests = await Promise.all(ggufParts(path).map(fileDigest));
  const spec = parseSpec(name);
  const source = spec.place === "hub" ? (presets.get(name)?.source ?? name) : basename(spec.path);
  return {
    kind,
    digest: digests.length === 1 ? digests.join() : digestOf(digests),
    origin: `${source}, as ${weights || "a"} GGUF`,
    load: async (settings) => (await import("./llama/load-model.ts")).loadModel(path, kind, settings),
  };
}

/** A model's kind. Weights are downloaded only for a hub GGUF file, where nothing else tells. */
export async function kindOf(name: string, listener: Listener): Promise<ModelKind> {
  if (isServer(name)) return parseAddress(name).kind;
  const preset = presets.get(name);
  if (preset) return preset.kind;
  const spec = parseSpec(name);
  if (spec.place === "local" || spec.file !== undefined || existsSync(cachedModel(spec))) {
    return (await describe(await fetchModel(name, listener))).kind;
  }
  const { architectureOf } = await import("./convert/convert-checkpoint.ts");
  return (await architectureOf(hubCheckpoint(spec, listener)).catch((error: unknown) => fetchFailed(name, error))).kind;
}

/** As `kindOf`, but a GGUF file that has yet to be downloaded is taken for a language model. */
export async function guessKind(name: string, listener: Listener): Promise<ModelKind> {
  const spec = isServer(name) ? undefined : parseSpec(name);
  const remote = spec?.place === "hub" && spec.file !== undefined && !existsSync(cachedModel(spec));
  return remote ? "language" : kindOf(name, listener);
}

function describe(path: string): Promise<{ kind: ModelKind; weights: string }> {
  return remembered("kind", path, async () => {
    const { gguf, GGMLFileQuantizationType } = await import("@huggingface/gguf");
    const parsed = await gguf(path, { allowLocalFile: true }).catch((error: unknown) => {
      throw new InputError(
        `${path} is not a whole GGUF model (${messageOf(error)}). For safetensors, name the folder that holds them ` +
          "and config.json. Convert any other file type with llama.cpp's convert_hf_to_gguf.py.",
        { cause: error },
      );
    });
    const metadata = new Map<string, unknown>(Object.entries(parsed.metadata));
    const architecture = metadata.get("general.architecture");
    const pooled = [1, 2, 3].includes(Number(metadata.get(`${architecture}.pooling_type`)));
    if (!pooled && metadata.get(`${architecture}.attention.causal`) === false) {
      throw new InputError(
        `${path} is an encoder that doesn't say how to pool its tokens into one vector. Name its safetensors ` +
          "folder or hub repository instead, and coldread converts it.",
      );
    }
    const weights = GGMLFileQuantizationType[Number(metadata.get("general.file_type"))] ?? "";
    return { kind: pooled ? "encoder" : "language", weights };
  });
}
