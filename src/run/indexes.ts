import { resolve } from "node:path";
import { atKey, InputError } from "../core/errors.ts";
import type { Listener } from "../core/listener.ts";
import type { LoadSettings, Retriever } from "../core/model.ts";
import { quoted } from "../core/words.ts";
import { prefixesOf } from "../models/encoder-names.ts";
import { shortName } from "../models/spec.ts";
import { describeIndex } from "../retrieval/index-file.ts";
import { openRetriever } from "../retrieval/open-retriever.ts";
import type { NamedEncoder } from "../retrieval/same-encoder.ts";
import { methodsNamed } from "../study/arms.ts";
import { type IndexInUse, keyOfModel, type RunRecord } from "../study/run-record.ts";
import type { Study } from "../study/schema.ts";
import type { RunContext } from "./context.ts";

/** The indexes that a study's methods retrieve from, checked. */
export async function planIndexes(study: Study, base: string, listener: Listener): Promise<IndexInUse[]> {
  const method = study.methods?.find((name) => methodsNamed(name, study).some(({ reasoning }) => reasoning?.retrieves));
  const named = Object.entries(study.indexes);
  if (method === undefined) {
    if (named.length > 0) listener.notice("No index is used, as the methods include neither cot-rag nor sc-cot-rag.");
    return [];
  }
  if (named.length === 0) {
    throw new InputError(
      `The method ${method} needs an index. Build one with coldread index, and name it with \`indexes\`.`,
      ["methods"],
    );
  }
  const indexes: IndexInUse[] = [];
  for (const [name, path] of named) {
    if (/\/|^$/.test(name))
      throw new InputError(`An index can't be named ${quoted(name)}, as arms are named after it.`, ["indexes", name]);
    const folder = resolve(base, path);
    const { digest, documents, passages, encoder } = await atKey(["indexes", name], () => describeIndex(folder));
    const used = { name: encoder.name, origin: encoder.origin };
    indexes.push({ name, folder, digest, documents, passages, encoder: used });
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
  const { origin, digest, correction, load } = await models.resolve(name, listener);
  const loaded = await load(settings);
  if (loaded.kind !== "encoder") throw wrongKind;
  const prefixes = prefixesOf(shortName(name));
  return {
    name,
    origin,
    digest: keyOfModel({ digest, correction }),
    prefixes,
    encoder: loaded.encoder,
    close: loaded.close,
  };
}

/** Opens each of a run's indexes when it is first needed. Indexes with one encoder share it. */
export class Retrievers {
  readonly #run: RunRecord;
  readonly #context: RunContext;
  readonly #encoders = new Map<string, Awaited<ReturnType<typeof loadEncoder>>>();
  readonly #retrievers = new Map<string, Awaited<ReturnType<typeof openRetriever>>>();

  constructor(run: RunRecord, context: RunContext) {
    this.#run = run;
    this.#context = context;
  }

  async open(name: string | undefined): Promise<Retriever | undefined> {
    const index = this.#run.indexes.find((index) => index.name === name);
    if (index === undefined) return undefined;
    const encoder =
      this.#encoders.get(index.encoder.name) ?? (await loadEncoder(index.encoder.name, this.#run.study, this.#context));
    this.#encoders.set(index.encoder.name, encoder);
    const retriever = this.#retrievers.get(index.name) ?? (await openRetriever(index.folder, index.digest, encoder));
    this.#retrievers.set(index.name, retriever);
    return retriever;
  }

  async close(): Promise<void> {
    for (const opened of [...this.#retrievers.values(), ...this.#encoders.values()]) await opened.close();
  }
}
