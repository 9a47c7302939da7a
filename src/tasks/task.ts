import type { DataFile, Evaluation, Metric } from "../core/evaluation.ts";
import type { AnsweredItem, Arm, EditableFiles, Entry, Item, ItemResults, PredictionRecord } from "../core/item.ts";
import type { Listener } from "../core/listener.ts";
import type { ModelKind } from "../core/model.ts";
import type { Review } from "../core/review.ts";
import type { Field } from "../fields/field.ts";
import type { FinalValue } from "../review/final-data.ts";
import type { Draft, Judgement } from "../review/judgement.ts";
import type { Log } from "../review/log.ts";
import type { Asking, People } from "../review/people.ts";
import type { Asker } from "./method.ts";

/** What a task knows of the study around it. */
export interface TaskContext {
  readonly seed: number;
  /** The data set's place in the study. It seeds the bootstrap too, so that data sets are resampled independently. */
  readonly place: number;
  readonly resamples: number;
  readonly arms: readonly Arm[];
  /** The encoder that the study names for fusing with a language model's scores. */
  readonly blend?: string | undefined;
  /** Each pool's models, as the study names them. */
  readonly pools: Readonly<Record<string, readonly string[]>>;
  readonly judged: Judged;
}

/** How far people have judged a data set's items. */
export interface Judged {
  readonly isScored: boolean;
  /** Whether some of that gold is not in the user's own table. */
  readonly isJoined: boolean;
  /** Those whose agreement is measured. */
  readonly experts: readonly string[];
}

/** A data set, opened. */
export interface Prepared<Options, Input = unknown, Gold = unknown> {
  /** The options with every guess and every small file filled in, so that they alone make the task. */
  readonly options: Options;
  /** The names of the funnel's stages. */
  readonly stages: readonly string[];
  /** The names of the entries' cells. */
  readonly columns: readonly string[];
  /** Every input row. */
  entries(): AsyncIterable<Entry<Input, Gold>>;
  /** Where shards read an item differently, what they all have of it. */
  alikeInShards?(item: Item<Input, Gold>): unknown;
  /** Who gives values in the data's own columns. */
  readonly givers?: Asking["givers"];
  /** What the study's gold files add to the log. This and the notices are complete once `entries` has ended. */
  drafts?(): readonly Draft[];
  flow?(): Flow;
  /** Guesses and oddities. */
  notices(): string[];
}

/** How many rows each file had, and how many were left out at each stage. */
export type Flow = Readonly<Record<"sources" | "removed", readonly (readonly [name: string, count: number])[]>>;

/** What gold files add to the log, and what there is to say of them. */
export interface TakenGold {
  readonly drafts: readonly Draft[];
  readonly notices: readonly string[];
}

export interface PrepareContext {
  /** Relative paths start here. */
  readonly folder: string;
  /** What people have said in the run's folder. */
  readonly log: Log;
  readonly seed: number;
  /** All that the study may call a model or a set of them. */
  readonly modelNames: readonly string[];
  /** Computes the radiomics of these patients' scans, given the keys of the `radiomics` command. */
  measureScans(keys: { readonly cohort: string }, ids: ReadonlySet<string>): Promise<MeasuredScans>;
}

export interface MeasuredScans {
  readonly sets: readonly string[];
  /** The file of features. A dry run has none. */
  readonly table?: string;
  /** In a shard, the table has only these of the sets. */
  readonly part?: { readonly sets: readonly string[] } | undefined;
}

/** A model, as a task may need to know it. */
export interface ArmModel {
  readonly kind: ModelKind;
  /** What a study may call it, from the widest to the narrowest: its kind, its pools, and its own names. */
  readonly names: readonly string[];
  /** What an encoder was trained to find before a text. */
  readonly prefix: string | undefined;
}

/** One way in which a model is asked under a method. It needs a name only where there are several. */
export interface Wording {
  readonly name?: string | undefined;
  readonly options?: Arm["options"];
}

/** A kind of task, such as `classify`. */
export interface TaskKind<Options> {
  /** The first of each kind is the default for a model of that kind. */
  readonly methods: Readonly<Record<string, Pick<Asker, "kind" | "reasoning" | "followsEncoder">>>;
  /** Where that is not the usual language model. */
  readonly defaultModel?: string;
  /** A method that these options make the default, for models of its kind. */
  preferredMethod?(options: Options, model: string): string | undefined;
  /** The folders that its `files` go to. */
  readonly folders?: readonly string[];
  /** The names of the arms whose answers come with the data, and so need no model, as far as the options tell. */
  givenArms(options: Options): readonly string[];
  /** Whether there is something to report with no arm at all. */
  needsNoArm?(options: Options): boolean;
  prepare(options: Options, context: PrepareContext): Promise<Prepared<Options>>;
  /** What people are asked of an item. An item's gold is then a `Gold` of `review/`, and the store has its `Given`s. */
  fieldsOf(options: Options): readonly Field[];
  /** Reads the options' gold files for a run's stored items, so that it is scored with no data file and no model. */
  takeGold(options: Options, items: () => Iterable<Item>, log: Log): Promise<TakenGold>;
  /** For a task with no fields, an item's gold from what the log has on it. */
  loggedGold?(options: Options): (item: Item, judgements: readonly Judgement[]) => unknown;
  /** A model and a method make an arm for each of these. By default there is one. */
  wordings?(options: Options, model: ArmModel, method: string): readonly Wording[];
  /** Each model and method runs once for each of these. */
  variants(options: Options): readonly (string | undefined)[];
  /** Reads no file, so that a stored run can be evaluated anywhere. */
  create(options: Options, context: TaskContext): Task;
}

export type TableCell = string | number | undefined;

export interface AnswerColumns<Row> {
  readonly names: readonly string[];
  cells(row: Row): readonly TableCell[];
}

export interface Task<Input = unknown, Gold = unknown, Prediction = unknown> {
  /** One for each arm. */
  readonly askers: readonly Asker<Input>[];
  /** How many of an item's first questions the report shows the prompts of. By default, one. */
  readonly shown?: number;
  /** The names of the arms whose answers came with the data. */
  readonly given: readonly string[];
  /** `rows` streams from the store as often as it is called. The baselines are added after the arms. */
  decide(
    rows: () => Iterable<AnsweredItem<Input, Gold>>,
    progress: Listener["progress"],
  ): Iterable<ItemResults<Input, Gold, Prediction>>;
  records(row: ItemResults<Input, Gold, Prediction>): PredictionRecord[];
  /** What the user's own table gains. */
  readonly table: AnswerColumns<ItemResults<Input, Gold, Prediction>>;
  /** How a person reads through its items. */
  readonly review: Review<Input, Gold>;
  /** The figures of its review's arm from the predictions as written, which is far quicker than deciding again. */
  figures?(rows: Iterable<readonly [Item<Input, Gold>, readonly PredictionRecord[]]>): Metric[];
  /** Files for the user to edit, where a task has any. */
  files?(row: ItemResults<Input, Gold, Prediction>): EditableFiles[];
  /** The files that are made of the final data, where its review has proposals. */
  dataFiles?(rows: readonly (readonly FinalValue[])[]): DataFile[];
  /** The fields that `records` adds, in the order of their columns. */
  readonly fields: readonly string[];
  /** Fields whose every use the verdict has to count, each with its sentence. */
  readonly flags: Readonly<Record<string, string>>;
  evaluate(
    rows: Iterable<ItemResults<Input, Gold, Prediction>>,
    stored: { readonly people: People; readonly flow?: Flow | undefined },
  ): Evaluation;
}
