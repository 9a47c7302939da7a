import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import type { ModelKind } from "../core/model.ts";
import { suggestion } from "../core/words.ts";
import { isServer, parseAddress } from "./server/address.ts";

export interface Preset {
  readonly kind: ModelKind;
  readonly source: string;
  readonly download: string;
}

export const presets: ReadonlyMap<string, Preset> = new Map([
  ["minilm", { kind: "encoder", source: "hf:sentence-transformers/all-MiniLM-L6-v2", download: "91 MB" }],
  ["small", { kind: "language", source: "hf:HuggingFaceTB/SmolLM2-360M-Instruct", download: "724 MB" }],
  ["small-plus", { kind: "language", source: "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct", download: "3.4 GB" }],
  [
    "medium",
    {
      kind: "language",
      source: "hf:unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
      download: "2.5 GB",
    },
  ],
  ["large", { kind: "language", source: "hf:Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf", download: "5 GB" }],
]);

export interface HubSpec {
  readonly place: "hub";
  readonly repo: string;
  /** A GGUF file. Without one, the repository holds safetensors. */
  readonly file: string | undefined;
  readonly revision: string;
}

export type ModelSpec = HubSpec | { readonly place: "local"; readonly path: string };

export function parseSpec(name: string): ModelSpec {
  const source = presets.get(name)?.source ?? name;
  if (source.startsWith("hf:")) {
    const [, repo, file, revision = "main"] = /^hf:([\w.-]+\/[\w.-]+)(?:\/([^#\\]+))?(?:#(.+))?$/.exec(source) ?? [];
    if (repo === undefined || source.split(/[:/#]/).some((part) => /^\.*$/.test(part))) {
      throw new InputError(`"${name}" is not a hub model. Write hf:owner/repo[/file.gguf][#revision].`);
    }
    if (file !== undefined && !file.endsWith(".gguf")) {
      throw new InputError(`"${name}" names a file that is not GGUF. For safetensors, write hf:${repo} alone.`);
    }
    return { place: "hub", repo, file, revision };
  }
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
  if (presets.has(name) || name.startsWith("hf:") || isServer(name)) return name;
  return existsSync(path) || existsSync(name) || name.endsWith(".gguf") ? path : name;
}

/** The last part of a model's name, for naming arms. */
export function shortName(name: string): string {
  return basename(isServer(name) ? parseAddress(name).model : name.replace(/#.*/, "")).replace(/\.gguf$/, "");
}
