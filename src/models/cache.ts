import { join } from "node:path";
import envPaths from "env-paths";

export interface HubSpec {
  readonly place: "hub";
  readonly repo: string;
  /** A GGUF file. Without one, the repository holds weights to convert. */
  readonly file: string | undefined;
  readonly revision: string;
}

export function cacheFolder(): string {
  return process.env.COLDREAD_CACHE || envPaths("coldread", { suffix: "" }).cache;
}

export function hubFolder({ repo, revision }: HubSpec): string {
  return join(cacheFolder(), "hub", repo, encodeURIComponent(revision));
}

/** Where a hub model is once it can be loaded. Nothing is at this path before it is whole. */
export function cachedModel(spec: HubSpec): string {
  return join(hubFolder(spec), spec.file ?? "converted.gguf");
}
