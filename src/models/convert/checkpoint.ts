import { readFileSync } from "node:fs";
import * as z from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import type { ModelKind } from "../../core/model.ts";
import type { Tensor } from "./tensor.ts";
import type { Metadata, Precision } from "./write-gguf.ts";

/** A model in the layout of the transformers library, on the hub or in a folder. */
export interface Checkpoint {
  readonly name: string;
  /** The local path of one of its files, or undefined if it has no such file. */
  file(name: string): Promise<string | undefined>;
  /** How much of weights of this size has yet to be downloaded. */
  bytesToFetch?(total: number): number;
}

export interface Architecture {
  readonly kind: ModelKind;
  /** By default, 8 bits. */
  readonly precision?: Precision;
  /** Reads the small files alone, so that a model is refused before its weights are downloaded. */
  plan(checkpoint: Checkpoint): Promise<{
    readonly metadata: Metadata;
    /** The tensor as llama.cpp wants it, or undefined if it is of no use. */
    translate(tensor: Tensor): Tensor | undefined;
  }>;
}

export async function readJson<T>(checkpoint: Checkpoint, name: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const path = await checkpoint.file(name);
  if (path === undefined) return undefined;
  try {
    return schema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `"${issue.path.join(".")}" is not supported: ${issue.message}` : messageOf(error);
    throw unconvertible(checkpoint, `in its ${name}, ${cause}`);
  }
}

export async function requireJson<T>(checkpoint: Checkpoint, name: string, schema: z.ZodType<T>): Promise<T> {
  const value = await readJson(checkpoint, name, schema);
  if (value === undefined) throw unconvertible(checkpoint, `it has no ${name}`);
  return value;
}

const GGUF_BUILD = "If there is a GGUF build of it, name that: hf:owner/repo/file.gguf, or its path.";

export function unconvertible({ name }: Checkpoint, cause: string, advice = GGUF_BUILD): InputError {
  return new InputError(`Can't load ${name}: ${cause}. ${advice}`);
}
