// Keeps a finished run's outputs up with what people say. The page's figures are the report's own.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import type { Item, PredictionRecord } from "../core/item.ts";
import { type MetricRow, metricRows } from "../report/tables.ts";
import { sizeOfLog } from "../review/log.ts";
import { isRunElsewhere, jobOf, runningJob, startIfIdle } from "./jobs.ts";
import type { Project } from "./projects.ts";
import { again, isStale, lastOnly, peopleOf, recordsOf, type ShownRun, shownRun, textsOf } from "./shown-run.ts";

/** An update that failed or died is not started again until there is something new, lest it do so in a loop. */
export function updateIfDue(project: Project): void {
  if (runningJob(project) || isRunElsewhere(project) || !isStale(shownRun(project.out))) return;
  const last = jobOf(project, "update");
  if (last?.state === "done" || last?.judged !== sizeOfLog(project.out)) startIfIdle(project, "update");
}

export type Figure = Pick<MetricRow, "metric" | "label" | "value" | "low" | "high" | "n">;

type Row = Figure & Pick<MetricRow, "arm" | "group" | "versus">;

function writtenRows({ out }: ShownRun): Row[] {
  const rows: Record<keyof MetricRow, string>[] = parse(readFileSync(join(out, "metrics.csv")), { columns: true });
  const numberIn = (cell: string): number | null => (cell === "" ? null : Number(cell));
  return rows.map((row) => {
    const [value = null, low = null, high = null] = [row.value, row.low, row.high].map(numberIn);
    return { ...row, label: row.label || null, value, low, high, n: Number(row.n) };
  });
}

/** Writing a large run's report takes minutes. Until that is done, the model's answers are those of the last. */
function presentRows(run: ShownRun, figures: NonNullable<ShownRun["figures"]>): Row[] {
  const [records, people] = [recordsOf(run), peopleOf(run)];
  const withGold = again(run, (stored) => stored.goldAdder(0, people));
  function* rows(): Iterable<readonly [Item, readonly PredictionRecord[]]> {
    for (const { item } of textsOf(run).items) yield [withGold(item), records.get(item.id) ?? []];
  }
  return metricRows("", figures(rows()));
}

const lastFigures = lastOnly<Figure[]>();

/** The leading model's accuracy and shares. */
export const figuresOf = (run: ShownRun): Figure[] =>
  lastFigures([run.out, run.record.written?.at, sizeOfLog(run.out)], () =>
    (run.figures && isStale(run) ? presentRows(run, run.figures) : writtenRows(run))
      .filter(({ arm, group, versus }) => arm === run.review.arm && !group && !versus)
      .filter(({ metric }) => /^(accuracy|(raw_|expert_)?prevalence)$/.test(metric))
      .map(({ metric, label, value, low, high, n }) => ({ metric, label, value, low, high, n })),
  );
