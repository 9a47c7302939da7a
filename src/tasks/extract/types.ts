import type { Item, ItemResults } from "../../core/item.ts";
import type { Span } from "../../core/model.ts";
import type { Transcript } from "../../reasoning/deliberate.ts";
import type { Label } from "../labels/label-set.ts";
import type { Method, Rule } from "../method.ts";
import type { ExtractOptions } from "./options.ts";

/** Its offsets count code points in the item's whole text. */
export interface Entity extends Span {
  /** Under a vote, the share of chains that marked the span, and the share that gave it its type. */
  readonly score?: number | undefined;
  readonly type_score?: number | undefined;
}

export interface Input {
  readonly text: string;
  /** The entities of each of `pred`, or null where it has no answer. */
  readonly given?: readonly (readonly Entity[] | null)[] | undefined;
  /** What the dictionary finds. */
  readonly terms?: readonly Entity[] | undefined;
}

/** An item that was not annotated has no gold at all. */
export type Gold = readonly Entity[];

export type ExtractItem = Item<Input, Gold>;

/** What a model found in one chunk. */
export interface Value {
  readonly entities: readonly Entity[];
  /** Whether the model was stopped for repeating itself. */
  readonly looped: boolean;
  readonly rejected?: readonly string[];
  readonly transcript?: Transcript;
}

export interface Plan {
  readonly options: ExtractOptions;
  readonly labels: readonly Label[];
}

/** What an arm found in a whole text. */
export interface Found {
  readonly entities: readonly Entity[];
  readonly looped?: boolean;
  readonly rejected?: readonly string[];
  readonly transcripts?: readonly Transcript[];
}

/** All that a rule sees of an item: its text, and what the model said of each part of it. */
export interface AnsweredText<Said> {
  readonly text: string;
  readonly values: readonly Said[];
}

export interface ExtractMethod<Question = unknown, Said = unknown> extends Method<Plan, Input, Question, Said> {
  readonly rule: Rule<AnsweredText<Said>, Found>;
  /** Whether a study with a dictionary gets a further arm, which has the dictionary's matches too. */
  readonly joinsDictionary?: true;
}

export type Prediction =
  ({ readonly status: "ok" } & Found) | { readonly status: "invalid" | "failed"; readonly reason: string };

export type PredictedRow = ItemResults<Input, Gold, Prediction>;

/** In the order of the text, an outer entity before those inside it, and each once. */
export function inOrder(entities: readonly Entity[]): Entity[] {
  const distinct = new Map(entities.map((entity) => [`${entity.start} ${entity.end} ${entity.type}`, entity]));
  return [...distinct.values()].sort((a, b) => a.start - b.start || b.end - a.end || (a.type < b.type ? -1 : 1));
}
