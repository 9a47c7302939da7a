import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { checked } from "../core/checked.ts";
import { InputError, NoRowsError } from "../core/errors.ts";
import type { Passage } from "../core/model.ts";
import { asPrivateAs } from "../core/privacy.ts";
import { oneOrMore } from "../core/schema.ts";
import { counted } from "../core/words.ts";
import { openCorpus } from "../data/corpus/documents.ts";
import { type Selected, selectDocuments } from "../data/corpus/select.ts";
import { anchorData, dataSchema, selectionShape } from "../data/options.ts";
import { Warnings } from "../data/warnings.ts";
import { asEncoder } from "../models/server/address.ts";
import { anchorSpec } from "../models/spec.ts";
import { claimFolder } from "../report/claim-folder.ts";
import { extendIndex } from "../retrieval/build-index.ts";
import { encoderOfIndex } from "../retrieval/index-file.ts";
import { type RunOptions, runContext } from "../run/calls.ts";
import type { RunContext } from "../run/context.ts";
import { loadEncoder } from "../run/indexes.ts";
import { commonShape } from "../study/schema.ts";

const readingShape = dataSchema.omit({
  file: true,
  gold: true,
  experts: true,
  "gold-file": true,
  "gold-by": true,
  "gold-id": true,
  "gold-sample": true,
  map: true,
}).shape;

const indexSchema = z.strictObject({
  corpora: oneOrMore(z.string().min(1)),
  out: z.string().min(1),
  model: z.string().optional(),
  ...readingShape,
  ...selectionShape,
  seed: commonShape.seed,
  threads: commonShape.threads,
});

/** The keys for reading data and choosing rows apply to each of the corpora. */
export type IndexInput = z.input<typeof indexSchema>;

export interface IndexResult {
  readonly out: string;
  /** In the whole index, and the documents that this call added to it. */
  readonly documents: number;
  readonly passages: number;
  readonly added: number;
  readonly digest: string;
}

/** Builds an index of passages for the rag methods, or adds to one the documents that it lacks. */
export function buildIndex(input: IndexInput, options: Omit<RunOptions, "override"> = {}): Promise<IndexResult> {
  return indexCorpora(input, runContext(options));
}

export async function indexCorpora(input: IndexInput, context: RunContext): Promise<IndexResult> {
  const { folder, listener, signal } = context;
  const { corpora, out: stated, model, seed, threads, ...keys } = checked(indexSchema, input);
  const { filters, exclude, sample, limit, ...reading } = keys;
  const out = resolve(folder, stated);

  // Every file is read once before any is embedded, so that a fault in the last shows at once.
  let total = 0;
  const files = corpora.flatMap((corpus) => (corpus === "-" ? corpus : filesOf(resolve(folder, corpus))));
  async function open(file: string): Promise<{ selected: Selected; name: string; notices: readonly string[] }> {
    const data = anchorData({ ...reading, file }, folder);
    const corpus = await openCorpus(data);
    const selected = await selectDocuments(
      corpus,
      { filters, exclude, sample, limit, data },
      { seed, folder, longestText: Number.POSITIVE_INFINITY },
    );
    return { selected, name: corpus.table.name, notices: corpus.notices };
  }
  const filled: string[] = [];
  for (const file of files) {
    // An update of PubMed may hold nothing but deletions.
    const opened = await open(file).catch((error: unknown) => {
      if (files.length === 1 || !(error instanceof NoRowsError)) throw error;
      listener.notice(error.message);
    });
    if (opened === undefined) continue;
    filled.push(file);
    const { selected, name, notices } = opened;
    const warnings = new Warnings();
    const leftAt = new Map<number, number>();
    for await (const { left } of selected.documents(warnings)) {
      signal?.throwIfAborted();
      if (left) leftAt.set(left.stage, (leftAt.get(left.stage) ?? 0) + 1);
      else total += 1;
    }
    const losses = [...leftAt].map(
      ([stage, count]) => `${name}: ${counted(count, "row")} left out at "${selected.stages[stage]}".`,
    );
    for (const notice of [...notices, ...warnings.messages, ...losses]) listener.notice(notice);
  }
  if (total === 0) throw new InputError("There is no text to index.");

  async function* documents(): AsyncIterable<Passage> {
    let done = 0;
    const step = { name: "Indexing", unit: "items", total } as const;
    listener.progress({ ...step, done });
    for (const file of filled) {
      const { selected, name } = await open(file);
      for await (const { document, left } of selected.documents(new Warnings())) {
        signal?.throwIfAborted();
        if (left) continue;
        yield { source: `${name}: ${document.id}`, text: document.text };
        listener.progress({ ...step, done: ++done });
      }
    }
  }

  const name = model === undefined ? (encoderOfIndex(out) ?? "minilm") : anchorSpec(asEncoder(model), folder);
  const encoder = await loadEncoder(name, { threads, context: 512 }, context);
  try {
    const {
      documents: count,
      passages,
      added,
      digest,
    } = await asPrivateAs(files, () => {
      claimFolder(out, { marker: "index.db", outputs: [] });
      return extendIndex(out, encoder, documents());
    });
    return { out, documents: count, passages, added, digest };
  } finally {
    await encoder.close();
  }
}

/** A folder with XML in it, as PubMed's baseline is, stands for the files in it. */
function filesOf(path: string): string[] {
  const entries = existsSync(path) && statSync(path).isDirectory() ? readdirSync(path, { withFileTypes: true }) : [];
  const names = entries
    .filter((entry) => !entry.isDirectory() && !/^(\.|readme|licen[cs]e)|\.(md5|html|pdf)$/i.test(entry.name))
    .map(({ name }) => name);
  return names.some((name) => /\.xml(\.gz)?$/i.test(name)) ? names.sort().map((name) => join(path, name)) : [path];
}
