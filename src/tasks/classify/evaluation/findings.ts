import type { Estimate, Metric } from "../../../core/evaluation.ts";
import type { Comparison } from "./compare.ts";
import type { Scored } from "./score-systems.ts";
import type { Design, Tally } from "./tally.ts";

type Where = Partial<Pick<Metric, "versus" | "group" | "label">>;

/** The numbers that the verdict and the report's blocks are drawn from. */
export interface Findings {
  readonly design: Design;
  readonly tally: Tally;
  /** Over all items with gold; empty if there are none. */
  readonly scored: readonly Scored[];
  readonly comparisons: readonly Comparison[];
  /** How many items have gold. */
  readonly n: number;
  find(arm: string, metric: string, where?: Where): Metric | undefined;
  estimate(arm: string, metric: string, where?: Where): Estimate;
}

export function lookUp(metrics: readonly Metric[]): Pick<Findings, "find" | "estimate"> {
  const keyOf = (arm: string, metric: string, { versus, group, label }: Where = {}): string =>
    JSON.stringify([arm, metric, versus, group, label]);
  const byKey = new Map(
    metrics
      .filter(({ group, label, versus }) => group === undefined || (label ?? versus) === undefined)
      .map((row) => [keyOf(row.arm, row.metric, row), row]),
  );
  const find: Findings["find"] = (arm, metric, where) => byKey.get(keyOf(arm, metric, where));
  return {
    find,
    estimate: (arm, metric, where) =>
      find(arm, metric, where)?.estimate ?? { defined: false, reason: "No item has gold." },
  };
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
