import type { Item, ItemResults } from "../../core/item.ts";
import type { DateOrder } from "../../data/table/values.ts";
import type { Method } from "../method.ts";
import type { Field } from "./form.ts";

export interface Input {
  /** The documents, with a blank line between them. */
  readonly text: string;
  /** Under `by`, where each stands in the text. */
  readonly documents?: readonly { readonly id: string; readonly start: number; readonly end: number }[] | undefined;
}

export const textsOf = ({ text, documents }: Input): string[] =>
  documents?.map(({ start, end }) => text.slice(start, end)) ?? [text];

/** Null is "not stated", and no choices at all is "none". A date is `YYYY-MM-DD`. */
export type Value = string | number | readonly string[] | null;

/** By field. One that the expert left blank is absent. */
export type Gold = Readonly<Record<string, Value>>;

export type FillItem = Item<Input, Gold>;

/** In UTF-16 offsets of one document. */
export interface Place {
  readonly start: number;
  readonly end: number;
}

/** Words that give a field's value. */
export interface Mention extends Place {
  /** Null for a date that can be read two ways. */
  readonly value: string | number | null;
  /** How surely they answer the question; about 1 for a plain mention. A number that merely occurs has 0. */
  readonly weight: number;
  /** A code such as pT2, or a pattern's match, which can hardly be about anything else. */
  readonly isExplicit?: boolean;
  /** As a model would say it, where that is not the value. */
  readonly option?: string;
  /** In a field of several choices, the text says that this one doesn't apply. */
  readonly isDenied?: boolean;
  readonly doubt?: string | undefined;
}

export interface Filled {
  readonly value: Value;
  /** `document` is a place among the item's documents. */
  readonly evidence: readonly (Place & { readonly document: number })[];
  /** From 0 to 1. It ranks the values by how sure they are, and is no chance of being right. */
  readonly score: number;
  /** What gave the value: the form's words, its rule of inference, the model, or the words and the model alike. */
  readonly source?: "words" | "rule" | "model" | "both" | undefined;
  readonly doubt?: string | undefined;
  /** Other values, from the patient's other documents. */
  readonly conflicts?: readonly Filled[] | undefined;
}

export type Prediction =
  | { readonly status: "ok"; readonly fields: readonly Filled[]; readonly excerpted?: boolean }
  | { readonly status: "invalid" | "failed"; readonly reason: string };

export type PredictedRow = ItemResults<Input, Gold, Prediction>;

/** What follows from the options, with no data. */
export interface Plan {
  readonly fields: readonly Field[];
  readonly excerpt: number;
  readonly dateOrder: DateOrder | undefined;
  readonly prefix?: string | undefined;
}

/** What a model makes of one field in one document. */
export interface Opinion {
  /** Of each choice or option, and of "not stated". For several choices, each one's own chance. */
  readonly chances: ReadonlyMap<string, number>;
  /** The words that it rests on, for a value that the form's words don't find. */
  placeOf(value: string): Place | undefined;
}

/** It asks the same number of questions of each document, and reads their answers as an opinion on each field. */
export interface FillMethod<Question = unknown, Said = unknown> extends Method<Plan, Input, Question, Said> {
  opinions(plan: Plan, text: string, answers: readonly (Said | undefined)[]): (Opinion | undefined)[];
}
