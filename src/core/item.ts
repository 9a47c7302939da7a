import type { ModelKind, Technique } from "./model.ts";

/** One document or patient. Models see its input, and never its id or gold. */
export interface Item<Input = unknown, Gold = unknown> {
  readonly id: string;
  readonly group?: string | undefined;
  readonly input: Input;
  readonly gold?: Gold | undefined;
}

/** A patient of a cohort has none. */
export const textIn = (input: unknown): string => (input as { text?: string }).text ?? "";

/** A PDF or Word file, whose text depends on how it is read. */
export interface SourceFile {
  readonly digest: string;
  /** When it was last written or moved, in milliseconds. */
  readonly changed: number;
}

/** The group of an item whose cell is blank. */
export const BLANK_GROUP = "(blank)";

/** An input row that takes no part. */
export interface Exclusion {
  readonly row: number;
  readonly id: string;
  readonly group?: string | undefined;
  /** Its place among the funnel's stages, from 0. */
  readonly stage: number;
  readonly reason: string;
}

/** An input row, as an item or with the reason that it is left out, and with the user's own cells. */
export type Entry<Input = unknown, Gold = unknown> = (Item<Input, Gold> | Exclusion) & {
  /** Absent for a row that is left out, where another row of the user's table stands for it. */
  readonly cells?: readonly string[] | undefined;
  readonly source?: SourceFile | undefined;
};

/** A model, a method that suits it, and the task's variant, such as a tier. */
export interface Arm {
  /** `model/method[/index][/wording][/variant]`. */
  readonly name: string;
  /** The model as the study names it. */
  readonly model: string;
  readonly kind: ModelKind;
  /** Whether a server runs it, and so may give no probabilities. */
  readonly served?: true | undefined;
  readonly method: string;
  readonly variant: string | undefined;
  readonly technique?: Technique | undefined;
  /** The name of the index that it retrieves from. */
  readonly index?: string | undefined;
  /** The name of its prompt or style, where the study has several. */
  readonly wording?: string | undefined;
  /** The task's options that it has in place of its data set's. */
  readonly options?: Readonly<Record<string, unknown>> | undefined;
  /** The name of an encoder's arm, whose answer for an item affects what this one asks. */
  readonly follows?: string | undefined;
  /** Where its method has since been replaced and its predictions are kept as they were, what that method did. */
  readonly kept?: string | undefined;
}

export type Answer<Value = unknown> =
  | { readonly status: "ok"; readonly value: Value }
  | { readonly status: "invalid" | "failed"; readonly reason: string; readonly reply?: string };

/** An item with its stored answers, which are read only when they are asked for. */
export interface AnsweredItem<Input = unknown, Gold = unknown, Value = unknown> {
  readonly item: Item<Input, Gold>;
  /** One for each question of the arm in this place. */
  answers(place: number): readonly Answer<Value>[];
  /** Its answers to that arm's retest, if it is one of the few items that had one. */
  retested(place: number): readonly Answer<Value>[];
  /** Its finished prediction, from an arm that is `kept`. */
  kept?(place: number): PredictionRecord | undefined;
}

/** An item with what each arm said of it, in the arms' order. */
export interface ItemResults<Input = unknown, Gold = unknown, Said = unknown> {
  readonly item: Item<Input, Gold>;
  readonly arms: readonly Said[];
}

/** A line of `predictions.jsonl`, but for its data set. */
export interface PredictionRecord {
  readonly id: string;
  readonly arm: string;
  readonly status: "ok" | "invalid" | "failed" | "excluded";
  readonly reason?: string | undefined;
  readonly [field: string]: unknown;
}

/** Files that belong together, such as a text and its annotations. They are written as `kind/dataset/folder/stem.ending`. */
export interface EditableFiles {
  readonly kind: string;
  readonly folder: string;
  readonly stem: string;
  readonly contents: Readonly<Record<string, string>>;
}
