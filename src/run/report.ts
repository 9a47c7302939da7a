import { resolve } from "node:path";
import { at } from "../core/at.ts";
import { checked } from "../core/checked.ts";
import { InputError, InUseError } from "../core/errors.ts";
import { anchorPaths, type DataOptions, dataSchema, goldShape, pathsOf } from "../data/options.ts";
import { refuseOwnData } from "../results/own-files.ts";
import { openStore, StoredRun } from "../results/stored-run.ts";
import { type RunResult, writeOutputs, writeSoFar } from "../results/write-outputs.ts";
import { withdrawals } from "../review/fit.ts";
import { tasks } from "../study/schema.ts";
import { type RunOptions, runContext } from "./calls.ts";
import type { RunContext } from "./context.ts";
import { addLearning, answerLearners, checkCanLearn } from "./learn.ts";

/** Gold files, to add to what the run has. */
export type NewGold = Pick<DataOptions, keyof typeof goldShape> & { readonly "gold-file": string | string[] };

export interface ReportOptions extends Omit<RunOptions, "override"> {
  readonly gold?: NewGold | undefined;
  /** Sets aside all the judgements of these people, before any gold is added. */
  readonly withdraw?: readonly string[] | undefined;
  /** Has each encoder of the run learn from the gold, as the method learned does. */
  readonly learn?: boolean | undefined;
}

/**
 * Writes a run's outputs again from its store. While the run is going on, it reports on the answers so far, in a folder
 * apart.
 */
export const report = (folder: string, options: ReportOptions = {}): Promise<RunResult> =>
  reportOn(folder, options, runContext(options));

export async function reportOn(
  folder: string,
  { gold, withdraw, learn }: ReportOptions,
  context: RunContext,
): Promise<RunResult> {
  const { listener } = context;
  const out = resolve(context.folder, folder);
  try {
    return await openStore(out, "write").using(async (store) => {
      if (withdraw) store.appendToLog((log) => withdrawals(log, withdraw));
      if (gold) await addGold(new StoredRun(store), gold, context);
      if (learn) checkCanLearn(new StoredRun(store));
      const { record } = new StoredRun(store);
      const computed = learn ? await answerLearners(store, await addLearning(store, record), context) : 0;
      return { ...(await writeOutputs(new StoredRun(store), listener)), computed };
    });
  } catch (error) {
    if (gold || withdraw || learn || !(error instanceof InUseError)) throw error;
    return openStore(out, "watch").using((store) => writeSoFar(new StoredRun(store), listener));
  }
}

async function addGold(run: StoredRun, gold: NewGold, { folder, listener }: RunContext): Promise<void> {
  const { record, store } = run;
  if (record.datasets.length > 1)
    throw new InputError("This run has several data sets. Give each its gold-file in the study, and run that again.");
  const options = at(record.study.datasets, 0);
  const others = Object.entries(options.data).filter(([key]) => !(key in goldShape));
  const [file, map] = [anchorPaths(gold["gold-file"], folder), { ...options.data.map, ...gold.map }];
  await refuseOwnData(store.folder, pathsOf(file));
  const data = checked(dataSchema, { ...Object.fromEntries(others), ...gold, "gold-file": file, map });
  const { drafts, notices } = await tasks[options.task].takeGold({ ...options, data }, () => run.items(0), run.log);
  store.appendToLog(drafts);
  for (const notice of notices) listener.notice(notice);
  if (data["gold-sample"]) store.writeRun({ ...record, statedSample: data["gold-sample"] });
}
