import type { ItemResults } from "../../core/item.ts";
import type { Gold } from "../../review/people.ts";

export interface Input {
  readonly text: string;
  /** The text's opening. */
  readonly title: string;
  /** The record's other fields, as RIS tags with their values. */
  readonly citation: readonly (readonly [tag: string, value: string])[];
  /** Whether it is known to be included before anyone screens. */
  readonly isKnown?: true | undefined;
}

/** What an encoder makes of a record's title, and of the criteria. */
export interface Meaning {
  readonly title: Float32Array;
  readonly criteria: Float32Array;
}

export type ScreenedRow = ItemResults<Input, Gold, Meaning | undefined>;

/** The ids of the records that people are to screen. */
export const idsToScreen = (items: readonly { readonly id: string; readonly input: Input }[]): Set<string> =>
  new Set(items.flatMap(({ id, input }) => (input.isKnown ? [] : id)));
