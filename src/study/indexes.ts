import { resolve } from "node:path";
import { atKey, InputError } from "../core/errors.ts";
import type { Listener } from "../core/listener.ts";
import type { Library, LoadSettings } from "../core/model.ts";
import { quoted } from "../core/words.ts";
import { retrieves } from "../reasoning/methods.ts";
import { describeIndex } from "../retrieval/index-file.ts";
import { openLibrary } from "../retrieval/open-library.ts";
import type { NamedEncoder } from "../retrieval/same-encoder.ts";
import type { RunContext } from "./plan.ts";
import type { IndexInUse, RunRecord } from "./run-record.ts";
import type { Study } from "./schema.ts";

/** The indexes that a study's methods retrieve from, checked. */
export async function planIndexes(study: Study, base: string, listener: Listener): Promise<IndexInUse[]> {
  const method = study.methods?.find(retrieves);
  const named = Object.entries(study.indexes);
  if (method === undefined) {
    if (named.length > 0) listener.notice("No index is used, as the methods include neither cot-rag nor sc-cot-rag.");
    return [];
  }
  if (named.length === 0) {
    throw new InputError(
      `The method ${method} needs an index. Build one with coldread index, and name it with --index NAME=DIR.`,
      ["methods"],
    );
  }
  const indexes: IndexInUse[] = [];
  for (const [name, path] of named) {
    if (/\/|^tier-\d+$|^$/.test(name))
      throw new InputError(`An index can't be named ${quoted(name)}, as arms are named after it.`, ["indexes", name]);
    const folder = resolve(base, path);
    const { digest, documents, passages, encoder } = await atKey(["indexes", name], () => describeIndex(folder));
    indexes.push({
      name,
      folder,
      digest,
      documents,
      passages,
      encoder: { name: encoder.name, origin: encoder.origin },
    });
  }
  return indexes;
}

export async function loadEncoder(
  name: string,
  settings: LoadSettings,
  { models, listener }: Pick<RunContext, "models" | "listener">,
): Promise<NamedEncoder & { close(): Promise<void> }> {
  const wrongKind = new InputError(`An index needs an encoder, such as minilm, and ${name} is a language model.`);
  if ((await models.kindOf(name, listener)) !== "encoder") throw wrongKind;
  const { origin, digest, load } = await models.resolve(name, listener);
  const loaded = await load(settings);
  if (loaded.kind !== "encoder") throw wrongKind;
  return { name, origin, digest, encoder: loaded.encoder, close: loaded.close };
}

/** Opens each of a run's indexes when it is first needed. Indexes with one encoder share it. */
export class Libraries {
  readonly #run: RunRecord;
  readonly #context: RunContext;
  readonly #encoders = new Map<string, Awaited<ReturnType<typeof loadEncoder>>>();
  readonly #libraries = new Map<string, Awaited<ReturnType<typeof openLibrary>>>();

  constructor(run: RunRecord, context: RunContext) {
    this.#run = run;
    this.#context = context;
  }

  async open(name: string | undefined): Promise<Library | undefined> {
    const index = this.#run.indexes.find((index) => index.name === name);
    if (index === undefined) return undefined;
    const encoder =
      this.#encoders.get(index.encoder.name) ?? (await loadEncoder(index.encoder.name, this.#run.study, this.#context));
    this.#encoders.set(index.encoder.name, encoder);
    const library = this.#libraries.get(index.name) ?? (await openLibrary(index.folder, index.digest, encoder));
    this.#libraries.set(index.name, library);
    return library;
  }

  async close(): Promise<void> {
    for (const opened of [...this.#libraries.values(), ...this.#encoders.values()]) await opened.close();
  }
}
