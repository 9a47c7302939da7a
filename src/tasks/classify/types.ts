import type { Arm, ItemResults } from "../../core/item.ts";
import { LABEL } from "../../fields/labels.ts";
import type { Transcript } from "../../reasoning/deliberate.ts";
import { type Gold, goldIn } from "../../review/people.ts";
import { type LabelSet, type Tier, tierOf } from "../labels/label-set.ts";
import type { Method, Rule } from "../method.ts";
import { type ArmOptions, optionsOf } from "./arm-options.ts";
import { type ClassifyOptions, type Count, countOf } from "./options.ts";

import { tierOfArm } from "./systems.ts";

export type RawScores = readonly (readonly [label: string, score: number])[];

export interface Input {
  readonly text: string;
  /** What each column of `pred` holds, as written, or null where it is blank. */
  readonly given?: readonly (readonly string[] | null)[] | undefined;
}

/** The Tier-I labels that an item is scored against, if it has any gold. */
export const goldLabels = (item: { readonly gold?: Gold | undefined }): readonly string[] | undefined =>
  goldIn(item, LABEL) as readonly string[] | undefined;

/** One tier's probabilities, as far as they are known, with the list that was chosen. */
export interface Chosen {
  readonly probabilities: readonly (readonly [label: string, probability: number])[];
  readonly chosen: readonly string[];
  /** Whether the probabilities are too few to rank by, so that `chosen` is the ranking. */
  readonly partial?: boolean;
}

/** What follows from an arm's options, with no data. */
export interface Plan {
  readonly options: ArmOptions;
  readonly set: LabelSet;
  readonly count: Count;
  readonly seed: number;
  /** The encoder that a language model's scores are fused with. */
  readonly blend: string | undefined;
}

/** Gives each arm's plan, and with no arm that of the columns and baselines. */
export type Planner = (arm?: Arm) => Plan;

export function plannerOf(stated: ClassifyOptions, common: Omit<Plan, "options" | "count">): Planner {
  return (arm) => {
    const options = optionsOf(stated, arm);
    return { ...common, options, count: countOf(options) };
  };
}

export const tierFor = ({ set }: Plan, arm: Arm): Tier => tierOf(set, tierOfArm(arm));

/** All that a rule sees of an item. */
export interface ScoredRow<Value> {
  readonly id: string;
  readonly text: string;
  readonly value: Value;
  readonly cosines?: RawScores | undefined;
}

/** An item with its expert's labels, for a method that `learns`. */
export interface Example<Value> {
  readonly row: ScoredRow<Value>;
  readonly labels: readonly string[];
}

/** It asks one question of a text, and has a rule that makes labels of the answers. */
export interface ClassifyMethod<Question = unknown, Value = unknown> extends Method<Plan, Input, Question, Value> {
  /** Whether its prompt lists the labels, so that their order may sway the model. */
  readonly listsLabels?: true;
  rule(plan: Plan, tier: Tier): Rule<ScoredRow<Value>, Prediction, Example<Value>>;
}

export type Prediction =
  | {
      readonly status: "ok";
      /** Tier-I labels, the best first. */
      readonly labels: readonly string[];
      readonly scores?: ReadonlyMap<string, number>;
      /** The lower-tier labels that led to them. */
      readonly via?: readonly string[] | undefined;
      readonly transcript?: Transcript;
      /** What the model gave with the list of labels reversed, for the few items that it was tried on. */
      readonly reversed?: readonly string[];
      /** For an item with gold, what it would have got from fewer of the expert's labels, the fewest first. */
      readonly lessons?: readonly { readonly labelled: number; readonly labels: readonly string[] }[];
      readonly reply?: string;
    }
  | {
      readonly status: "invalid";
      readonly reason: string;
      readonly unknown: readonly string[];
      readonly reply?: string;
    }
  | { readonly status: "failed"; readonly reason: string };

export type PredictedRow = ItemResults<Input, Gold, Prediction>;
