import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { type CallOptions, callContext } from "../core/listener.ts";
import { asPrivateAs } from "../core/privacy.ts";
import { type CohortResult, mergeScans } from "../radiomics/radiomics.ts";
import { SCAN_STORE, type ScanRecord } from "../radiomics/scan-store.ts";
import { StoredRun } from "../results/stored-run.ts";
import { claimRunFolder, type RunResult, writeOutputs } from "../results/write-outputs.ts";
import { readLog } from "../review/log.ts";
import { checkComplete, SHARDS, type StoredShard, shardText } from "../store/shard.ts";
import { type AnswerKey, STORE, Store, type StoredItem } from "../store/store.ts";
import { keyOf, type RunRecord } from "../study/run-record.ts";
import { scanFolder } from "./plan.ts";
import { replaceRun } from "./replace-run.ts";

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
    throw new InputError(`${folder} holds no shard. Name the folders that runs with \`shard\` wrote.`);
  return [folder];
}

const using = <T>(path: string, use: (store: Store) => T | Promise<T>): Promise<T> => new Store(path, "own").using(use);

/** Joins the shards of a study, or of a cohort's radiomics, into the folder that one run would have left. */
export async function merge(
  stated: readonly string[],
  target: string,
  call: CallOptions = {},
): Promise<RunResult | CohortResult> {
  const { listener, folder: base } = callContext(call);
  const out = resolve(base, target);
  const folders = [...new Set(stated.flatMap((folder) => shardFolders(resolve(base, folder))))];
  if (folders.includes(out)) throw new InputError(`${target} is one of the shards. Merge into another folder.`);
  const found: { folder: string; path: string; record: RunRecord | ScanRecord; shard: StoredShard }[] = [];
  for (const folder of folders) {
    const path = join(folder, storeIn(folder) ?? "");
    const record = await using(path, (store) => store.readRun<RunRecord | ScanRecord>());
    if (record === undefined) listener.notice(`The shard in ${folder} was stopped too early to count. Run it again.`);
    else if (record.shard === undefined) throw new InputError(`${folder} holds a whole run, not a shard.`);
    else found.push({ folder, path, record, shard: record.shard });
  }
  if (found.length === 0) throw new InputError("There is no shard to merge.");
  checkComplete(found);
  const inOrder = found.toSorted((a, b) => a.shard.index - b.shard.index);
  const { shard: _, ...record } = at(inOrder, 0).record;
  if (!("study" in record)) {
    return mergeScans(out, record, async (copy) => {
      for (const { path } of found) await using(path, copy);
    });
  }

  claimRunFolder(out, record.study);
  // That also checks that the shards had the same scans.
  for (const name of [...record.datasets.keys()].map(scanFolder)) {
    const parts = found.map(({ folder }) => join(folder, name)).filter(storeIn);
    const records = await Promise.all(
      parts.map((part) => using(join(part, SCAN_STORE), (store) => store.readRun<ScanRecord>())),
    );
    if (records.some((own) => own?.shard)) await merge(parts, join(out, name), call);
  }
  const opened = asPrivateAs(
    found.map(({ path }) => path),
    () => new Store(join(out, STORE), "write"),
  );
  return opened.using(async (store) => {
    await store.atomically(async () => {
      store.clearItems();
      for (const { folder, path, shard } of found)
        await using(path, (from) => copyShard(from, store, record, `Shard ${shardText(shard)}, in ${folder},`));
      replaceRun(
        store,
        record,
        found.flatMap(({ folder }) => [...readLog(folder).entries()]),
        listener,
      );
    });
    return writeOutputs(new StoredRun(store), listener);
  });
}

function copyShard(from: Store, to: Store, run: RunRecord, subject: string): void {
  from.copyRowsTo(to);
  for (const [dataset, { arms, retests = [] }] of run.datasets.entries()) {
    const keysOf = (questions: StoredItem["questions"]): AnswerKey[] =>
      arms.flatMap((arm, place) => at(questions, place).map((question) => keyOf(run, arm, question)));
    for (const key of retests.flatMap(({ questions }) => keysOf(questions))) {
      const answer = from.answer(key);
      if (answer) to.putAnswer(key, answer);
    }
    for (const { item, questions } of from.items(dataset)) {
      for (const key of keysOf(questions)) {
        const answer = from.answer(key);
        if (answer === undefined)
          throw new InputError(`${subject} is not finished: it has yet to read item ${item.id}. Run it again.`);
        if (answer.answer.status !== "failed" || !to.has(key)) to.putAnswer(key, answer);
      }
    }
  }
}
