// Keeps a finished run's outputs up with what people say. The page's figures are the report's own.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import type { MetricRow } from "../report/tables.ts";
import { sizeOfLog } from "../review/log.ts";
import { isRunElsewhere, jobOf, runningJob, startJob } from "./jobs.ts";
import type { Project } from "./projects.ts";
import { isStale, lastOnly, type ShownRun, shownRun } from "./shown-run.ts";

/** An update that failed or died is not started again until there is something new, lest it do so in a loop. */
export function updateIfDue(project: Project): void {
  if (runningJob(project) || isRunElsewhere(project) || !isStale(shownRun(project.out))) return;
  const last = jobOf(project, "update");
  if (last?.state === "done" || last?.judged !== sizeOfLog(project.out)) startJob(project, "update");
}

export type Figure = Pick<MetricRow, "metric" | "label" | "value" | "low" | "high" | "n">;

const lastFigures = lastOnly<Figure[]>();

/** The leading model's accuracy and shares. */
export const figuresOf = ({ out, record, review }: ShownRun): Figure[] =>
  lastFigures([out, record.written?.at], () => {
    const rows: Record<keyof MetricRow, string>[] = parse(readFileSync(join(out, "metrics.csv")), { columns: true });
    const numberIn = (cell: string): number | null => (cell === "" ? null : Number(cell));
    return rows
      .filter(
        ({ arm, group, versus, metric }) =>
          arm === review.arm && !group && !versus && /^(accuracy|(raw_|expert_)?prevalence)$/.test(metric),
      )
      .map(({ metric, label, value, low, high, n }) => {
        return {
          metric,
          label: label || null,
          value: numberIn(value),
          low: numberIn(low),
          high: numberIn(high),
          n: Number(n),
        };
      });
  });
