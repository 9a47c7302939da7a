import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { type ModelKind, NO_MODEL } from "../core/model.ts";
import { suggestion } from "../core/words.ts";
import { cachedModel, type HubSpec } from "./cache.ts";
import { isServer, parseAddress } from "./server/address.ts";

export interface Preset {
  readonly kind: ModelKind;
  readonly source: string;
  readonly download: string;
}

const encoder = (repo: string, download: string): Preset => ({ kind: "encoder", source: `hf:${repo}`, download });
const language = (path: string, download: string): Preset => ({ kind: "language", source: `hf:${path}`, download });

/** Each is pinned to a commit where we know one, so that a name means the same weights everywhere. */
export const presets: ReadonlyMap<string, Preset> = new Map([
  ["minilm", encoder("sentence-transformers/all-MiniLM-L6-v2#1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "91 MB")],
  ["small", language("HuggingFaceTB/SmolLM2-360M-Instruct#a10cc1512eabd3dde888204e902eca88bddb4951", "724 MB")],
  ["small-plus", language("HuggingFaceTB/SmolLM2-1.7B-Instruct#31b70e2e869a7173562077fd711b654946d38674", "3.4 GB")],
  ["granite", language("ibm-granite/granite-3.3-2b-instruct#707f574c62054322f6b5b04b6d075f0a8f05e0f0", "5.1 GB")],
  ["smollm3", language("HuggingFaceTB/SmolLM3-3B#fcdab600285a1a9288ed2b08a38e2499bb9cca79", "6.2 GB")],
  [
    "medium",
    language(
      "unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf#a06e946bb6b655725eafa393f4a9745d460374c9",
      "2.5 GB",
    ),
  ],
  ["large", language("Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf", "5 GB")],
  ["biobert", encoder("dmis-lab/biobert-v1.1", "about 0.4 GB")],
  ["clinicalbert", encoder("emilyalsentzer/Bio_ClinicalBERT", "about 0.4 GB")],
  ["scibert", encoder("allenai/scibert_scivocab_uncased", "about 0.4 GB")],
  ["pubmedbert", encoder("microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract-fulltext", "about 0.4 GB")],
  ["clinical-bigbird", encoder("yikuan8/Clinical-BigBird", "about 0.5 GB")],
]);

export const DEFAULT_MODEL = "smollm3";

export type ModelSpec = HubSpec | { readonly place: "local"; readonly path: string };

/** What a name stands for. A preset that was fetched before it was pinned stays that copy, as a fetched model always does. */
export function sourceOf(name: string): string {
  const pinned = presets.get(name)?.source;
  if (pinned === undefined) return name;
  const isFetched = (source: string): boolean => existsSync(cachedModel(parseHub(source)));
  const unpinned = pinned.replace(/#.*/, "");
  return !isFetched(pinned) && isFetched(unpinned) ? unpinned : pinned;
}

function parseHub(name: string): HubSpec {
  const [, repo, file, revision = "main"] = /^hf:([\w.-]+\/[\w.-]+)(?:\/([^#\\]+))?(?:#(.+))?$/.exec(name) ?? [];
  if (repo === undefined || name.split(/[:/#]/).some((part) => /^\.*$/.test(part))) {
    throw new InputError(`"${name}" is not a hub model. Write hf:owner/repo[/file.gguf][#revision].`);
  }
  if (file !== undefined && !file.endsWith(".gguf")) {
    throw new InputError(`"${name}" names a file that is not GGUF. For other weights, write hf:${repo} alone.`);
  }
  return { place: "hub", repo, file, revision };
}

export function parseSpec(name: string): ModelSpec {
  const source = sourceOf(name);
  if (source.startsWith("hf:")) return parseHub(source);
  if (isServer(source)) throw new InputError("A server's model has no file to fetch.");
  if (existsSync(source)) return { place: "local", path: resolve(source) };
  const hint = /^[\w-]+\/[\w.-]+$/.test(name) ? ` For the hub, write hf:${name}.` : "";
  throw new InputError(
    `No model "${name}": it is not a file, a folder or a preset (${[...presets.keys()].join(", ")}).` +
      (hint || suggestion(name, [...presets.keys()])),
  );
}

/** Makes a model's path absolute, and leaves other names as they are. */
export function anchorSpec(name: string, folder: string): string {
  const path = resolve(folder, name);
  if (name === NO_MODEL || presets.has(name) || name.startsWith("hf:") || isServer(name)) return name;
  return existsSync(path) || existsSync(name) || name.endsWith(".gguf") ? path : name;
}

/** The last part of a model's name, for naming arms. */
export function shortName(name: string): string {
  return basename(isServer(name) ? parseAddress(name).model : name.replace(/#.*/, "")).replace(/\.gguf$/, "");
}
