import { existsSync } from "node:fs";
import { join } from "node:path";
import { at } from "../core/at.ts";
import { InputError, OutsideError } from "../core/errors.ts";
import { digestOf } from "../core/hash.ts";
import type { Answer, AnsweredItem, Arm, ItemResults } from "../core/item.ts";
import { type Listener, silent, whenSlow } from "../core/listener.ts";
import { shardText } from "../store/shard.ts";
import { STORE, Store, type StoredAnswer, type StoredItem } from "../store/store.ts";
import { type DatasetRecord, keyOf, type RunRecord, taskOf } from "../study/run-record.ts";
import type { Task } from "../tasks/task.ts";

export function openStore(out: string, access: "write" | "watch"): Store {
  if (existsSync(join(out, STORE))) return new Store(join(out, STORE), access);
  throw new InputError(`${out} holds no run. Name the folder that a run wrote, which has ${STORE} in it.`);
}

export function recordIn(store: Store, out: string): RunRecord {
  const run = store.readRun<RunRecord>();
  if (run === undefined) throw new InputError(`${out} holds no run yet: its data and models have yet to be read.`);
  if (run.shard)
    throw new InputError(`${out} holds shard ${shardText(run.shard)}. Join the shards with coldread merge.`);
  return run;
}

/** A watcher holds no lock, so another run may have replaced the items while it read them. */
export function checkUnchanged(store: Store, run: RunRecord): void {
  if (digestOf(store.readRun()) !== digestOf(run))
    throw new OutsideError("The run changed while it was read. Try again.");
}

/** For each data set, how many items each arm has read. An item that failed counts. */
export type RunProgress = readonly {
  readonly dataset: string;
  readonly items: number;
  readonly arms: readonly { readonly name: string; readonly answered: number }[];
}[];

/** For each arm of a data set, the positions of the items that it has read. */
function positionsRead(store: Store, run: RunRecord, index: number): Set<number>[] {
  const { arms } = at(run.datasets, index);
  const read = arms.map(() => new Set<number>());
  for (const { position, questions } of store.items(index))
    for (const [i, arm] of arms.entries())
      if (at(questions, i).every((question) => store.answer(keyOf(run, arm, question)))) at(read, i).add(position);
  return read;
}

export function progressOf(store: Store, run: RunRecord): RunProgress {
  return run.datasets.map(({ name: dataset, items, arms }, index) => {
    const read = positionsRead(store, run, index);
    return { dataset, items, arms: arms.map(({ name }, i) => ({ name, answered: at(read, i).size })) };
  });
}

/** A data set of a stored run, ready to be decided. */
export interface StoredDataset extends DatasetRecord {
  readonly index: number;
  readonly task: Task;
  /** How many of its items are here, and whether that is all of them, with every arm. */
  readonly answered: number;
  readonly finished: boolean;
  stored(): Iterable<StoredItem>;
  answersOf(item: StoredItem, arm: Arm): { question: string; stored: StoredAnswer }[];
  /** Each item with its predictions. Deciding comes after the store, so another threshold or gold reruns no model. */
  decided(): Iterable<ItemResults>;
}

/** `soFar` is for a run that may be unfinished. It keeps the arms that have begun, and the items that they have all read. */
export function storedDatasets(
  store: Store,
  run: RunRecord,
  { soFar, listener = silent }: { soFar: boolean; listener?: Listener },
): StoredDataset[] {
  const progress = whenSlow(listener);
  return run.datasets.map((record, index) => {
    const read = soFar ? positionsRead(store, run, index) : [];
    const begun = read.some(({ size }) => size > 0) ? read.filter(({ size }) => size > 0) : read;
    const arms = record.arms.filter((_, i) => !soFar || begun.includes(at(read, i)));
    const isRead = (position: number): boolean => begun.every((positions) => positions.has(position));
    const answered = begun[0] ? [...begun[0]].filter(isRead).length : record.items;
    const finished = answered === record.items && arms.length === record.arms.length;
    // A planned comparison is made once, on all the items.
    const options = { ...at(run.study.datasets, index), ...(!finished && { primary: undefined }) };
    const task = taskOf(run.study, options, arms, index);

    function* stored(): Iterable<StoredItem> {
      for (const item of store.items(index)) if (isRead(item.position)) yield item;
    }
    const answersOf: StoredDataset["answersOf"] = ({ item, questions }, arm) =>
      at(questions, record.arms.indexOf(arm)).map((question) => {
        const stored = store.answer(keyOf(run, arm, question));
        if (stored) return { question, stored };
        throw new InputError(
          `The run is not finished: ${arm.name} has yet to read item ${item.id}. Run the same command again.`,
        );
      });
    function retestOf({ position }: StoredItem, arm: Arm): Answer[] {
      const questions = record.retests?.find((drawn) => drawn.position === position)?.questions[
        record.arms.indexOf(arm)
      ];
      return (questions ?? []).flatMap((question) => store.answer(keyOf(run, arm, question))?.answer ?? []);
    }
    function* rows(): Iterable<AnsweredItem> {
      for (const one of stored()) {
        const answers = (place: number): Answer[] => answersOf(one, at(arms, place)).map(({ stored }) => stored.answer);
        yield {
          item: one.item,
          answers,
          retested: (place) => retestOf(one, at(arms, place)),
          kept: (place) => store.kept(index, one.position, at(arms, place).name),
        };
      }
    }
    return {
      ...record,
      index,
      arms,
      task,
      answered,
      finished,
      stored,
      answersOf,
      decided: () => task.decide(rows, progress),
    };
  });
}
