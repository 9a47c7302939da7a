import type { Item, Row } from "../../core/item.ts";
import type { Transcript } from "../../reasoning/deliberate.ts";

export interface Input {
  readonly text: string;
  /** What each column of `pred` holds, as written, or null where it is blank. */
  readonly given?: readonly (readonly string[] | null)[] | undefined;
}

/** Tier-I labels. Null is blank: not rated. */
export interface Gold {
  readonly labels: readonly string[] | null;
  /** In the order of `data.experts`. */
  readonly experts?: readonly (readonly string[] | null)[] | undefined;
}

export type ClassifyItem = Item<Input, Gold>;

/** One tier's probabilities, as far as they are known, with the list that was chosen. */
export interface Chosen {
  readonly probabilities: readonly (readonly [label: string, probability: number])[];
  readonly chosen: readonly string[];
  /** Whether the probabilities are too few to rank by, so that `chosen` is the ranking. */
  readonly partial?: boolean;
}

/** Raw scores by label: cosines for each tier, a choice, a choice after each chain of thought, or a free reply. */
export type Value =
  | { readonly cosines: readonly (readonly [label: string, cosine: number])[][] }
  | Chosen
  | { readonly chains: readonly Chosen[]; readonly voted: boolean; readonly transcript: Transcript }
  | { readonly reply: string };

export type Prediction =
  | {
      readonly status: "ok";
      /** Tier-I labels, the best first. */
      readonly labels: readonly string[];
      readonly scores?: ReadonlyMap<string, number>;
      /** The lower-tier labels that led to them. */
      readonly via?: readonly string[] | undefined;
      readonly transcript?: Transcript;
      readonly reply?: string;
    }
  | {
      readonly status: "invalid";
      readonly reason: string;
      readonly unknown: readonly string[];
      readonly reply?: string;
    }
  | { readonly status: "failed"; readonly reason: string };

export type PredictedRow = Row<Input, Gold, Prediction>;
