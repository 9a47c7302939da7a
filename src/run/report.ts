import { resolve } from "node:path";
import { InUseError } from "../core/errors.ts";
import { anchorPaths } from "../data/options.ts";
import { openStore, recordIn } from "../results/stored-run.ts";
import { type RunResult, writeOutputs, writeSoFar } from "../results/write-outputs.ts";
import { type RunOptions, runContext } from "./calls.ts";
import { joinGold, type NewGold } from "./joined-gold.ts";
import { addLearning, answerLearners } from "./learn.ts";
import type { RunContext } from "./plan.ts";

export interface ReportOptions extends Omit<RunOptions, "override"> {
  /** An expert's table, to join to the run's items first. */
  readonly gold?: NewGold;
  /** Has each encoder of the run learn from the gold, as the method learned does. */
  readonly learn?: boolean;
}

/**
 * Writes a run's outputs again from its store. While the run is going on, it reports on the answers so far, in a folder
 * apart.
 */
export const report = (folder: string, options: ReportOptions = {}): Promise<RunResult> =>
  reportOn(folder, options, runContext(options));

export async function reportOn(
  folder: string,
  { gold: stated, learn }: ReportOptions,
  context: RunContext,
): Promise<RunResult> {
  const { listener, folder: base } = context;
  const out = resolve(base, folder);
  const gold = stated && { ...stated, "gold-file": anchorPaths(stated["gold-file"], base) };
  try {
    return await openStore(out, "write").using(async (store) => {
      const run = await store.atomically(async () => {
        const stored = recordIn(store, out);
        const scored = gold ? await joinGold(store, stored, gold, listener) : stored;
        return learn ? addLearning(store, scored) : scored;
      });
      const computed = learn ? await answerLearners(store, run, context) : 0;
      return { ...(await writeOutputs(store, run, out, listener)), computed };
    });
  } catch (error) {
    if (gold || learn || !(error instanceof InUseError)) throw error;
    return openStore(out, "watch").using((store) => writeSoFar(store, out, listener));
  }
}
