import { at } from "../core/at.ts";
import { checked } from "../core/checked.ts";
import { InputError } from "../core/errors.ts";
import { digestOf } from "../core/hash.ts";
import type { Item } from "../core/item.ts";
import type { Listener } from "../core/listener.ts";
import { listed, quoted } from "../core/words.ts";
import { renamer } from "../data/corpus/documents.ts";
import { type DataOptions, dataSchema, pathsOf } from "../data/options.ts";
import type { Store } from "../store/store.ts";
import { type DatasetRecord, type RunRecord, taskOf } from "../study/run-record.ts";
import { type Dataset, tasks } from "../study/schema.ts";

/** Gold files to score a finished run against, in place of any gold that it had. */
export type NewGold = Pick<DataOptions, "gold" | "gold-id" | "gold-sample" | "experts" | "map"> & {
  readonly "gold-file": string | string[];
};

/** What a data set's gold was before its items were read again. */
export interface EarlierGold {
  readonly dataset: Dataset;
  readonly record: DatasetRecord;
  /** Under each item's id and input. */
  readonly gold: ReadonlyMap<string, unknown>;
}

const goldKeys = ({
  gold,
  experts,
  "gold-file": file,
  "gold-id": id,
  "gold-sample": sample,
}: Partial<DataOptions>) => ({
  gold,
  experts,
  "gold-file": file,
  "gold-id": id,
  "gold-sample": sample,
});
/** What would join a run's gold files again, if it has any. */
export const goldFilesOf = (data: DataOptions): NewGold | undefined =>
  data["gold-file"] === undefined ? undefined : { ...goldKeys(data), "gold-file": data["gold-file"] };

const goldDigest = (data: Partial<DataOptions>): string => digestOf(goldKeys(data));
const filesOf = ({ data }: Dataset): string => listed(pathsOf(data["gold-file"]));

/** Gold belongs to a text, whatever other programs' answers or terms come with it. */
function itemKey({ id, input }: Item): string {
  return digestOf([id, typeof input === "object" && input !== null && "text" in input ? input.text : input]);
}

/** The keys under which stored gold was worded. */
function wording(dataset: Dataset): string {
  const keys: Readonly<Record<string, unknown>> = dataset;
  return digestOf(["task", "labels", "types", "form", "blank-gold"].map((key) => keys[key]));
}

export async function joinGold(store: Store, run: RunRecord, gold: NewGold, listener: Listener): Promise<RunRecord> {
  if (run.datasets.length > 1)
    throw new InputError("This run has several data sets. Give each its gold-file in the study, and run that again.");
  const [dataset, record] = [at(run.study.datasets, 0), at(run.datasets, 0)];
  const data = checked(dataSchema, { ...dataset.data, ...goldKeys({}), ...gold });
  const { options, goldNotices } = await readGold(store, 0, { ...dataset, data });
  for (const notice of goldNotices) listener.notice(notice);
  const replaced = pathsOf(dataset.data["gold-file"]).filter((file) => !pathsOf(gold["gold-file"]).includes(file));
  if (replaced.length > 0)
    listener.notice(
      `This replaces the gold of ${listed(replaced)}. If that is another expert's, name both with \`gold-file\`.`,
    );
  const ownGold = record.goldNotices ? record.ownGold : goldDigest(dataset.data);
  // What was learned from other gold is learned again.
  const arms = record.arms.map((arm) => (arm.method === "learned" ? { ...arm, kept: undefined } : arm));
  const changed = withDataset(run, 0, options, { goldNotices, ownGold, arms });
  store.writeRun(changed);
  return changed;
}

async function readGold(
  store: Store,
  index: number,
  dataset: Dataset,
): Promise<{ options: Dataset; goldNotices: string[] }> {
  function* items(): Iterable<Item> {
    for (const { item } of store.items(index)) yield item;
  }
  const { options, goldOf, finish } = await tasks[dataset.task].joinGold(dataset, items, store.folder);
  putGold(store, index, goldOf);
  return { options, goldNotices: finish() };
}

function putGold(store: Store, index: number, goldOf: (item: Item) => unknown): void {
  for (const stored of store.items(index))
    store.putItem(index, { ...stored, item: { ...stored.item, gold: goldOf(stored.item) } });
}

function withDataset(run: RunRecord, index: number, options: Dataset, changes: Partial<DatasetRecord>): RunRecord {
  return {
    ...run,
    study: { ...run.study, datasets: run.study.datasets.with(index, options) },
    datasets: run.datasets.with(index, { ...at(run.datasets, index), ...changes }),
  };
}

/** The gold that was joined to a store's run. To be called before its items are cleared. */
export function earlierGold(store: Store): EarlierGold[] {
  const run = store.readRun<RunRecord>();
  return (run?.datasets ?? []).flatMap((record, index) => {
    if (run === undefined || record.goldNotices === undefined) return [];
    const gold = new Map<string, unknown>();
    for (const { item } of store.items(index)) gold.set(itemKey(item), item.gold);
    return [{ dataset: at(run.study.datasets, index), record, gold }];
  });
}

/** The next run in the store takes over no gold, and the outputs that it has count as out of date. */
export function forgetJoinedGold(store: Store): void {
  const run = store.readRun<RunRecord>();
  const datasets = run?.datasets.map((record) => ({ ...record, goldNotices: undefined, ownGold: undefined }));
  if (run) store.writeRun({ ...run, datasets, started: new Date().toISOString() });
}

/** Gives that gold to the new items, unless the study now names other gold than it did. */
export async function keepGold(
  store: Store,
  fresh: RunRecord,
  earlier: readonly EarlierGold[],
  listener: Listener,
): Promise<RunRecord> {
  let run = fresh;
  for (const before of earlier) {
    const index = Math.max(
      0,
      run.datasets.findIndex(({ name }) => name === before.record.name),
    );
    const dataset = at(run.study.datasets, index);
    const { ownGold } = before.record;
    if (filesOf(dataset) === filesOf(before.dataset)) {
      // The saved study names the file itself, and has just read it.
      run = withDataset(run, index, dataset, { goldNotices: [], ownGold });
    } else if ([ownGold, goldDigest({})].includes(goldDigest(dataset.data))) {
      const { options, goldNotices } = await restore(store, index, dataset, before);
      const unoffered = unofferedNotices(run, index, before);
      run = withDataset(run, index, options, { goldNotices: [...goldNotices, ...unoffered], ownGold });
      for (const notice of unoffered) listener.notice(notice);
      listener.notice(`The run keeps the gold that was joined to it from ${filesOf(before.dataset)}.`);
    } else listener.notice(`The study's own gold replaces that which was joined from ${filesOf(before.dataset)}.`);
  }
  return run;
}

/** An expert who was never offered a label seems to have said no to it every time. */
function unofferedNotices({ study, datasets }: RunRecord, index: number, before: EarlierGold): string[] {
  const choicesOf = (options: Dataset, { arms }: DatasetRecord): string[] =>
    taskOf(study, options, arms, index).review.questions.flatMap(({ choices }) => choices.map(({ name }) => name));
  const [now, offered] = [
    choicesOf(at(study.datasets, index), at(datasets, index)),
    choicesOf(before.dataset, before.record),
  ];
  const renamed = offered.map(renamer(at(study.datasets, index).data.map));
  const added = now.filter((name) => !offered.includes(name) && !renamed.includes(name));
  return added.length > 0
    ? [
        `${filesOf(before.dataset)} was joined before the study had ${listed(added.map(quoted))}. Unless the expert could choose that, its share and scores are wrong: have the sample labelled again.`,
      ]
    : [];
}

/** An item keeps what the store had, since the file may be gone or changed. The file is read only for what that leaves. */
async function restore(
  store: Store,
  index: number,
  dataset: Dataset,
  before: EarlierGold,
): Promise<{ options: Dataset; goldNotices: readonly string[] }> {
  const { data } = before.dataset;
  const map = (data.map ?? dataset.data.map) && { ...data.map, ...dataset.data.map };
  const options: Dataset = { ...dataset, data: { ...dataset.data, ...goldKeys(data), map } };
  const usable = wording(dataset) === wording(before.dataset) ? before.gold : new Map<string, unknown>();
  let [items, known] = [0, 0];
  for (const { item } of store.items(index)) {
    items += 1;
    known += Number(usable.has(itemKey(item)));
  }
  const losesNone = known === before.gold.size;

  const read =
    losesNone && known === items
      ? undefined
      : await readGold(store, index, options).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
          if (losesNone) return undefined;
          throw new InputError(
            `This folder's run has gold from ${filesOf(before.dataset)}, which this study would lose. Choose another \`out\`, or mend this: ${error.message}`,
            { cause: error },
          );
        });
  putGold(store, index, (item) => (usable.has(itemKey(item)) ? usable.get(itemKey(item)) : read && item.gold));
  return read ?? { options, goldNotices: before.record.goldNotices ?? [] };
}
