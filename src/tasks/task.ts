import type { Evaluation } from "../core/evaluation.ts";
import type { Answer, Arm, EditableFiles, Exclusion, Item, PredictionRecord, Row } from "../core/item.ts";
import type { ModelKind, Prompt, Reader } from "../core/model.ts";

/** What a task knows of the study around it. */
export interface Setting {
  readonly seed: number;
  /** The data set's place in the study. It seeds the bootstrap too, so that data sets are resampled independently. */
  readonly place: number;
  readonly resamples: number;
  readonly arms: readonly Arm[];
  /** Each pool's models, as the study names them. */
  readonly pools: Readonly<Record<string, readonly string[]>>;
}

/** A data set, opened. */
export interface Prepared<Options, Input = unknown, Gold = unknown> {
  /** The options with every guess and every small file filled in, so that they alone make the task. */
  readonly options: Options;
  /** The names of the funnel's stages. */
  readonly stages: readonly string[];
  /** Every input row, as an item or with the reason that it is left out. */
  entries(): AsyncIterable<Item<Input, Gold> | Exclusion>;
  /** Guesses and oddities. Complete once `entries` has ended. */
  notices(): string[];
}

export interface PrepareContext {
  /** Relative paths start here. */
  readonly folder: string;
  readonly seed: number;
  /** Computes the radiomics of these patients' scans, given the keys of the `radiomics` command. */
  measureScans(keys: { readonly cohort: string }, ids: ReadonlySet<string>): Promise<MeasuredScans>;
}

export interface MeasuredScans {
  readonly sets: readonly string[];
  /** The file of features. A dry run has none. */
  readonly table?: string;
}

/** A kind of task, such as `classify`. */
export interface TaskKind<Options> {
  /** The methods that suit each kind of model, the default first. */
  readonly methods: Readonly<Record<ModelKind, readonly string[]>>;
  /** The names of the arms whose answers come with the data, and so need no model, as far as the options tell. */
  givenArms(options: Options): readonly string[];
  prepare(options: Options, context: PrepareContext): Promise<Prepared<Options>>;
  /** Stored items with gold from the options' gold file, in place of what they had. */
  rejoin(options: Options, items: () => Iterable<Item>): Promise<Omit<Prepared<Options>, "stages">>;
  /** Each model and method runs once for each of these. */
  variants(options: Options): readonly (string | undefined)[];
  /** Reads no file, so that a stored run can be evaluated anywhere. */
  create(options: Options, setting: Setting): Task;
}

export interface Task<Input = unknown, Gold = unknown, Question = unknown, Value = unknown, Prediction = unknown> {
  /** A question is hashed into its answer's key, so it holds all that affects the answer and nothing else. */
  questions(input: Input, arm: Arm): readonly Question[];
  /** What a language model is told at each step, with placeholders for what it has yet to say. */
  prompts(question: Question): readonly Prompt[];
  /** How many of an item's first questions the report shows the prompts of. By default, one. */
  readonly shown?: number;
  /** The names of the arms whose answers came with the data. */
  readonly given: readonly string[];
  answer(question: Question, reader: Reader): Promise<Value>;
  /** `rows` streams from the store as often as it is called. The baselines are added after the arms. */
  decide(rows: () => Iterable<Row<Input, Gold, readonly Answer<Value>[]>>): Iterable<Row<Input, Gold, Prediction>>;
  records(row: Row<Input, Gold, Prediction>): PredictionRecord[];
  /** Files for the user to edit, where a task has any. */
  files?(row: Row<Input, Gold, Prediction>): EditableFiles[];
  /** The fields that `records` adds, in the order of their columns. */
  readonly fields: readonly string[];
  evaluate(rows: Iterable<Row<Input, Gold, Prediction>>): Evaluation;
}
