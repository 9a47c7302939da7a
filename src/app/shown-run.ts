// A run as the page reads it. Items and answers are held in memory, so that a search or a sort is quick.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { at } from "../core/at.ts";
import { EmptyFileError, InputError } from "../core/errors.ts";
import { lotOf } from "../core/hash.ts";
import { type Item, type PredictionRecord, textIn } from "../core/item.ts";
import { readLines } from "../core/read-lines.ts";
import type { ItemSummary, Review } from "../core/review.ts";
import { openStore, StoredRun } from "../results/stored-run.ts";
import { type Draft, digestOfText } from "../review/judgement.ts";
import { type Log, sizeOfLog } from "../review/log.ts";
import { type Asking, People } from "../review/people.ts";
import { type Digested, Frame } from "../review/places.ts";
import { STORE } from "../store/store.ts";
import { type RunRecord, taskOf } from "../study/run-record.ts";
import type { Dataset } from "../study/schema.ts";
import type { Task } from "../tasks/task.ts";

/** Of a run's first data set. */
export interface ShownRun {
  readonly out: string;
  readonly record: RunRecord;
  readonly options: Dataset;
  readonly asking: Asking;
  readonly review: Review;
  readonly figures: Task["figures"];
  readonly isFinished: boolean;
}

export interface ShownItem extends ItemSummary {
  readonly item: Item;
  readonly text: string;
  readonly records: readonly PredictionRecord[];
}

/** Undefined until a run has read its data. */
function reading<T>(out: string, read: (run: StoredRun) => T): T | undefined {
  if (!existsSync(join(out, STORE))) return undefined;
  try {
    const store = openStore(out, "watch");
    try {
      const record = store.readRun<RunRecord>();
      return record && !record.shard ? read(new StoredRun(store, record)) : undefined;
    } finally {
      store.close();
    }
  } catch (error) {
    if (error instanceof EmptyFileError) return undefined;
    throw error;
  }
}

export const shownRun = (out: string): ShownRun | undefined =>
  reading(out, (run) => {
    const { record } = run;
    const options = at(record.study.datasets, 0);
    const { review, figures } = taskOf(record.study, options, at(record.datasets, 0).arms, 0);
    return {
      out,
      record,
      options,
      asking: run.asking(0),
      review,
      figures,
      isFinished: record.written?.started === record.started,
    };
  });

/** People can judge its items while a model is still reading them. */
export function begunRun(out: string): ShownRun {
  const run = shownRun(out);
  if (run) return run;
  throw new InputError("This study has no run yet.");
}

export function finishedRun(out: string): ShownRun {
  const run = shownRun(out);
  if (run?.isFinished) return run;
  throw new InputError("This study has no finished run yet.");
}

/** Whether people have said something since its outputs were written. */
export const isStale = (run: ShownRun | undefined): boolean =>
  run?.isFinished === true && run.record.written?.judged !== sizeOfLog(run.out);

export function again<T>({ out, record }: ShownRun, read: (run: StoredRun) => T): T {
  const made = reading(out, (run) => (run.record.started === record.started ? { result: read(run) } : undefined));
  if (made) return made.result;
  throw new InputError("The study has been run again just now. Try again.");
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

export type Judgeable = Digested & { readonly item: Item };

interface Texts {
  /** In the order of the data, and in that of their lots. */
  readonly items: readonly Judgeable[];
  readonly byLot: readonly Judgeable[];
  readonly byId: ReadonlyMap<string, Judgeable>;
  readonly frame: string;
  readonly leftOut: readonly string[];
}

const lastTexts = lastOnly<Texts>();

export const textsOf = (shown: ShownRun): Texts =>
  lastTexts([shown.out, shown.record.started], () =>
    again(shown, (run) => {
      const [{ seed }, frame] = [run.record.study, new Frame()];
      const items = Array.from(run.items(0), (item) => {
        return { item, id: item.id, digest: digestOfText(textIn(item.input)), lot: lotOf(seed, item.id) };
      });
      for (const { digest } of items) frame.add(digest);
      return {
        items,
        byLot: items.toSorted((a, b) => a.lot - b.lot),
        byId: new Map(items.map((own) => [own.id, own])),
        frame: String(frame),
        leftOut: [...run.corpus(0).leftOut()],
      };
    }),
  );

const peopleIn = (run: ShownRun, log: Log): People =>
  new People(log, run.asking, { digests: () => textsOf(run).items, leftOut: () => textsOf(run).leftOut });

const lastPeople = lastOnly<People>();

export const peopleOf = (run: ShownRun): People =>
  lastPeople([run.out, run.record.started, sizeOfLog(run.out)], () => again(run, ({ log }) => peopleIn(run, log)));

/** `draft` sees what has been said while no other tab or app can add to that. */
export function addJudgements(run: ShownRun, draft: (people: People) => readonly Draft[]): void {
  textsOf(run);
  again(run, ({ store }) => store.appendToLog((log) => draft(peopleIn(run, log))));
}

export const appendJudgements = (run: ShownRun, drafts: readonly Draft[]): void =>
  again(run, ({ store }) => store.appendToLog(drafts));

const lastRecords = lastOnly<Map<string, PredictionRecord[]>>();

export const recordsOf = ({ out, record, asking, review }: ShownRun): ReadonlyMap<string, PredictionRecord[]> =>
  lastRecords([out, record.written?.at], () => {
    const byId = new Map<string, PredictionRecord[]>();
    for (const line of readLines(join(out, "predictions.jsonl"))) {
      const own: PredictionRecord = JSON.parse(line);
      if (own.arm === review.arm && own.dataset === asking.name) byId.set(own.id, [...(byId.get(own.id) ?? []), own]);
    }
    return byId;
  });

const lastItems = lastOnly<ShownItem[]>();

/** With the model's answers as they were last written, and what people say now. */
export const shownItems = (run: ShownRun): ShownItem[] =>
  lastItems([run.out, run.record.written?.at, sizeOfLog(run.out)], () => {
    const [byId, people] = [recordsOf(run), peopleOf(run)];
    const withGold = again(run, (stored) => stored.goldAdder(0, people));
    return textsOf(run).items.map(({ item: stored }) => {
      const [item, records] = [withGold(stored), byId.get(stored.id) ?? []];
      return { item, text: run.review.textOf(item.input), records, ...run.review.summary(item, records) };
    });
  });
