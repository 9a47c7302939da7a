// A run as the page reads it. Items and answers are held in memory, so that a search or a sort is quick.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { at } from "../core/at.ts";
import { EmptyFileError, InputError } from "../core/errors.ts";
import type { Item, PredictionRecord } from "../core/item.ts";
import { readLines } from "../core/read-lines.ts";
import type { ItemSummary, Review } from "../core/review.ts";
import { openStore } from "../results/stored-run.ts";
import { STORE, type Store } from "../store/store.ts";
import { type RunRecord, taskOf } from "../study/run-record.ts";
import type { Dataset } from "../study/schema.ts";
import { changedAt } from "./projects.ts";

/** Of a run's first data set. */
export interface ShownRun {
  readonly out: string;
  readonly name: string;
  readonly options: Dataset;
  readonly review: Review;
  readonly seed: number;
  readonly items: number;
  readonly datasets: number;
  readonly canLearn: boolean;
  readonly started: string;
  readonly isFinished: boolean;
}

export interface ShownItem extends ItemSummary {
  readonly item: Item;
  readonly text: string;
  readonly records: readonly PredictionRecord[];
}

function reading<T>(out: string, read: (store: Store) => T): T {
  const store = openStore(out, "watch");
  try {
    return read(store);
  } finally {
    store.close();
  }
}

function recordIn(out: string): RunRecord | undefined {
  if (!existsSync(join(out, STORE))) return undefined;
  try {
    return reading(out, (store) => store.readRun<RunRecord>());
  } catch (error) {
    if (error instanceof EmptyFileError) return undefined;
    throw error;
  }
}

/** Undefined until a run has read its data. */
export function shownRun(out: string): ShownRun | undefined {
  const run = recordIn(out);
  if (run === undefined || run.shard) return undefined;
  const [options, { name, arms, items }] = [at(run.study.datasets, 0), at(run.datasets, 0)];
  return {
    out,
    name,
    options,
    review: taskOf(run.study, options, arms, 0).review,
    seed: run.study.seed,
    items,
    datasets: run.datasets.length,
    canLearn: options.task === "classify" && run.models.some(({ kind }) => kind === "encoder"),
    started: run.started,
    isFinished: changedAt(join(out, "report.html")) >= Date.parse(run.started),
  };
}

export function finishedRun(out: string): ShownRun {
  const run = shownRun(out);
  if (run?.isFinished) return run;
  throw new InputError("This study has no finished run yet.");
}

/** Keeps what was made for the last key alone, since a large run takes much memory. */
export function lastOnly<T>(): (key: readonly unknown[], make: () => T) => T {
  let last: { key: string; made: T } | undefined;
  return (parts, make) => {
    const key = JSON.stringify(parts);
    if (last?.key !== key) {
      last = undefined;
      last = { key, made: make() };
    }
    return last.made;
  };
}

export const storedItems = (out: string): Item[] =>
  reading(out, (store) => Array.from(store.items(0), ({ item }) => item));

/** Where a run has gold, every item has a place for it. */
export function hasGold(out: string): boolean {
  return reading(out, (store) => {
    const [first] = store.items(0);
    return first?.item.gold !== undefined;
  });
}

async function readItems({ out, name, review }: ShownRun): Promise<ShownItem[]> {
  const byId = new Map<string, PredictionRecord[]>();
  for (const line of readLines(join(out, "predictions.jsonl"))) {
    const record: PredictionRecord = JSON.parse(line);
    if (record.arm === review.arm && record.dataset === name)
      byId.set(record.id, [...(byId.get(record.id) ?? []), record]);
  }
  return storedItems(out).map((item) => {
    const records = byId.get(item.id) ?? [];
    return { item, text: review.textOf(item.input), records, ...review.summary(item, records) };
  });
}

const lastItems = lastOnly<Promise<ShownItem[]>>();

export const shownItems = (run: ShownRun): Promise<ShownItem[]> =>
  lastItems([run.out, run.review.arm, changedAt(join(run.out, "predictions.jsonl"))], () => readItems(run));
