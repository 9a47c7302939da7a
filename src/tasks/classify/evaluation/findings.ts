import type { Comparison } from "../../../scoring/comparison.ts";
import type { CodedLabels, Design } from "./coded-labels.ts";
import type { LearningCurve } from "./learning-curve.ts";
import type { Scored } from "./score-systems.ts";

/** The numbers that the verdict and the report's blocks are drawn from. */
export interface Findings extends Comparison {
  readonly design: Design;
  readonly coded: CodedLabels;
  /** Over all items with gold; empty if there are none. */
  readonly scored: readonly Scored[];
  readonly curves: readonly LearningCurve[];
}

export const metricNames = {
  micro_f1: "micro-F1",
  macro_f1: "macro-F1",
  weighted_f1: "weighted F1",
  accuracy: "exact-match accuracy",
  kappa: "kappa",
} as const;

export const matchRules = {
  sets: "set against set: all of an item's predicted labels are compared with all of its gold labels",
  first: "first against first: an item's first predicted label is compared with its first gold label",
  any: "first against any: an item's first predicted label is right if it is any of its gold labels",
} as const;

export function tierName(tier: number): string {
  return `Tier ${["I", "II", "III", "IV", "V"][tier - 1] ?? tier}`;
}
