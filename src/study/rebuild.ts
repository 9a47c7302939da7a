import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import type { Item } from "../core/item.ts";
import type { Listener } from "../core/listener.ts";
import type { DataOptions } from "../data/options.ts";
import { Store } from "../store/store.ts";
import type { RunRecord } from "./run-record.ts";
import { STORE } from "./run-study.ts";
import { tasks } from "./schema.ts";
import { shardText } from "./shards/shard.ts";
import { type RunResult, writeOutputs } from "./write-outputs.ts";

/** A gold file to score a finished run against, in place of any gold that it had. */
export type NewGold = Pick<DataOptions, "gold" | "gold-id" | "experts" | "map"> & { readonly "gold-file": string };

/** Writes a run's outputs again from its store alone. */
export async function rebuild(folder: string, gold: NewGold | undefined, listener: Listener): Promise<RunResult> {
  const out = resolve(folder);
  const missing = new InputError(`${folder} holds no run. Name the folder that a run wrote, which has ${STORE} in it.`);
  if (!existsSync(join(out, STORE))) throw missing;
  const store = new Store(join(out, STORE));
  try {
    const run = store.readRun<RunRecord>();
    if (run === undefined) throw missing;
    if (run.shard)
      throw new InputError(`${folder} holds shard ${shardText(run.shard)}. Join the shards with coldread merge.`);
    return {
      ...(await writeOutputs(
        store,
        gold ? await store.atomically(() => rejoin(store, run, gold, listener)) : run,
        out,
        listener,
      )),
      computed: 0,
    };
  } finally {
    store.close();
  }
}

async function rejoin(store: Store, run: RunRecord, gold: NewGold, listener: Listener): Promise<RunRecord> {
  if (run.datasets.length > 1)
    throw new InputError("This run has several data sets. Give each its gold-file in the study, and run that again.");
  const dataset = at(run.study.datasets, 0);
  const data = {
    ...dataset.data,
    gold: undefined,
    experts: undefined,
    "gold-id": undefined,
    ...gold,
    "gold-file": resolve(gold["gold-file"]),
  };
  function* items(): Iterable<Item> {
    for (const { item } of store.items(0)) yield item;
  }
  const joined = await tasks[dataset.task].rejoin({ ...dataset, data }, items);
  const stored = store.items(0)[Symbol.iterator]();
  for await (const item of joined.entries()) store.putItem(0, { ...stored.next().value, item });
  for (const notice of joined.notices()) listener.notice(notice);
  const changed = {
    ...run,
    study: { ...run.study, datasets: [joined.options] },
    datasets: [{ ...at(run.datasets, 0), goldNotices: joined.notices() }],
  };
  store.writeRun(changed);
  return changed;
}
