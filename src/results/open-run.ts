import { resolve } from "node:path";
import type { PredictionRecord } from "../core/item.ts";
import { type CallOptions, callContext } from "../core/listener.ts";
import { evaluateRun, type RunEvaluation } from "./evaluate-run.ts";
import { openStore, type RunProgress, StoredRun } from "./stored-run.ts";

/** What is left out matches every row. */
export type RowQuery = Readonly<Partial<Record<"dataset" | "id" | "arm" | "status", string>>>;

/** Each call reads the run as it is then. */
export interface OpenRun {
  progress(): RunProgress;
  /** The lines of `predictions.jsonl`. */
  rows(query?: RowQuery): Iterable<PredictionRecord & { readonly dataset: string }>;
  evaluate(): RunEvaluation;
  close(): void;
}

/** Opens a run, finished or not, for reading. It takes no lock that stops a writer, and writes nothing. */
export function openRun(folder: string, call: CallOptions = {}): OpenRun {
  const out = resolve(callContext(call).folder, folder);
  const store = openStore(out, "watch");
  return {
    progress: () => new StoredRun(store).progress(),
    *rows(query = {}) {
      const run = new StoredRun(store);
      const matches = (record: PredictionRecord): boolean =>
        Object.entries(query).every(([field, wanted]) => wanted === undefined || record[field] === wanted);
      for (const { name: dataset, task, decided } of run.datasets({ soFar: true }))
        for (const row of decided())
          yield* task
            .records(row)
            .map((record) => ({ dataset, ...record }))
            .filter(matches);
      run.checkUnchanged();
    },
    evaluate() {
      const run = new StoredRun(store);
      const { result } = evaluateRun(run, run.datasets({ soFar: true }));
      run.checkUnchanged();
      return result;
    },
    close: () => store.close(),
  };
}
