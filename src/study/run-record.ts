import { digestOf } from "../core/hash.ts";
import type { Arm } from "../core/item.ts";
import type { ModelIdentity } from "../core/model.ts";
import type { DataOptions } from "../data/options.ts";
import type { Asking } from "../review/people.ts";
import type { StoredShard } from "../store/shard.ts";
import type { AnswerKey, StoredItem } from "../store/store.ts";
import type { Flow, Judged, Task } from "../tasks/task.ts";
import { type Dataset, type Study, tasks } from "./schema.ts";

/** What the store holds besides items and answers. With them, it is the whole run. */
export interface RunRecord {
  /** With every default filled in. */
  readonly study: Study;
  /** In the order of the study's. */
  readonly datasets: readonly DatasetRecord[];
  readonly models: readonly (ModelIdentity & { readonly name: string })[];
  readonly indexes: readonly IndexInUse[];
  /** The version of coldread that read the data, and when it did. */
  readonly version: string;
  readonly started: string;
  /** The digest of the study as its file had it, where it came from one. */
  readonly stated?: string | undefined;
  /** What `report` has asked for, which later runs keep: that encoders learn, and how the gold's items were chosen. */
  readonly learns?: boolean | undefined;
  readonly statedSample?: DataOptions["gold-sample"];
  /** Of the outputs in the folder: the start of their run, when they were written, and the size of the log then. */
  readonly written?: { readonly started: string; readonly at: string; readonly judged: number } | undefined;
  /** In a shard, which holds its own items and exclusions alone. */
  readonly shard?: StoredShard | undefined;
}

export interface IndexInUse {
  readonly name: string;
  readonly folder: string;
  readonly digest: string;
  readonly documents: number;
  readonly passages: number;
  readonly encoder: { readonly name: string; readonly origin: string };
}

export interface DatasetRecord {
  readonly name: string;
  readonly arms: readonly Arm[];
  /** In the file, and of those the ones that became items. */
  readonly rows: number;
  readonly items: number;
  /** The user's own, where the store has their cells. */
  readonly columns?: readonly string[];
  readonly stages: readonly string[];
  readonly notices: readonly string[];
  readonly flow?: Flow | undefined;
  /** Who gives values in the data's own columns. */
  readonly givers?: Asking["givers"] | undefined;
  /** The few items that are asked about a second time, each with the digests of every arm's further questions. */
  readonly retests?: readonly Pick<StoredItem, "position" | "questions">[];
  /** The first item's whole prompt, for each arm that has one. */
  readonly prompts: readonly { readonly arm: string; readonly text: string }[];
}

export function taskOf(
  { seed, resamples, pools, blend }: Study,
  dataset: Dataset,
  arms: readonly Arm[],
  place: number,
  /** What a model is asked doesn't depend on it. */
  judged: Judged = { isScored: true, isJoined: false, experts: [] },
): Task {
  return tasks[dataset.task].create(dataset, { seed, place, resamples, pools, blend, arms, judged });
}

/** What stands for a model in stored answers and vectors. */
export function keyOfModel({ digest, correction }: Pick<ModelIdentity, "digest" | "correction">): string {
  return correction === undefined ? digest : `${digest}+${correction}`;
}

/** An answer that rests on an encoder's has that encoder in its key too. */
export function keyOf(run: RunRecord, arm: Arm, question: string): AnswerKey {
  const names = arm.follows === undefined ? [arm.model] : [arm.model, run.study.blend];
  const models = names.flatMap((name) => run.models.find((model) => model.name === name) ?? []);
  return [models.map(keyOfModel).join("&"), question];
}

/** Tells whether a study file has changed since its run. A new title changes no result. */
export const digestOfStated = ({ title, ...study }: Study): string => digestOf(study);
