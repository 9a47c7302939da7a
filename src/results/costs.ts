import type { Metric } from "../core/evaluation.ts";
import type { Usage } from "./provenance.ts";
import type { StoredDataset } from "./stored-run.ts";

export type Cost = Record<"read" | "written" | "seconds", number>;

/** What each arm spent on an item, on average. The models' totals are added to `usage`. */
export function costsOf({ arms, answered, stored, answersOf }: StoredDataset, usage: Usage): Map<string, Cost> {
  const totals = arms.map((arm) => ({ arm, read: 0, written: 0, seconds: 0 }));
  for (const item of arms.length > 0 ? stored() : []) {
    // Arms that ask a model the same question share its answer, and it was paid for once.
    const paid = new Set<string>();
    for (const total of totals) {
      for (const { question, stored: answer } of answersOf(item, total.arm)) {
        total.read += answer.tokens.read;
        total.written += answer.tokens.written;
        total.seconds += answer.seconds;
        if (!paid.has(total.arm.model + question)) usage.add(total.arm.model, answer);
        paid.add(total.arm.model + question);
      }
    }
  }
  const mean = ({ read, written, seconds }: Cost): Cost => ({
    read: read / answered,
    written: written / answered,
    seconds: seconds / answered,
  });
  return new Map(answered > 0 ? totals.map((total) => [total.arm.name, mean(total)]) : []);
}

/** Time is left to the report, so that a study's metrics are the same on every run. */
export function costMetrics({ arms, answered: n }: StoredDataset, costs: ReadonlyMap<string, Cost>): Metric[] {
  return arms.flatMap(({ name: arm, kind }) => {
    const cost = kind === "language" ? costs.get(arm) : undefined;
    const tokens = Object.entries(cost ? { prompt_tokens: cost.read, answer_tokens: cost.written } : {});
    return tokens.map(
      ([metric, value]): Metric => ({
        arm,
        metric,
        estimate: { defined: true, value },
        n,
        note: "The mean for an item.",
      }),
    );
  });
}
