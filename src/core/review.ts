// How a person reads through a run's items, and answers for them.
import type { Item, PredictionRecord } from "./item.ts";

/** What an expert is asked of an item. */
export interface ExpertQuestion {
  readonly name: string;
  readonly question: string;
  readonly kind: "one" | "several" | "number" | "date" | "text";
  readonly choices: readonly { readonly name: string; readonly description?: string | undefined }[];
  readonly unit?: string | undefined;
  /** The answer that says that there is no value, where that is allowed. */
  readonly none?: string | undefined;
  /** Where the answer is not picked from a list. */
  readonly howToType?: string | undefined;
}

/** By question. Only `several` has more than one value. */
export type PersonsAnswers = Readonly<Record<string, readonly string[]>>;

/** An item at a glance. Each list follows the review's columns. */
export interface ItemSummary {
  readonly answers: readonly (readonly string[])[];
  /** Null where the expert said nothing. */
  readonly expert: readonly (readonly string[] | null)[];
  readonly differs: boolean;
  /** Why an answer needs a look, or blank. */
  readonly doubts?: readonly string[] | undefined;
  /** The higher, the surer or the riskier. */
  readonly score: number | undefined;
}

export interface ItemEvidence {
  /** In UTF-16 offsets of the item's text. */
  readonly marks: readonly { readonly start: number; readonly end: number; readonly label: string }[];
  /** What the marks are. */
  readonly caption: string;
  readonly notes: readonly (readonly [about: string, note: string])[];
}

/** What a model makes of one field. Null is "not stated", and it has no value where the item wasn't read. */
export interface Proposal {
  readonly value: string | number | readonly string[] | null | undefined;
  /** From 0 to 1: the higher, the surer. */
  readonly score: number;
  readonly doubt?: string | undefined;
}

/** It works from the lines of `predictions.jsonl` that its one arm has for an item, so nothing is decided again. */
export interface Review<Input = unknown, Gold = unknown> {
  readonly arm: string | undefined;
  readonly columns: readonly string[];
  /** Such as "Expert" or "Outcome". */
  readonly reference: string;
  textOf(input: Input): string;
  summary(item: Item<Input, Gold>, records: readonly PredictionRecord[]): ItemSummary;
  evidence(item: Item<Input, Gold>, records: readonly PredictionRecord[]): ItemEvidence;
  /** For a task whose values are checked one by one, one for each field. */
  proposals?(records: readonly PredictionRecord[]): Proposal[];
}

/** For a task whose items the page has no table of. */
export const NO_TABLE: Review = {
  arm: undefined,
  columns: [],
  reference: "",
  textOf: () => "",
  summary: () => ({ answers: [], expert: [], differs: false, score: undefined }),
  evidence: () => ({ marks: [], caption: "", notes: [] }),
};

export const isSameSet = (a: readonly string[], b: readonly string[]): boolean =>
  a.every((value) => b.includes(value)) && b.every((value) => a.includes(value));
