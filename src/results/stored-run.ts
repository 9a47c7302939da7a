// A run's folder, opened: its store, with what people have said. Every command and the page read a run through this.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { at } from "../core/at.ts";
import { EmptyFileError, InputError, OutsideError } from "../core/errors.ts";
import { digestOf } from "../core/hash.ts";
import { type Answer, type AnsweredItem, type Arm, type Item, type ItemResults, textIn } from "../core/item.ts";
import { type Listener, silent, whenSlow } from "../core/listener.ts";
import { digestOfText } from "../review/judgement.ts";
import { type Log, readLog } from "../review/log.ts";
import { type Asking, People } from "../review/people.ts";
import type { Corpus } from "../review/places.ts";
import { shardText } from "../store/shard.ts";
import { STORE, Store, type StoredAnswer, type StoredItem } from "../store/store.ts";
import { type DatasetRecord, keyOf, type RunRecord, taskOf } from "../study/run-record.ts";
import { tasks } from "../study/schema.ts";
import type { Judged, Task } from "../tasks/task.ts";

export function openStore(out: string, access: "write" | "watch"): Store {
  if (existsSync(join(out, STORE))) return new Store(join(out, STORE), access);
  throw new InputError(`${out} holds no run. Name the folder that a run wrote, which has ${STORE} in it.`);
}

function recordIn(store: Store): RunRecord {
  const run = store.readRun<RunRecord>();
  if (run === undefined)
    throw new InputError(`${store.folder} holds no run yet: its data and models have yet to be read.`);
  if (run.shard)
    throw new InputError(`${store.folder} holds shard ${shardText(run.shard)}. Join the shards with coldread merge.`);
  return run;
}

/** For each data set, how many items each arm has read. An item that failed counts. */
export type RunProgress = readonly {
  readonly dataset: string;
  readonly items: number;
  readonly arms: readonly { readonly name: string; readonly answered: number }[];
}[];

/** A data set of a stored run, ready to be decided. */
export interface StoredDataset extends DatasetRecord {
  readonly index: number;
  readonly task: Task;
  readonly people: People;
  /** How many of its items are here, and whether that is all of them, with every arm. */
  readonly answered: number;
  readonly finished: boolean;
  stored(): Iterable<StoredItem>;
  answersOf(item: StoredItem, arm: Arm): { question: string; stored: StoredAnswer }[];
  /** Each item with its predictions. Deciding comes after the store, so another threshold or gold reruns no model. */
  decided(): Iterable<ItemResults>;
}

/** The run and the log as they were when it was made. */
export class StoredRun {
  readonly store: Store;
  readonly record: RunRecord;
  #log: Log | undefined;

  constructor(store: Store, record = recordIn(store), log?: Log) {
    [this.store, this.record, this.#log] = [store, record, log];
  }

  get log(): Log {
    this.#log ??= this.store.readLog();
    return this.#log;
  }

  /** A watcher holds no lock, so another run may have replaced the items while it read them. */
  checkUnchanged(): void {
    const [now, then] = [recordIn(this.store), this.record].map(({ written, ...rest }) => digestOf(rest));
    if (now !== then) throw new OutsideError("The run changed while it was read. Try again.");
  }

  *items(index: number): Iterable<Item> {
    for (const { item } of this.store.items(index)) yield item;
  }

  asking(index: number): Asking {
    const [options, { name, givers = [] }] = [at(this.record.study.datasets, index), at(this.record.datasets, index)];
    const [fields, dataset] = [
      tasks[options.task].fieldsOf(options),
      this.record.datasets.length > 1 ? name : undefined,
    ];
    return { fields, map: options.data.map ?? {}, name, dataset, isFirst: index === 0, givers };
  }

  corpus(index: number): Corpus {
    const [items, { data }] = [() => this.items(index), at(this.record.study.datasets, index)];
    return {
      *digests() {
        for (const { id, input } of items()) yield { id, digest: digestOfText(textIn(input)) };
      },
      leftOut: () => (data.id === undefined ? [] : Array.from(this.store.exclusions(index), ({ id }) => id)),
    };
  }

  people(index: number): People {
    return new People(this.log, this.asking(index), this.corpus(index));
  }

  /** Gives an item of the store the gold that its task takes. */
  goldAdder(index: number, people: People): (item: Item) => Item {
    const options = at(this.record.study.datasets, index);
    const logged = people.trail.length > 0 ? tasks[options.task].loggedGold?.(options) : undefined;
    if (people.asking.fields.length > 0) return (item) => ({ ...item, gold: people.goldOf(item) });
    const judgementsOn = ({ id }: Item) => people.lastWordsOn(id).map(({ judgement }) => judgement);
    return (item) => (logged ? { ...item, gold: logged(item, judgementsOn(item)) } : item);
  }

  progress(): RunProgress {
    return this.record.datasets.map(({ name: dataset, items, arms }, index) => {
      const read = this.#positionsRead(index);
      return { dataset, items, arms: arms.map(({ name }, i) => ({ name, answered: at(read, i).size })) };
    });
  }

  /** `soFar` is for a run that may be unfinished. It keeps the arms that have begun, and the items that they have all read. */
  datasets({ soFar, listener = silent }: { soFar: boolean; listener?: Listener }): StoredDataset[] {
    const progress = whenSlow(listener);
    return this.record.datasets.map((_, index) => this.#dataset(index, soFar, progress));
  }

  /** For each arm of a data set, the positions of the items that it has read. */
  #positionsRead(index: number): Set<number>[] {
    const { store, record } = this;
    const { arms } = at(record.datasets, index);
    const read = arms.map(() => new Set<number>());
    for (const { position, questions } of store.items(index))
      for (const [i, arm] of arms.entries())
        if (at(questions, i).every((question) => store.answer(keyOf(record, arm, question)))) at(read, i).add(position);
    return read;
  }

  #dataset(index: number, soFar: boolean, progress: Listener["progress"]): StoredDataset {
    const { store, record: run } = this;
    const record = at(run.datasets, index);
    const read = soFar ? this.#positionsRead(index) : [];
    const begun = read.some(({ size }) => size > 0) ? read.filter(({ size }) => size > 0) : read;
    const arms = record.arms.filter((_, i) => !soFar || begun.includes(at(read, i)));
    const isRead = (position: number): boolean => begun.every((positions) => positions.has(position));
    const answered = begun[0] ? [...begun[0]].filter(isRead).length : record.items;
    const finished = answered === record.items && arms.length === record.arms.length;
    // A planned comparison is made once, on all the items.
    const own = { ...at(run.study.datasets, index), ...(!finished && { primary: undefined }) };
    const options = { ...own, data: { ...own.data, "gold-sample": run.statedSample ?? own.data["gold-sample"] } };
    const people = this.people(index);
    const { isScored, isLogged, experts } = people;
    const isNamed = options.data.experts !== undefined;
    const judged: Judged = {
      isScored,
      isJoined: isLogged || isNamed,
      experts: experts.length > 1 || isNamed ? experts : [],
    };
    const [task, withGold] = [taskOf(run.study, options, arms, index, judged), this.goldAdder(index, people)];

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
          item: withGold(one.item),
          answers,
          retested: (place) => retestOf(one, at(arms, place)),
          kept: (place) => store.kept(index, one.position, at(arms, place).name),
        };
      }
    }
    const decided = (): Iterable<ItemResults> => task.decide(rows, progress);
    return { ...record, index, arms, task, people, answered, finished, stored, answersOf, decided };
  }
}

/** Opens a run for a moment, with no lock. */
export function watchRun<T>(out: string, read: (run: StoredRun) => T): T {
  const store = openStore(out, "watch");
  try {
    const run = new StoredRun(store);
    const result = read(run);
    run.checkUnchanged();
    return result;
  } finally {
    store.close();
  }
}

/** What people have said in a folder that may hold no run yet. */
export function logIn(out: string): Log {
  let store: Store | undefined;
  try {
    store = existsSync(join(out, STORE)) ? openStore(out, "watch") : undefined;
    return store?.readLog() ?? readLog(out);
  } catch (error) {
    if (error instanceof EmptyFileError) return readLog(out);
    throw error;
  } finally {
    store?.close();
  }
}
