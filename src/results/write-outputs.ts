import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileNameOf } from "../core/file-name.ts";
import { remove } from "../core/held-files.ts";
import { type Listener, whenSlow } from "../core/listener.ts";
import { removeDrafts, replaceFile } from "../core/replace-file.ts";
import { listed } from "../core/words.ts";
import { pathsOf, stemOf } from "../data/options.ts";
import { claimFolder } from "../report/claim-folder.ts";
import { Ledger } from "../report/ledger.ts";
import { Tables } from "../report/tables.ts";
import { STORE } from "../store/store.ts";
import type { RunRecord } from "../study/run-record.ts";
import { type Dataset, type Study, tasks } from "../study/schema.ts";
import { studyText } from "../study/study-file.ts";
import { openAnswerTables } from "./answer-tables.ts";
import { dataFilesOf, writeDataFile } from "./data-files.ts";
import { evaluateRun, type RunEvaluation } from "./evaluate-run.ts";
import { type OwnFiles, openOwnFiles } from "./own-files.ts";
import { provenanceOf } from "./provenance.ts";
import type { StoredRun } from "./stored-run.ts";
import { writeTrail } from "./trail.ts";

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
  datasets.flatMap(({ data }) => [...pathsOf(data.file), ...pathsOf(data.join), ...pathsOf(data["gold-file"])]);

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
export async function writeOutputs(run: StoredRun, listener: Listener): Promise<RunResult> {
  const { store, record, log } = run;
  removeDrafts(store.folder);
  if (log.size < (record.written?.judged ?? 0))
    listener.notice(
      `judgements.db in ${store.folder} has less in it than it had. If that wasn't meant, put a whole copy beside it as judgements-2.db.`,
    );
  const result = await write(
    run,
    store.folder,
    listener,
    await openOwnFiles(store.folder, inputsOf(record.study), listener),
  );
  remove(join(store.folder, SO_FAR));
  const written = { started: record.started, at: new Date().toISOString(), judged: log.size };
  store.writeRun({ ...record, written } satisfies RunRecord);
  return result;
}

export async function writeSoFar(run: StoredRun, listener: Listener): Promise<RunResult> {
  const out = join(run.store.folder, SO_FAR);
  mkdirSync(out, { recursive: true });
  const result = await write(run, out, listener, undefined);
  run.checkUnchanged();
  return result;
}

/** Only a finished run has the `files` that people work on in. */
async function write(
  stored: StoredRun,
  out: string,
  listener: Listener,
  files: OwnFiles | undefined,
): Promise<RunResult> {
  const [{ store, record: run }, soFar] = [stored, files === undefined];
  const datasets = stored.datasets({ soFar, listener });
  const answers = files && openAnswerTables(store, datasets, files);
  const tables = new Tables(out, [...new Set(datasets.flatMap(({ task }) => task.fields))]);
  const editable = new Ledger(out, ".editable");
  const progress = whenSlow(listener);
  let done = 0;
  try {
    const { result, parts, opening, usage } = evaluateRun(stored, datasets, (dataset, row, records) => {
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
    const whole = { title, opening, parts, closing: provenanceOf(run, usage, parts, study) };
    const report = writeReport(out, whole);
    const others = files ? (await dataFilesOf(whole)).map((file) => writeDataFile(file, files, listener)) : [];
    const own = (await answers?.commit(listener)) ?? [];
    await files?.commit([...own.flat(), ...writeTrail(stored, datasets, files), ...others]);
    return { out, report, tables: own.map(([first = ""]) => first), ...result, computed: 0 };
  } finally {
    tables.discard();
    answers?.discard();
  }
}
