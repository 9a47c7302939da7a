import { existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError, OutsideError } from "../core/errors.ts";
import { digestOf } from "../core/hash.ts";
import { remove } from "../core/held-files.ts";
import type { Listener } from "../core/listener.ts";
import { removeDrafts } from "../core/replace-file.ts";
import type { HubSpec } from "./cache.ts";
import { cachedModel, cacheFolder, hubFolder } from "./cache.ts";
import type { Checkpoint } from "./convert/checkpoint.ts";
import { download } from "./download.ts";
import { fileDigest } from "./remembered.ts";
import { parseSpec } from "./spec.ts";

/** The path of a model's GGUF file, downloaded and converted if this is its first use. */
export async function fetchModel(name: string, listener: Listener): Promise<string> {
  const spec = parseSpec(name);
  if (spec.place === "local") {
    return statSync(spec.path).isDirectory() ? fromFolder(spec.path, listener) : spec.path;
  }
  try {
    if (!existsSync(cachedModel(spec))) await fromHub(spec, listener);
    return cachedModel(spec);
  } catch (error) {
    return fetchFailed(name, error);
  }
}

/** Says why a model can't be had and what to do, since no other model is ever used in its place. */
export function fetchFailed(name: string, error: unknown): never {
  if (!(error instanceof OutsideError)) throw error;
  const small = name === "small" ? "" : "try `models: small`, which is a small download, or ";
  throw new OutsideError(
    `Can't fetch the model "${name}": ${error.message}. To go on, ${small}give the path of a model on this machine.`,
    { cause: error },
  );
}

/** A hub repository's files, each downloaded when it is first asked for. */
export function hubCheckpoint(spec: HubSpec, listener: Listener): Checkpoint {
  const folder = join(hubFolder(spec), "source");
  return {
    name: `hf:${spec.repo}`,
    file: async (file) => ((await download(spec, file, folder, listener)) ? join(folder, file) : undefined),
    bytesToFetch: (total) =>
      readdirSync(folder).reduce((left, file) => Math.max(0, left - statSync(join(folder, file)).size), total),
  };
}

async function fromHub(spec: HubSpec, listener: Listener): Promise<void> {
  if (spec.file === undefined) {
    await convert(hubCheckpoint(spec, listener), cachedModel(spec), listener);
    remove(join(hubFolder(spec), "source"));
    return;
  }
  // The first part marks the model as whole, so it comes last.
  for (const file of ggufParts(spec.file).reverse()) {
    if (!(await download(spec, file, hubFolder(spec), listener))) {
      throw new OutsideError(`the hub has no ${file} in ${spec.repo} at ${spec.revision}`);
    }
  }
}

/** A large model is split into files that end like `-00001-of-00003.gguf`. */
export function ggufParts(file: string): string[] {
  const [, stem, count] = /^(.*)-00001-of-(\d{5})\.gguf$/.exec(file) ?? [];
  if (count === undefined) return [file];
  return Array.from({ length: Number(count) }, (_, i) => `${stem}-${String(i + 1).padStart(5, "0")}-of-${count}.gguf`);
}

const MODEL_FILE = /^([^/\\]*|\d_\w+[/\\]\w+)\.(json|txt|jinja|safetensors|bin)$/;

async function fromFolder(folder: string, listener: Listener): Promise<string> {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  if (!names.includes("config.json")) {
    const ggufs = names.filter((name) => name.endsWith(".gguf"));
    if (ggufs.length === 1) return join(folder, ...ggufs);
    if (ggufs.length > 1) throw new InputError(`${folder} holds several models. Name one: ${ggufs.join(", ")}.`);
  }
  const digests: string[][] = [];
  const hasSafetensors = names.some((name) => name.startsWith("model.safetensors"));
  const isUsed = (name: string): boolean => MODEL_FILE.test(name) && !(hasSafetensors && name.endsWith(".bin"));
  for (const name of names.filter(isUsed)) {
    digests.push([name, await fileDigest(join(folder, name))]);
  }
  const target = join(cacheFolder(), "converted", `${digestOf(digests)}.gguf`);
  const file = async (name: string): Promise<string | undefined> =>
    existsSync(join(folder, name)) ? join(folder, name) : undefined;
  if (!existsSync(target)) await convert({ name: folder, file }, target, listener);
  return target;
}

async function convert(checkpoint: Checkpoint, target: string, listener: Listener): Promise<void> {
  const { convertCheckpoint } = await import("./convert/convert-checkpoint.ts");
  mkdirSync(dirname(target), { recursive: true });
  removeDrafts(dirname(target));
  await convertCheckpoint(checkpoint, target, listener);
}
