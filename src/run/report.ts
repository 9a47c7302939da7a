import { resolve } from "node:path";
import { at } from "../core/at.ts";
import { InputError, InUseError } from "../core/errors.ts";
import type { Item } from "../core/item.ts";
import { type CallOptions, callContext, type Listener } from "../core/listener.ts";
import type { DataOptions } from "../data/options.ts";
import { openStore, recordIn } from "../results/stored-run.ts";
import { type RunResult, writeOutputs, writeSoFar } from "../results/write-outputs.ts";
import type { Store } from "../store/store.ts";
import type { RunRecord } from "../study/run-record.ts";
import { tasks } from "../study/schema.ts";

/** A gold file to score a finished run against, in place of any gold that it had. */
type NewGold = Pick<DataOptions, "gold" | "gold-id" | "experts" | "map"> & { readonly "gold-file": string };

/**
 * Writes a run's outputs again from its store. With `gold`, it first joins an expert's table to the run's items. While
 * the run is going on, it reports on the answers so far, in a folder apart.
 */
export async function report(folder: string, call: CallOptions & { readonly gold?: NewGold } = {}): Promise<RunResult> {
  const { listener, folder: base } = callContext(call);
  const out = resolve(base, folder);
  const gold = call.gold && { ...call.gold, "gold-file": resolve(base, call.gold["gold-file"]) };
  try {
    return await openStore(out, "write").using(async (store) => {
      const run = recordIn(store, out);
      const scored = gold ? await store.atomically(() => withGold(store, run, gold, listener)) : run;
      return writeOutputs(store, scored, out, listener);
    });
  } catch (error) {
    if (gold || !(error instanceof InUseError)) throw error;
    return openStore(out, "watch").using((store) => writeSoFar(store, out, listener));
  }
}

async function withGold(store: Store, run: RunRecord, gold: NewGold, listener: Listener): Promise<RunRecord> {
  if (run.datasets.length > 1)
    throw new InputError("This run has several data sets. Give each its gold-file in the study, and run that again.");
  const dataset = at(run.study.datasets, 0);
  const data = { ...dataset.data, gold: undefined, experts: undefined, "gold-id": undefined, ...gold };
  function* items(): Iterable<Item> {
    for (const { item } of store.items(0)) yield item;
  }
  const { options, goldOf, finish } = await tasks[dataset.task].joinGold({ ...dataset, data }, items);
  for (const stored of store.items(0))
    store.putItem(0, { ...stored, item: { ...stored.item, gold: goldOf(stored.item) } });
  const goldNotices = finish();
  for (const notice of goldNotices) listener.notice(notice);
  const changed = {
    ...run,
    study: { ...run.study, datasets: [options] },
    datasets: [{ ...at(run.datasets, 0), goldNotices }],
  };
  store.writeRun(changed);
  return changed;
}
