import { existsSync } from "node:fs";
import { basename } from "node:path";
import { digestOf } from "../core/hash.ts";
import type { Listener } from "../core/listener.ts";
import type { Model, ModelKind } from "../core/model.ts";
import { asShared } from "../core/privacy.ts";
import { cachedModel } from "./cache.ts";
import { describeGguf } from "./describe-gguf.ts";
import { isRerankerName, rerankerError } from "./encoder-names.ts";
import { fetchFailed, fetchModel, ggufParts, hubCheckpoint } from "./fetch-model.ts";
import { fileDigest } from "./remembered.ts";
import { isServer, parseAddress } from "./server/address.ts";
import { parseSpec, presets, shortName, sourceOf } from "./spec.ts";

/** Fetches a model if need be and identifies it. Nothing is loaded, and no server is called, before `load`. */
export async function resolveModel(name: string, listener: Listener, allowRemote = false): Promise<Model> {
  if (isServer(name)) {
    const address = parseAddress(name);
    return {
      kind: address.kind,
      served: true,
      digest: digestOf(["server", address.kind, address.model]),
      origin: `${address.model} at ${address.replicas.join(" and ")}`,
      load: async (settings) => (await import("./server/connect.ts")).connect(address, settings, listener, allowRemote),
    };
  }
  const path = await asShared(() => fetchModel(name, listener));
  const { kind, weights, chats, correction } = await describeGguf(path);
  if (kind === "language" && !chats)
    listener.notice(
      `${shortName(name)} has no chat template, so it goes on from plain text. If it is a chat model, take a newer GGUF build of it.`,
    );
  const digests = await Promise.all(ggufParts(path).map(fileDigest));
  const spec = parseSpec(name);
  const source = spec.place === "hub" ? sourceOf(name) : basename(spec.path);
  return {
    kind,
    digest: digests.length === 1 ? digests.join() : digestOf(digests),
    correction,
    origin: `${source}, as ${weights || "a"} GGUF`,
    load: async (settings) => (await import("./llama/load-model.ts")).loadModel(path, kind, settings, listener),
  };
}

/** A model's kind. Weights are downloaded only for a hub GGUF file, where nothing else tells. */
export async function kindOf(name: string, listener: Listener): Promise<ModelKind> {
  const kind = await ownKind(name, listener);
  if (kind === "encoder" && isRerankerName(shortName(name))) throw rerankerError(shortName(name));
  return kind;
}

async function ownKind(name: string, listener: Listener): Promise<ModelKind> {
  if (isServer(name)) return parseAddress(name).kind;
  const preset = presets.get(name);
  if (preset) return preset.kind;
  const spec = parseSpec(name);
  if (spec.place === "local" || spec.file !== undefined || existsSync(cachedModel(spec))) {
    return (await describeGguf(await fetchModel(name, listener))).kind;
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
