import { existsSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import type { ModelKind } from "../core/model.ts";
import { cachedModel, cacheFolder } from "./cache.ts";
import { parseSpec, presets, sourceOf } from "./spec.ts";

export interface ListedModel {
  /** What ``model`` takes. */
  readonly name: string;
  readonly source: string;
  /** Known for presets. */
  readonly kind?: ModelKind;
  readonly download?: string;
  /** The model's file, or null if it has yet to be fetched. */
  readonly path: string | null;
}

/** The presets, then the other hub models in the cache. */
export function listModels(): ListedModel[] {
  const hub = join(cacheFolder(), "hub");
  const files = existsSync(hub) ? readdirSync(hub, { recursive: true, encoding: "utf8" }).sort() : [];
  const others = files
    .filter((file) => file.endsWith(".gguf"))
    .map((file) => {
      const [owner, repo, revision = "", ...rest] = file.split(sep);
      const source = [`hf:${owner}`, repo, ...rest.filter((part) => part !== "converted.gguf")].join("/");
      const name = revision === "main" ? source : `${source}#${decodeURIComponent(revision)}`;
      return { name, source: name, path: join(hub, file) };
    });
  const named = [...presets].map(([name, preset]) => ({
    name,
    ...preset,
    source: sourceOf(name),
    path: locateModel(name),
  }));
  return [...named, ...others.filter((other) => !named.some(({ path }) => path === other.path))];
}

/** Where a model is on this machine, or null. Fetches nothing. */
export function locateModel(name: string): string | null {
  const spec = parseSpec(name);
  const path = spec.place === "local" ? spec.path : cachedModel(spec);
  return existsSync(path) ? path : null;
}
