import { join } from "node:path";
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { cellText, type TableBlock } from "../core/evaluation.ts";
import type { Answer, Row } from "../core/item.ts";
import type { Listener } from "../core/listener.ts";
import { removeDrafts, replaceFile } from "../core/replace-file.ts";
import { listed } from "../core/words.ts";
import { EditableFolder } from "../report/editable.ts";
import { type MetricRow, metricRows, Tables } from "../report/tables.ts";
import type { ReportPart } from "../report/write-report.ts";
import type { Store } from "../store/store.ts";
import { benchmarkOf } from "./benchmark.ts";
import { Costs } from "./costs.ts";
import { Funnel } from "./funnel.ts";
import { provenanceOf, Usage } from "./provenance.ts";
import { keyOf, type RunRecord, taskOf } from "./run-record.ts";
import { studyText } from "./study-file.ts";

export const OUTPUTS = [
  "report.html",
  "figures",
  "brat",
  "predictions.jsonl",
  "predictions.csv",
  "excluded.csv",
  "metrics.csv",
  "study.yaml",
];

/** Fields of a prediction that the verdict has to count, whatever the task. */
const CAVEATS = Object.entries({
  short_of_passages: "Fewer passages than were asked for, as the index has too few that are not the item's own text",
  rejected: "Items with entities that are no slice of the text, which were set aside and don't count against precision",
});

export interface RunResult {
  /** The output folder, and the report in it. */
  readonly out: string;
  readonly report: string;
  /** Answers that this call computed. The rest were in the store. */
  readonly computed: number;
  /** Predictions that are missing because their item failed. */
  readonly failed: number;
  readonly datasets: readonly {
    readonly name: string;
    readonly items: number;
    readonly excluded: number;
    readonly verdict: readonly string[];
    /** The main table as text, its heading first. */
    readonly summary: readonly (readonly string[])[];
  }[];
  /** With several scored data sets, the table of means over them. */
  readonly means?: readonly (readonly string[])[] | undefined;
  /** The rows of `metrics.csv`. */
  readonly metrics: readonly MetricRow[];
}

/** Decides, evaluates and writes every output, from the store alone. */
export async function writeOutputs(
  store: Store,
  run: RunRecord,
  out: string,
  listener: Listener,
): Promise<Omit<RunResult, "computed">> {
  const datasets = run.datasets.map((record, index) => ({
    ...record,
    index,
    task: taskOf(run.study, at(run.study.datasets, index), record.arms, index),
  }));
  removeDrafts(out);
  const tables = new Tables(out, [...new Set(datasets.flatMap(({ task }) => task.fields))]);
  const editable = new EditableFolder(out);
  const usage = new Usage();
  let failed = 0;
  try {
    const parts = datasets.map(({ name, arms, index, task, stages, items, notices, goldNotices = [] }) => {
      const costs = new Costs(arms, items);
      let passes = 0;
      function* answered(): Iterable<Row<unknown, unknown, readonly Answer[]>> {
        const isFirstPass = passes++ === 0;
        for (const { item, questions } of store.items(index)) {
          const said = arms.map((arm, place) =>
            at(questions, place).map((question) => {
              const stored = store.answer(keyOf(run, arm, question));
              if (stored === undefined)
                throw new InputError(
                  `The run in ${out} is not finished: ${arm.name} has yet to read item ${item.id}. Run the same command again.`,
                );
              if (isFirstPass) costs.add(place, stored);
              // Arms that ask the same question share its answer, and its cost.
              if (
                isFirstPass &&
                !arms.some((other, i) => i < place && other.model === arm.model && questions[i]?.includes(question))
              )
                usage.add(arm.model, stored);
              return stored.answer;
            }),
          );
          yield { item, arms: said };
        }
      }
      const funnel = new Funnel(stages);
      const flagged = new Map<string, Map<string, number>>();
      function* predicted(): Iterable<Row<unknown, unknown, unknown>> {
        for (const row of task.decide(answered)) {
          funnel.add(row.item.group);
          for (const record of task.records(row)) {
            tables.addPrediction(name, record);
            for (const [field, caveat] of CAVEATS) {
              if (!record[field]) continue;
              const counts = flagged.get(caveat) ?? new Map<string, number>();
              flagged.set(caveat, counts.set(record.arm, (counts.get(record.arm) ?? 0) + 1));
            }
            failed += Number(record.status === "failed");
          }
          for (const files of task.files?.(row) ?? []) editable.write(name, files);
          yield row;
        }
      }
      const own = task.evaluate(predicted());
      const caveats = [...flagged].map(
        ([caveat, arms]) =>
          `${caveat}: ${listed(
            [...arms].map(([arm, count]) => `${arm} (${count} of ${items})`),
            6,
          )}.`,
      );
      const evaluation = {
        ...own,
        verdict: [...own.verdict, ...caveats, ...(index === datasets.length - 1 ? usage.changes() : [])],
      };
      let excluded = 0;
      for (const exclusion of store.exclusions(index)) {
        funnel.add(exclusion.group, exclusion.stage);
        tables.addExclusion(name, exclusion);
        excluded += 1;
      }
      const part: ReportPart = { name, evaluation, intake: funnel.section([...notices, ...goldNotices]) };
      return { ...part, items, excluded, arms, costs, tags: at(run.study.datasets, index).tags };
    });

    for (const notice of [...editable.finish(), ...usage.changes()]) listener.notice(notice);
    const benchmark = benchmarkOf(parts);
    const metrics = [
      ...parts.flatMap(({ name, evaluation, costs }) => metricRows(name, [...evaluation.metrics, ...costs.metrics()])),
      ...benchmark.metrics.flatMap(({ dataset, ...metric }) => metricRows(dataset, [metric])),
    ];
    tables.commit(metrics);
    const study = studyText(run.study);
    replaceFile(join(out, "study.yaml"), [study]);
    const { writeReport } = await import("../report/write-report.ts");
    const report = writeReport(out, {
      title: run.study.title ?? parts.map(({ name }) => name).join(", "),
      opening: benchmark.sections,
      parts,
      closing: provenanceOf(run, usage, parts, study),
    });
    const summaries = parts.map(({ name, items, excluded, evaluation: { verdict, summary } }) => ({
      name,
      items,
      excluded,
      verdict,
      summary: tableText(summary),
    }));
    return { out, report, failed, datasets: summaries, means: benchmark.means && tableText(benchmark.means), metrics };
  } finally {
    tables.discard();
  }
}

function tableText({ head, rows }: TableBlock): string[][] {
  return [head, ...rows].map((row) => row.map(cellText));
}
