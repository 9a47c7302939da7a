import { at } from "../core/at.ts";
import { cellText, type Section, type TableBlock } from "../core/blocks.ts";
import type { Evaluation } from "../core/evaluation.ts";
import type { ItemResults, PredictionRecord } from "../core/item.ts";
import { counted, listed } from "../core/words.ts";
import type { ReportPart } from "../report/lay-out.ts";
import { type MetricRow, metricRows } from "../report/tables.ts";
import { conflictAlarms, conflictsIn } from "../review/conflicts.ts";
import { fitNotices } from "../review/fit.ts";
import { FEWEST_SHOWN } from "../scoring/blocks.ts";
import { Failures } from "../scoring/failures.ts";
import { caveatsOf, shareOf } from "../scoring/standing.ts";
import { costMetrics, costsOf } from "./costs.ts";
import { type DatasetResults, datasetMeans } from "./dataset-means.ts";
import { Proposals, withFinalData } from "./final-report.ts";
import { Funnel } from "./funnel.ts";
import { Usage } from "./provenance.ts";
import type { StoredDataset, StoredRun } from "./stored-run.ts";

export interface RunEvaluation {
  /** False while the run is going on. The figures are then of the items that have been read so far. */
  readonly finished: boolean;
  /** Predictions that are missing because their item failed. */
  readonly failed: number;
  readonly datasets: readonly {
    readonly name: string;
    readonly items: number;
    readonly excluded: number;
    /** What has to be known before any number. The verdict opens with these too. */
    readonly alarms: readonly string[];
    /** What was found, in plain sentences, and how far to trust it. */
    readonly found: readonly string[];
    readonly verdict: readonly string[];
    /** The main table as text, its heading first. */
    readonly summary: readonly (readonly string[])[];
  }[];
  /** With several scored data sets, the table of means over them. */
  readonly means?: readonly (readonly string[])[] | undefined;
  /** The rows of `metrics.csv`. */
  readonly metrics: readonly MetricRow[];
}

/** Is shown each row as it is decided, so that the rows need be streamed only once. */
type Visit = (dataset: StoredDataset, row: ItemResults, records: readonly PredictionRecord[]) => void;

const UNFINISHED = "The run is not finished.";

export function evaluateRun(
  stored: StoredRun,
  datasets: readonly StoredDataset[],
  visit: Visit = () => {},
): {
  result: RunEvaluation;
  parts: ReportPart[];
  opening: Section[];
  usage: Usage;
} {
  const { store, record: run } = stored;
  const usage = new Usage();
  let failed = 0;
  const parts = datasets.map((dataset): ReportPart & DatasetResults => {
    const { name, arms, index, notices, people } = dataset;
    const costs = costsOf(dataset, usage);
    const proposals = new Proposals(dataset);
    const ofTask = evaluateDataset(dataset, (row, records) => {
      proposals.add(row.item.id, records);
      failed += records.filter(({ status }) => status === "failed").length;
      visit(dataset, row, records);
    });
    const data = proposals.finalData();
    const own = data ? withFinalData(ofTask, data, dataset, run.study.seed) : ofTask;
    const verdict = [
      ...own.verdict,
      ...fitNotices(people),
      ...(index === datasets.length - 1 ? usage.warnings(run) : []),
    ];
    const alarms = [...(own.alarms ?? []), ...conflictAlarms(conflictsIn(people, stored.items(index)))];
    const evaluation = { ...own, alarms, verdict, metrics: [...own.metrics, ...costMetrics(dataset, costs)] };
    const funnel = new Funnel(dataset.stages);
    for (const { item } of store.items(index)) funnel.add(item.group);
    for (const { group, stage } of store.exclusions(index)) funnel.add(group, stage);
    const intake = funnel.section(notices);
    return { name, evaluation, intake, arms, costs, tags: at(run.study.datasets, index).tags };
  });

  const finished = datasets.every((dataset) => dataset.finished);
  const { sections, metrics: ofMeans, means } = datasetMeans(finished ? parts : []);
  const metrics = [
    ...parts.flatMap(({ name, evaluation }) => metricRows(name, evaluation.metrics)),
    ...ofMeans.flatMap(({ dataset, ...metric }) => metricRows(dataset, [metric])),
  ].map((row) => (finished ? row : { ...row, note: `${UNFINISHED} ${row.note ?? ""}`.trim() }));
  const summaries = datasets.map(({ name, items, rows }, i) => {
    const { alarms = [], found, verdict, summary } = at(parts, i).evaluation;
    return {
      name,
      items,
      excluded: rows - items,
      alarms,
      found,
      verdict: [...alarms, ...verdict],
      summary: tableText(summary),
    };
  });
  const isLargeEnough = parts.some(({ evaluation }) => evaluation.headlines.some(({ n }) => n >= FEWEST_SHOWN));
  const result = { finished, failed, datasets: summaries, means: means && tableText(means), metrics };
  return { result, parts, opening: isLargeEnough ? sections : [], usage };
}

const tableText = ({ head, rows }: TableBlock): string[][] => [head, ...rows].map((row) => row.map(cellText));

function evaluateDataset(
  { task, arms, items, answered, finished, decided, people, flow }: StoredDataset,
  visit: (row: ItemResults, records: readonly PredictionRecord[]) => void,
): Evaluation {
  if (answered === 0) return nothingYet;
  const flagged = new Map(Object.keys(task.flags).map((field) => [field, new Map<string, number>()]));
  const failures = new Failures();
  function* visited(): Iterable<ItemResults> {
    for (const row of decided()) {
      const records = task.records(row);
      for (const [field, counts] of flagged)
        for (const { arm } of records.filter((record) => record[field])) counts.set(arm, (counts.get(arm) ?? 0) + 1);
      failures.add(records);
      visit(row, records);
      yield row;
    }
  }
  const evaluation = task.evaluate(visited(), { people, flow });
  const caveats = [...flagged].map(
    ([field, counts]) =>
      [task.flags[field] ?? field, [...counts].flatMap(([arm, count]) => shareOf(arm, count, answered))] as const,
  );
  const soFar = `${UNFINISHED} These figures are of the ${answered} of ${counted(items, "item")} that ${listed(arms.map(({ name }) => name))} had read. They are no random sample, so don't quote them.`;
  const alarms = [...(finished ? [] : [soFar]), ...failures.alarms(), ...(evaluation.alarms ?? [])];
  return { ...evaluation, alarms, verdict: [...evaluation.verdict, ...caveatsOf(caveats)] };
}

const nothingYet: Evaluation = {
  headlines: [],
  tags: {},
  metrics: [],
  alarms: [`${UNFINISHED} No item has been read yet.`],
  found: [],
  verdict: [],
  evidence: [],
  summary: { kind: "table", title: "", head: [], rows: [] },
  sections: [],
  items: { title: "", blocks: [] },
  methods: "",
};
