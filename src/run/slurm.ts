import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import { checked } from "../core/checked.ts";
import { codeOf, InputError, messageOf, OutsideError } from "../core/errors.ts";
import { digestOf } from "../core/hash.ts";
import { NO_MODEL } from "../core/model.ts";
import { packageFile } from "../core/package.ts";
import { replaceFile } from "../core/replace-file.ts";
import { word } from "../core/schema.ts";
import { pathsOf } from "../data/options.ts";
import { isLoopback } from "../models/network.ts";
import { isServer, parseAddress } from "../models/server/address.ts";
import { claimRunFolder } from "../results/write-outputs.ts";
import { SHARDS, shardFolder } from "../store/shard.ts";
import type { Study } from "../study/schema.ts";
import { studyText } from "../study/study-file.ts";
import type { RunContext } from "./context.ts";
import { planStudy, readDataset } from "./plan.ts";

const slurmSchema = z.strictObject({
  shards: z.int().min(1).max(10_000),
  partition: word.optional(),
  /** By default `partition`, unless the shards ask for GPUs: then the cluster's own default. */
  mergePartition: word.optional(),
  gpus: word.optional(),
  mem: word.optional(),
  time: word.optional(),
  /** Further options, each as one argument, such as `--account=lab`. */
  sbatch: z.array(z.string().regex(/^-/, 'write each as "--option=value".')).default([]),
  dryRun: z.boolean().default(false),
});
export type SlurmInput = z.input<typeof slurmSchema>;

export interface Submission {
  readonly out: string;
  /** The arrays and then the merge. A dry run's have no id. */
  readonly jobs: readonly {
    readonly id?: string;
    readonly command: string;
    readonly path: string;
    readonly script: string;
  }[];
}

/** The merge is one job that waits for the array, and needs no GPU. */
const FOR_SHARDS = /^(--(array|dependency|gres|gpus|(cpus|mem)-per-gpu|output|job-name)|-[adGoJ])/;
const ASKS_GPU = /^(--gres|--gpus|-G)/;
/** Where the shards need GPUs, these would keep the merge waiting for a node that has one. */
const PICKS_NODES = /^(--(partition|qos|constraint|nodelist)|-[pqCw])/;
/** Slurm's default refuses a higher index. */
const LARGEST_ARRAY = 1000;

const quote = (text: string): string => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** Checks a study, fetches its models, and submits its shards as a job array with a merge to follow. */
export async function submit(
  stated: Study,
  input: SlurmInput,
  context: RunContext,
  allowRemote: boolean,
): Promise<Submission> {
  const { shards, gpus, partition, mergePartition, sbatch, dryRun, ...resources } = checked(slurmSchema, input);
  const { study, datasets, indexes, out } = await planStudy(stated, context, { dry: true });
  if (study.datasets.some(({ data }) => pathsOf(data.file).includes("-")))
    throw new InputError("A cluster's jobs can't read standard input. Name a file.");
  for (const dataset of datasets) await readDataset(dataset, context, () => {});
  const models = [
    ...(study.models ?? []).filter((name) => name !== NO_MODEL),
    ...indexes.map(({ encoder }) => encoder.name),
  ];
  if (models.some((name) => isServer(name) && parseAddress(name).replicas.some(isLoopback)))
    context.listener.notice("A server on localhost has to be running on each node that gets a shard.");

  const home = join(out, "slurm");
  const text = studyText({ ...study, out });
  // Queued tasks read it only when they start, so a later submission must not replace it.
  const frozen = join(home, `study-${digestOf(text).slice(0, 8)}.yaml`);
  const coldread = (...words: string[]): string =>
    `exec ${[process.execPath, packageFile("dist/cli/main.js"), ...words].map(quote).join(" ")}`;
  const threads = study.threads === undefined ? ' --threads "$SLURM_CPUS_ON_NODE"' : "";
  const runOf = (task: string): string =>
    `${coldread("run", frozen, ...(allowRemote ? ["--allow-remote"] : []))} --shard ${task}/${shards} --out ${quote(join(out, SHARDS))}/${task}-of-${shards}${threads}`;
  const folders = Array.from({ length: shards }, (_, i) => join("..", shardFolder({ index: i + 1, count: shards })));
  const options = (keys: Record<string, string | number | undefined>): string[] =>
    Object.entries(keys).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));

  const jobs: Submission["jobs"][number][] = [];
  async function queue(
    name: string,
    line: string,
    own: Parameters<typeof options>[0],
    passed: readonly string[],
  ): Promise<void> {
    const [path, script] = [join(home, `${name}.sh`), `#!/bin/sh\n${line}\n`];
    const words = [
      "--parsable",
      "--requeue",
      ...options({ "job-name": `coldread-${name}`, "open-mode": "append", chdir: home, ...own, ...resources }),
      ...passed,
      path,
    ];
    const job = { command: ["sbatch", ...words].map(quote).join(" "), path, script };
    if (!dryRun) replaceFile(path, [script]);
    const queued = jobs.flatMap(({ id }) => id ?? []);
    jobs.push(dryRun ? job : { ...job, id: await runSbatch(words, queued) });
  }
  if (!dryRun) {
    // Compute nodes are often offline.
    for (const name of models) await context.models.resolve(name, context.listener);
    claimRunFolder(out, study);
    mkdirSync(home, { recursive: true });
    replaceFile(frozen, [text]);
  }
  for (let before = 0; before < shards; before += LARGEST_ARRAY) {
    const name = before === 0 ? "shard" : `shard-after-${before}`;
    const task = before === 0 ? '"$SLURM_ARRAY_TASK_ID"' : `"$((SLURM_ARRAY_TASK_ID + ${before}))"`;
    const array = `1-${Math.min(LARGEST_ARRAY, shards - before)}`;
    await queue(
      name,
      runOf(task),
      { array, output: `${name}-%a.log`, "cpus-per-task": study.threads, gpus, partition },
      sbatch,
    );
  }
  const movesOn = mergePartition !== undefined || gpus !== undefined || sbatch.some((option) => ASKS_GPU.test(option));
  const forMerge = sbatch.filter((option) => !FOR_SHARDS.test(option) && !(movesOn && PICKS_NODES.test(option)));
  // A shard with a failed item ends with an error code, and still has to be merged.
  const dependency = `afterany:${jobs.map(({ id = "ARRAY_ID" }) => id).join(":")}`;
  await queue(
    "merge",
    coldread("merge", ...folders, "--out", out),
    { dependency, output: "merge.log", partition: movesOn ? mergePartition : partition },
    forMerge,
  );
  return { out, jobs };
}

async function runSbatch(words: readonly string[], arrays: readonly string[]): Promise<string> {
  const rest =
    arrays.length === 0 ? "" : ` Shards are queued as job ${arrays.join(", ")}; run coldread merge when they end.`;
  const { stdout } = await promisify(execFile)("sbatch", [...words]).catch((error: unknown) => {
    if (codeOf(error) === "ENOENT")
      throw new InputError(
        "There is no sbatch here. Run this on the cluster's login node; `dryRun` prints the scripts.",
      );
    const said = error instanceof Error && "stderr" in error ? String(error.stderr).trim() : "";
    throw new OutsideError(`Slurm didn't take the job: ${said || messageOf(error)}.${rest}`, { cause: error });
  });
  const id = /^\d+(?=;|$)/m.exec(stdout)?.[0];
  if (id === undefined) throw new OutsideError(`sbatch gave no job id: ${stdout.trim()}.${rest}`);
  return id;
}
