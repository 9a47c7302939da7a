import { InputError, messageOf } from "../core/errors.ts";
import type { Answer } from "../core/item.ts";
import { type MeasuredScan, measureScan, type ScanJob } from "./measure-scan.ts";

/** What a worker thread does. One bad scan fails alone. */
export default function work(job: ScanJob): Promise<Answer<MeasuredScan>> {
  return measureScan(job).then(
    (value): Answer<MeasuredScan> => ({ status: "ok", value }),
    (error: unknown): Answer<MeasuredScan> => ({
      status: "failed",
      reason: error instanceof InputError ? error.message : `The scan can't be measured: ${messageOf(error)}`,
    }),
  );
}
