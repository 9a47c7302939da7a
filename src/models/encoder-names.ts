// What only an encoder's name tells, whether it is a hub model, a file or on a server.
import { InputError } from "../core/errors.ts";

/** What a model was trained to find before each text: one that is classified, a search, and a passage to be found. */
export interface Prefixes {
  readonly text: string;
  readonly query: string;
  readonly passage: string;
}

const SEARCH = "Represent this sentence for searching relevant passages: ";

/** From the models' own cards. The first that matches holds. */
const PREFIXES: readonly (readonly [RegExp, Prefixes | undefined])[] = [
  // These want an instruction that describes the task.
  [/e5.*instruct/i, undefined],
  [/(^|[^a-z\d])e5-(small|base|large)/i, { text: "query: ", query: "query: ", passage: "passage: " }],
  [/nomic-embed-text/i, { text: "classification: ", query: "search_query: ", passage: "search_document: " }],
  [/bge-(small|base|large)-en|mxbai-embed-large/i, { text: "", query: SEARCH, passage: "" }],
];

export function prefixesOf(shortName: string): Prefixes | undefined {
  return PREFIXES.find(([pattern]) => pattern.test(shortName))?.[1];
}

export const isRerankerName = (shortName: string): boolean => /rerank|^ms-marco-/i.test(shortName);

export function rerankerError(name: string): InputError {
  return new InputError(
    `${name} is a reranker: it scores a pair of texts, and has no vector for one. Take an encoder, such as minilm.`,
  );
}
