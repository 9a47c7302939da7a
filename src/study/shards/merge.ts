import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import type { Listener } from "../../core/listener.ts";
import { Store } from "../../store/store.ts";
import type { CohortResult } from "../radiomics/radiomics.ts";
import { SCAN_STORE, type ScanRecord } from "../radiomics/scan-store.ts";
import { keyOf, type RunRecord } from "../run-record.ts";
import { claimFolder, STORE } from "../run-study.ts";
import { type RunResult, writeOutputs } from "../write-outputs.ts";
import { checkComplete, SHARDS, type StoredShard, shardText } from "./shard.ts";

const storeIn = (folder: string): string | undefined =>
  [STORE, SCAN_STORE].find((name) => existsSync(join(folder, name)));

/** A study's folder stands for the shards in it. */
function shardFolders(folder: string): string[] {
  const inner = join(folder, SHARDS);
  if (statSync(inner, { throwIfNoEntry: false })?.isDirectory())
    return readdirSync(inner)
      .map((name) => join(inner, name))
      .filter(storeIn);
  if (storeIn(folder) === undefined)
    throw new InputError(`${folder} holds no shard. Name the folders that runs with --shard wrote.`);
  return [folder];
}

function using<T>(path: string, use: (store: Store) => T): T {
  const store = new Store(path);
  try {
    return use(store);
  } finally {
    store.close();
  }
}

/** Joins shards into the folder that one run would have left. They stay as they are. */
export async function mergeShards(
  stated: readonly string[],
  target: string,
  listener: Listener,
): Promise<RunResult | CohortResult> {
  const out = resolve(target);
  const folders = [...new Set(stated.flatMap((folder) => shardFolders(resolve(folder))))];
  if (folders.includes(out)) throw new InputError(`${target} is one of the shards. Merge into another folder.`);
  const found = folders.flatMap(
    (folder): { folder: string; path: string; record: RunRecord | ScanRecord; shard: StoredShard }[] => {
      const path = join(folder, storeIn(folder) ?? "");
      const record = using(path, (store) => store.readRun<RunRecord | ScanRecord>());
      if (record === undefined) listener.notice(`The shard in ${folder} was stopped too early to count. Run it again.`);
      else if (record.shard === undefined) throw new InputError(`${folder} holds a whole run, not a shard.`);
      return record?.shard ? [{ folder, path, record, shard: record.shard }] : [];
    },
  );
  if (found.length === 0) throw new InputError("There is no shard to merge.");
  checkComplete(found);
  const { shard: _, ...record } = at(
    found.toSorted((a, b) => a.shard.index - b.shard.index),
    0,
  ).record;
  if (!("study" in record)) {
    const { mergeScans } = await import("../radiomics/radiomics.ts");
    return mergeScans(out, record, (copy) => {
      for (const { path } of found) using(path, copy);
    });
  }

  claimFolder(out, record.study);
  const store = new Store(join(out, STORE));
  try {
    await store.atomically(async () => {
      store.clearItems();
      for (const { folder, path, shard } of found)
        using(path, (from) => copyShard(from, store, record, `Shard ${shardText(shard)}, in ${folder},`));
      store.writeRun(record);
    });
    return { ...(await writeOutputs(store, record, out, listener)), computed: 0 };
  } finally {
    store.close();
  }
}

function copyShard(from: Store, to: Store, run: RunRecord, subject: string): void {
  from.copyRowsTo(to);
  for (const [dataset, { arms }] of run.datasets.entries()) {
    for (const { item, questions } of from.items(dataset)) {
      for (const key of arms.flatMap((arm, place) =>
        at(questions, place).map((question) => keyOf(run, arm, question)),
      )) {
        const answer = from.answer(key);
        if (answer === undefined)
          throw new InputError(`${subject} is not finished: it has yet to read item ${item.id}. Run it again.`);
        if (answer.answer.status !== "failed" || !to.has(key)) to.putAnswer(key, answer);
      }
    }
  }
}
