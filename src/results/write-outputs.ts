import { mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileNameOf } from "../core/file-name.ts";
import { type Listener, whenSlow } from "../core/listener.ts";
import { removeDrafts, replaceFile } from "../core/replace-file.ts";
import { listed } from "../core/words.ts";
import { pathsOf, stemOf } from "../data/options.ts";
import { claimFolder } from "../report/claim-folder.ts";
import { Ledger } from "../report/ledger.ts";
import { Tables } from "../report/tables.ts";
import { STORE, type Store } from "../store/store.ts";
import type { RunRecord } from "../study/run-record.ts";
import { type Dataset, type Study, tasks } from "../study/schema.ts";
import { studyText } from "../study/study-file.ts";
import { openAnswerTables } from "./answer-tables.ts";
import { evaluateRun, type RunEvaluation } from "./evaluate-run.ts";
import { provenanceOf } from "./provenance.ts";
import { checkUnchanged, recordIn, storedDatasets } from "./stored-run.ts";

/** A report on a run that is going on is kept apart, so that it never passes for the run's own. */
const SO_FAR = "unfinished-report";
const OUTPUTS = [
  "report.html",
  "figures",
  "predictions.jsonl",
  "predictions.csv",
  "excluded.csv",
  "metrics.csv",
  "study.yaml",
  SO_FAR,
];

export interface RunResult extends RunEvaluation {
  /** The output folder, and the report in it. */
  readonly out: string;
  readonly report: string;
  /** For each data set, the user's own table with the answers. An unfinished run has none. */
  readonly tables: readonly string[];
  /** Answers that this call computed. The rest were in the store. */
  readonly computed: number;
}

export const inputsOf = ({ datasets }: Study): string[] =>
  datasets.flatMap(({ data }) => [...pathsOf(data.file), ...pathsOf(data["gold-file"])]);

/** Several files are named in full, unless the user named their data set. */
function titleOf({ name, data }: Dataset): string {
  const files = pathsOf(data.file).map((file) => basename(file));
  return files.length > 1 && name === stemOf(data) ? listed(files, 3) : (name ?? stemOf(data));
}

export function claimRunFolder(out: string, study: Study): void {
  const outputs = [...OUTPUTS, ...study.datasets.flatMap(({ task }) => tasks[task].folders ?? [])];
  claimFolder(out, { marker: STORE, outputs, inputs: inputsOf(study) });
}

/** Writes every output of a finished run, from the store alone. */
export async function writeOutputs(store: Store, run: RunRecord, out: string, listener: Listener): Promise<RunResult> {
  removeDrafts(out);
  const result = await write(store, run, out, listener, { soFar: false });
  rmSync(join(out, SO_FAR), { recursive: true, force: true, maxRetries: 3 });
  return result;
}

export async function writeSoFar(store: Store, out: string, listener: Listener): Promise<RunResult> {
  const run = recordIn(store, out);
  mkdirSync(join(out, SO_FAR), { recursive: true });
  const result = await write(store, run, join(out, SO_FAR), listener, { soFar: true });
  checkUnchanged(store, run);
  return result;
}

async function write(
  store: Store,
  run: RunRecord,
  out: string,
  listener: Listener,
  { soFar }: { soFar: boolean },
): Promise<RunResult> {
  const datasets = storedDatasets(store, run, { soFar, listener });
  const answers = soFar
    ? undefined
    : await openAnswerTables(store, datasets, { inputs: inputsOf(run.study), listener });
  const tables = new Tables(out, [...new Set(datasets.flatMap(({ task }) => task.fields))]);
  const editable = new Ledger(out, ".editable");
  const progress = whenSlow(listener);
  let done = 0;
  try {
    const { result, parts, opening, usage } = evaluateRun(store, run, datasets, (dataset, row, records) => {
      const { name, task, answered: total } = dataset;
      done = (done % total) + 1;
      progress({ name: "Writing the results", unit: "items", done, total });
      answers?.add(dataset, row, records);
      for (const record of records) tables.addPrediction(name, record);
      for (const { kind, folder, stem, contents } of soFar ? [] : (task.files?.(row) ?? [])) {
        const path = [kind, name, folder.replace(/[/:]/g, "_"), stem].map(fileNameOf).join("/");
        editable.write(path, contents, stem);
      }
    });
    for (const { name, index } of datasets)
      for (const exclusion of store.exclusions(index)) tables.addExclusion(name, exclusion);
    for (const notice of [...editable.finish(), ...usage.warnings(run)]) listener.notice(notice);
    tables.commit(result.metrics);
    const study = studyText(run.study);
    replaceFile(join(out, "study.yaml"), [study]);
    const { writeReport } = await import("../report/write-report.ts");
    const title = run.study.title ?? run.study.datasets.map(titleOf).join(", ");
    const report = writeReport(out, { title, opening, parts, closing: provenanceOf(run, usage, parts, study) });
    return { out, report, tables: (await answers?.commit()) ?? [], ...result, computed: 0 };
  } finally {
    tables.discard();
    answers?.discard();
  }
}
