import { basename, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { type CallOptions, callContext } from "../core/listener.ts";
import { guessKind, kindOf, resolveModel } from "../models/resolve-model.ts";
import { isServer, parseAddress, whatLeaves } from "../models/server/address.ts";
import type { RunResult } from "../results/write-outputs.ts";
import { parseShard } from "../store/shard.ts";
import { parseStudy } from "../study/parse-study.ts";
import { digestOfStated } from "../study/run-record.ts";
import type { Study, StudyInput } from "../study/schema.ts";
import { withStudyFile } from "../study/study-file.ts";
import type { RunContext } from "./context.ts";
import { type Override, overridden } from "./overrides.ts";
import { answerShard, type DryRun, dryRunStudy, runStudy, type ShardResult } from "./run-study.ts";
import { type SlurmInput, type Submission, submit } from "./slurm.ts";

export interface RunOptions extends CallOptions {
  /** Lets texts go to a server that is not on this machine. No study can grant that. */
  readonly allowRemote?: boolean;
  /** Replaces these keys of the study. Paths are relative to `folder`. */
  readonly override?: Override;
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

export function runContext(options: RunOptions, ask = guarded(kindOf, options)): RunContext {
  return {
    ...callContext(options),
    models: { kindOf: ask, resolve: (name, listener) => resolveModel(name, listener, options.allowRemote === true) },
  };
}

/** Every model's kind is asked for before it is used, so this is where a remote one is stopped. */
function guarded(ask: typeof kindOf, { allowRemote }: Pick<RunOptions, "allowRemote">): typeof kindOf {
  return async (name, listener) => {
    const leaving = isServer(name) && allowRemote !== true ? whatLeaves(parseAddress(name)) : undefined;
    if (leaving) throw new InputError(`${leaving} If that is allowed, give \`allowRemote\`.`);
    return ask(name, listener);
  };
}

async function withStudy<T>(
  input: StudyInput | string,
  options: RunOptions,
  ask: typeof kindOf,
  action: (study: Study, context: RunContext) => Promise<T>,
): Promise<T> {
  const context = runContext(options, ask);
  const act = (study: Study, folder: string, stated?: string): Promise<T> =>
    action(overridden(study, options.override ?? {}, context.folder), { ...context, folder, stated });
  if (typeof input !== "string") return act(parseStudy(input), context.folder);
  const out = `${basename(input).replace(/\.\w+$/, "")}-results`;
  return withStudyFile(resolve(context.folder, input), (study, folder) =>
    act({ ...study, out: study.out ?? out }, folder, digestOfStated(study)),
  );
}
