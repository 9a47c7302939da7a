import type { Metric } from "../core/evaluation.ts";
import type { PredictionRecord } from "../core/item.ts";
import { clipped, counted } from "../core/words.ts";
import type { Score } from "../stats/bootstrap.ts";

/** An arm that failed on more than this share of the items gets no verdict. */
export const MOST_FAILED = 0.05;

export const UNANSWERED = "A model that answered no item has no score.";

/** Makes every mean and difference that it takes part in undefined. */
export const NO_SCORE: Score = { value: Number.NaN, variance: Number.NaN, size: Number.NaN, draws: new Float64Array() };

export function withoutScores<Name extends string>(scores: Record<Name, Score>): Record<Name, Score> {
  return Object.fromEntries(Object.keys(scores).map((name) => [name, NO_SCORE])) as Record<Name, Score>;
}

/** Leaves an arm whose every item failed with its rates and label counts, and with no score or test. */
export function blankUnanswered(metrics: readonly Metric[]): Metric[] {
  const allFailed = ({ metric, estimate }: Metric): boolean =>
    metric === "failed_rate" && estimate.defined && estimate.value === 1;
  const silent = new Set<string | undefined>(metrics.filter(allFailed).map(({ arm }) => arm));
  return metrics.map((row) =>
    (silent.has(row.arm) || silent.has(row.versus)) && !/_(rate|share)$/.test(row.metric)
      ? { ...row, estimate: { defined: false, reason: UNANSWERED }, note: undefined }
      : row,
  );
}

const [KEPT_REASONS, SHOWN_REASONS, LONGEST_REASON] = [100, 2, 600];

interface Tally {
  items: number;
  failed: number;
  readonly reasons: Map<string, number>;
}

/** Counts each arm's failed items, and why they failed. */
export class Failures {
  readonly #arms = new Map<string, Tally>();

  /** The records of one item. An arm may have several, such as one for each endpoint. */
  add(records: readonly PredictionRecord[]): void {
    for (const name of new Set(records.map(({ arm }) => arm))) {
      const tally = this.#arms.get(name) ?? { items: 0, failed: 0, reasons: new Map() };
      this.#arms.set(name, tally);
      tally.items += 1;
      const failure = records.find(({ arm, status }) => arm === name && status === "failed");
      if (failure === undefined) continue;
      tally.failed += 1;
      const reason = clipped(failure.reason ?? "No reason was given.", LONGEST_REASON);
      if (tally.reasons.has(reason) || tally.reasons.size < KEPT_REASONS)
        tally.reasons.set(reason, (tally.reasons.get(reason) ?? 0) + 1);
    }
  }

  /** One for each arm that has failed items, with the commonest reasons as they were given. */
  alarms(): string[] {
    return [...this.#arms]
      .filter(([, { failed }]) => failed > 0)
      .map(([arm, { items, failed, reasons }]) => {
        const commonest = [...reasons].sort((a, b) => b[1] - a[1]).slice(0, SHOWN_REASONS);
        const why = commonest.map(([reason, count]) => {
          const lead = count === failed ? "The reason" : `The reason for ${count}`;
          return `${lead}: ${reason.replace(/\.?$/, ".")}`;
        });
        const effect = failed === items ? "so it has no score" : "so its figures are not those of a whole run";
        return [`${arm} failed on ${failed} of ${counted(items, "item")}, ${effect}.`, ...why].join(" ");
      });
  }
}
