import { homedir } from "node:os";
import { join } from "node:path";
import type { HubSpec } from "./spec.ts";

export function cacheFolder(): string {
  const { COLDREAD_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (COLDREAD_CACHE) return COLDREAD_CACHE;
  const usual = process.platform === "darwin" ? join(homedir(), "Library", "Caches") : join(homedir(), ".cache");
  return join(XDG_CACHE_HOME || LOCALAPPDATA || usual, "coldread");
}

export function hubFolder({ repo, revision }: HubSpec): string {
  return join(cacheFolder(), "hub", repo, encodeURIComponent(revision));
}

/** Where a hub model is once it can be loaded. Nothing is at this path before it is whole. */
export function cachedModel(spec: HubSpec): string {
  return join(hubFolder(spec), spec.file ?? "converted.gguf");
}
