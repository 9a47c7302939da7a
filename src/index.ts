import { basename, resolve } from "node:path";
import { at } from "./core/at.ts";
import { InputError } from "./core/errors.ts";
import { type Listener, silent } from "./core/listener.ts";
import type { ModelIdentity } from "./core/model.ts";
import { fetchModel as fetchFile } from "./models/fetch-model.ts";
import { guessKind, kindOf, resolveModel } from "./models/resolve-model.ts";
import { isServer, parseAddress, whatLeaves } from "./models/server/address.ts";
import { anchorSpec } from "./models/spec.ts";
import { type IndexInput, type IndexResult, indexCorpora } from "./study/index-corpora.ts";
import { type Inspection, inspectData } from "./study/inspect.ts";
import { writeLabellingSheet } from "./study/labelling-sheet.ts";
import { parseStudy } from "./study/parse-study.ts";
import type { RunContext } from "./study/plan.ts";
import type { CohortInput, ScanInput } from "./study/radiomics/options.ts";
import type { CohortResult, ScanResult } from "./study/radiomics/radiomics.ts";
import { type NewGold, rebuild } from "./study/rebuild.ts";
import {
  runShard as answerShard,
  type DryRun,
  dryRun as dryRunStudy,
  runStudy,
  type ShardResult,
} from "./study/run-study.ts";
import type { DatasetInput, Study, StudyInput } from "./study/schema.ts";
import { mergeShards } from "./study/shards/merge.ts";
import { parseShard } from "./study/shards/shard.ts";
import { type SlurmInput, type Submission, submit } from "./study/shards/slurm.ts";
import { withStudyFile } from "./study/study-file.ts";
import type { RunResult } from "./study/write-outputs.ts";
import type { ClassifyOptions } from "./tasks/classify/options.ts";

export { InputError, OutsideError } from "./core/errors.ts";
export type { Listener, Progress } from "./core/listener.ts";
export { type ListedModel, listModels } from "./models/list-models.ts";
export type { MetricRow } from "./report/tables.ts";
export { copyExample as init } from "./study/copy-example.ts";
export type {
  CohortInput,
  CohortResult,
  DryRun,
  IndexInput,
  IndexResult,
  Inspection,
  RunResult,
  ScanInput,
  ScanResult,
  ShardResult,
  SlurmInput,
  StudyInput,
  Submission,
};

export interface CallOptions {
  /** Hears notices and progress. Without one, nothing is printed. */
  readonly listener?: Listener;
}

export interface RunOptions extends CallOptions {
  /** Stops the run after the answer in hand. All that is finished is kept. */
  readonly signal?: AbortSignal;
  /** Lets texts go to a server that is not on this machine. No study can grant that. */
  readonly allowRemote?: boolean;
  /** Replaces these keys of the study. Paths are relative to the working folder. */
  readonly override?: Partial<
    Pick<Study, "models" | "methods" | "seed" | "threads" | "context" | "resamples" | "out"> &
      Pick<Study, "chains" | "chain-tokens" | "temperature" | "passages" | "indexes"> &
      Pick<Study, "concurrency" | "timeout" | "retries"> &
      Pick<DatasetInput, "sample" | "limit">
  >;
}

/** Runs a study, given as an object or as the path of its file. Answers already in its folder are not computed again. */
export function run(study: StudyInput | string, options: RunOptions = {}): Promise<RunResult> {
  return withStudy(study, options, guarded(kindOf, options), runStudy);
}

/**
 * Answers one part of a study's items, such as `2/8`, for `merge` to join. It goes to `shards/2-of-8` in the study's
 * folder, or to `override.out`.
 */
export async function runShard(
  study: StudyInput | string,
  shard: string,
  options: RunOptions = {},
): Promise<ShardResult> {
  const part = { ...parseShard(shard), nested: options.override?.out === undefined };
  return withStudy(study, options, guarded(kindOf, options), (settled, context) => answerShard(settled, context, part));
}

/** Joins the shards of a study, or of a cohort's radiomics, and writes the outputs. */
export function merge(
  folders: readonly string[],
  out: string,
  { listener = silent }: CallOptions = {},
): Promise<RunResult | CohortResult> {
  return mergeShards(folders, out, listener);
}

/** Submits a study's shards to Slurm as a job array, with a merge to follow. */
export function submitToSlurm(
  study: StudyInput | string,
  slurm: SlurmInput,
  options: RunOptions = {},
): Promise<Submission> {
  return withStudy(study, options, guarded(slurm.dryRun ? guessKind : kindOf, options), (settled, context) =>
    submit(settled, slurm, context, options.allowRemote === true),
  );
}

/** Checks a study and its data, and says what `run` would do. Loads no model and writes nothing. */
export function dryRun(study: StudyInput | string, options: RunOptions = {}): Promise<DryRun> {
  return withStudy(study, options, guessKind, dryRunStudy);
}

/** Writes a run's outputs again from its store. With `gold`, it first joins an expert's table to the run's items. */
export function report(folder: string, options: CallOptions & { readonly gold?: NewGold } = {}): Promise<RunResult> {
  return rebuild(folder, options.gold, options.listener ?? silent);
}

/** Builds an index of passages for the rag methods, or adds to one the documents that it lacks. */
export function buildIndex(
  input: IndexInput,
  { listener = silent, signal, ...options }: Omit<RunOptions, "override"> = {},
): Promise<IndexResult> {
  const models = { kindOf: guarded(kindOf, options), resolve: resolveModel };
  return indexCorpora(input, { folder: process.cwd(), listener, signal, models });
}

/** Computes one scan's features. A file that can't be used throws; a region that can't be measured is null. */
export async function radiomics(input: ScanInput, { listener = silent }: CallOptions = {}): Promise<ScanResult> {
  return (await import("./study/radiomics/radiomics.ts")).scanRadiomics(input, { folder: process.cwd(), listener });
}

/** Computes the features of a table of scans, and writes them to a folder. Scans already there are not measured again. */
export async function radiomicsOfCohort(
  input: CohortInput,
  { listener = silent, signal }: Omit<RunOptions, "override"> = {},
): Promise<CohortResult> {
  return (await import("./study/radiomics/radiomics.ts")).cohortRadiomics(input, {
    folder: process.cwd(),
    listener,
    signal,
  });
}

type DataInput = Omit<Extract<DatasetInput, { task: "classify" }>, "task"> & { readonly seed?: number };

/** `inspect` and `sheet` take the keys of a classification. */
function asClassification(input: DataInput): [ClassifyOptions, Study] {
  const study = parseStudy({ ...input, task: "classify" });
  return [
    at(
      study.datasets.filter((dataset) => dataset.task === "classify"),
      0,
    ),
    study,
  ];
}

/** Says how a file is read. */
export async function inspect(input: DataInput): Promise<Inspection> {
  const [dataset, { seed }] = asClassification(input);
  return inspectData(dataset, seed);
}

/** Writes an xlsx workbook for an expert to label, and says where it is. */
export async function sheet(
  input: DataInput & { readonly out?: string },
  options: CallOptions = {},
): Promise<{ out: string; items: number }> {
  return writeLabellingSheet(...asClassification(input), options.listener ?? silent);
}

/** Downloads and converts a model if that is still to do, so that it works offline from then on. */
export async function fetchModel(
  name: string,
  { listener = silent }: CallOptions = {},
): Promise<ModelIdentity & { path: string }> {
  const { kind, digest, origin } = await resolveModel(name, listener);
  return { kind, digest, origin, path: await fetchFile(name, listener) };
}

/** Every model's kind is asked for before it is used, so this is where a remote one is stopped. */
function guarded(ask: typeof kindOf, { allowRemote }: Pick<RunOptions, "allowRemote">): typeof kindOf {
  return async (name, listener) => {
    const leaving = isServer(name) && allowRemote !== true ? whatLeaves(parseAddress(name)) : undefined;
    if (leaving) throw new InputError(`${leaving} If that is allowed, give --allow-remote.`);
    return ask(name, listener);
  };
}

async function withStudy<T>(
  input: StudyInput | string,
  { listener = silent, signal, override = {} }: RunOptions,
  kindOf: RunContext["models"]["kindOf"],
  action: (study: Study, context: RunContext) => Promise<T>,
): Promise<T> {
  const act = (study: Study, folder: string): Promise<T> =>
    action(overridden(study, override), { folder, listener, signal, models: { kindOf, resolve: resolveModel } });
  if (typeof input !== "string") return act(parseStudy(input), process.cwd());
  return withStudyFile(input, (study, folder) =>
    act({ ...study, out: study.out ?? `${basename(input).replace(/\.\w+$/, "")}-results` }, folder),
  );
}

function overridden(
  study: Study,
  { sample, limit, out, models, indexes, ...rest }: NonNullable<RunOptions["override"]>,
): Study {
  const given = (keys: object): object =>
    Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== undefined));
  return parseStudy({
    ...study,
    ...given({ ...rest, out: out && resolve(out) }),
    ...(indexes && {
      indexes: Object.fromEntries(Object.entries(indexes).map(([name, path]) => [name, resolve(path)])),
    }),
    ...(models && { models: models.map((name) => anchorSpec(name, process.cwd())), pools: {} }),
    datasets: study.datasets.map((dataset) => ({ ...dataset, ...given({ sample, limit }) })),
  });
}
