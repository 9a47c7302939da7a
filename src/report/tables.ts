import { join } from "node:path";
import type { Metric } from "../core/evaluation.ts";
import type { Exclusion, PredictionRecord } from "../core/item.ts";
import { FileReplacement, replaceFile } from "../core/replace-file.ts";
import { BYTE_ORDER_MARK, csvLine } from "./csv.ts";

/** A row of `metrics.csv`. What doesn't apply, or is undefined, is null. */
export interface MetricRow {
  readonly dataset: string;
  readonly arm: string;
  readonly versus: string | null;
  readonly endpoint: string | null;
  readonly group: string | null;
  readonly label: string | null;
  readonly metric: string;
  readonly value: number | null;
  readonly low: number | null;
  readonly high: number | null;
  readonly n: number;
  readonly note: string | null;
}

const METRIC_COLUMNS = "dataset arm versus endpoint group label metric value low high n note".split(" ");

export function metricRows(dataset: string, metrics: readonly Metric[]): MetricRow[] {
  return metrics.map(
    ({ arm, versus = null, endpoint = null, group = null, label = null, metric, estimate, n, note }) => {
      const { value = null, low = null, high = null } = estimate.defined ? estimate : {};
      const notes = [estimate.defined ? estimate.note : estimate.reason, note].filter(Boolean).join(" ");
      return { dataset, arm, versus, endpoint, group, label, metric, value, low, high, n, note: notes || null };
    },
  );
}

/** The output folder's tables. They are streamed, and replace the old ones only on `commit`. */
export class Tables {
  readonly #out: string;
  readonly #fields: readonly string[];
  readonly #files: Readonly<Record<"jsonl" | "csv" | "excluded", FileReplacement>>;

  constructor(out: string, fields: readonly string[]) {
    this.#out = out;
    this.#fields = ["id", "arm", "status", "reason", ...fields];
    const open = (name: string): FileReplacement => new FileReplacement(join(out, name));
    this.#files = { jsonl: open("predictions.jsonl"), csv: open("predictions.csv"), excluded: open("excluded.csv") };
    this.#files.csv.write(BYTE_ORDER_MARK + csvLine(["dataset", ...this.#fields]));
    this.#files.excluded.write(BYTE_ORDER_MARK + csvLine(["dataset", "row", "id", "group", "reason"]));
  }

  addPrediction(dataset: string, record: PredictionRecord): void {
    this.#files.jsonl.write(`${JSON.stringify({ dataset, ...record })}\n`);
    this.#files.csv.write(csvLine([dataset, ...this.#fields.map((field) => record[field])]));
  }

  addExclusion(dataset: string, { row, id, group, reason }: Exclusion): void {
    this.#files.excluded.write(csvLine([dataset, row, id, group, reason]));
  }

  commit(metrics: readonly MetricRow[]): void {
    for (const file of Object.values(this.#files)) file.commit();
    replaceFile(join(this.#out, "metrics.csv"), [
      csvLine(METRIC_COLUMNS),
      ...metrics.map((row) => csvLine(Object.values(row))),
    ]);
  }

  discard(): void {
    for (const file of Object.values(this.#files)) file.discard();
  }
}
