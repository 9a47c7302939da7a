import type { ItemResults } from "../../core/item.ts";
import type { Field, Place, Query, Value } from "../../fields/field.ts";
import type { Gold } from "../../review/people.ts";
import type { Method } from "../method.ts";
import type { Rule } from "./rules.ts";

export type Take = "first" | "last" | "highest" | "lowest" | "any";

export interface FormField extends Field {
  /** Values that the text implies, for where it states none. */
  readonly infer: readonly Rule[];
  /** Which of a patient's documents gives the value. */
  readonly take?: Take | undefined;
  /** In a repeating group: the words with which a row's passage starts, and for its count, the group's name. */
  readonly starts?: RegExp | undefined;
  readonly counts?: string | undefined;
}

export interface Input {
  /** The documents, with a blank line between them. */
  readonly text: string;
  /** Under `by`, where each stands in the text. */
  readonly documents?: readonly Member[] | undefined;
}

export interface Member extends Place {
  readonly id: string;
  /** The place of the document that it amends. */
  readonly amends?: number | undefined;
}

export const textsOf = ({ text, documents }: Input): string[] =>
  documents?.map(({ start, end }) => text.slice(start, end)) ?? [text];

interface Stated {
  readonly value: Value;
  /** From 0 to 1. It ranks the values by how sure they are, and is no probability of being right. */
  readonly score: number;
  /** What gave the value: the form's words, its rule of inference, the model, or the words and the model alike. */
  readonly source?: "words" | "rule" | "model" | "both" | undefined;
  readonly doubt?: string | undefined;
}

/** The answer to one query in one document. */
export interface Reading extends Stated {
  readonly evidence: readonly Place[];
  /** A language model's, for this value. */
  readonly probability?: number | undefined;
  /** Whether the text may well not state it, so that a rule of the form goes first. */
  readonly isGuess?: boolean;
  /** For a model's number, how often its evidence has it. */
  readonly timesStated?: number;
}

export interface Filled extends Stated {
  /** `document` is a place among the item's documents. */
  readonly evidence: readonly (Place & { readonly document: number })[];
  /** Other values, from the patient's other documents. */
  readonly conflicts?: readonly Filled[] | undefined;
  /** Where the other values say that the field doesn't apply, it has no value, and this is what was read. */
  readonly moot?: Filled | undefined;
}

export type Prediction =
  | { readonly status: "ok"; readonly fields: readonly Filled[] }
  | { readonly status: "invalid" | "failed"; readonly reason: string };

export type PredictedRow = ItemResults<Input, Gold, Prediction>;

/** What follows from the options, with no data. */
export interface Plan {
  readonly fields: readonly FormField[];
  /** Those of all the fields, in their order. */
  readonly queries: readonly { readonly field: FormField; readonly query: Query }[];
  readonly excerpt: number;
  readonly prefix?: string | undefined;
}

export interface FillMethod<Question = unknown, Reply = unknown> extends Method<Plan, Input, Question, Reply> {
  /** What it makes of each query in one document. `nextReply` gives the answers in the order of the questions. */
  readings(plan: Plan, text: string, nextReply: () => Reply): (Reading | undefined)[];
}
