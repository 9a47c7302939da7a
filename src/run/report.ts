import { resolve } from "node:path";
import { InUseError } from "../core/errors.ts";
import { type CallOptions, callContext } from "../core/listener.ts";
import { anchorPaths } from "../data/options.ts";
import { openStore, recordIn } from "../results/stored-run.ts";
import { type RunResult, writeOutputs, writeSoFar } from "../results/write-outputs.ts";
import { joinGold, type NewGold } from "./joined-gold.ts";

/**
 * Writes a run's outputs again from its store. With `gold`, it first joins an expert's table to the run's items. While
 * the run is going on, it reports on the answers so far, in a folder apart.
 */
export async function report(folder: string, call: CallOptions & { readonly gold?: NewGold } = {}): Promise<RunResult> {
  const { listener, folder: base } = callContext(call);
  const out = resolve(base, folder);
  const gold = call.gold && { ...call.gold, "gold-file": anchorPaths(call.gold["gold-file"], base) };
  try {
    return await openStore(out, "write").using(async (store) => {
      const run = recordIn(store, out);
      const scored = gold ? await store.atomically(() => joinGold(store, run, gold, listener)) : run;
      return writeOutputs(store, scored, out, listener);
    });
  } catch (error) {
    if (gold || !(error instanceof InUseError)) throw error;
    return openStore(out, "watch").using((store) => writeSoFar(store, out, listener));
  }
}
