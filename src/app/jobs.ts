// Long work runs in a process that outlives the app. The two speak through files, so any later app can take over.

import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { InputError } from "../core/errors.ts";
import { remove } from "../core/held-files.ts";
import type { Progress } from "../core/listener.ts";
import { packageFile } from "../core/package.ts";
import { isRunning } from "../core/processes.ts";
import { replaceFile } from "../core/replace-file.ts";
import { sizeOfLog } from "../review/log.ts";
import { isBeingWritten } from "../store/store.ts";
import { changedAt, checkInputsInside, type Project, stateFile } from "./projects.ts";

/** An `update` takes people's judgements into a finished run's outputs. */
const KINDS = ["trial", "run", "update"] as const;
export type JobKind = (typeof KINDS)[number];

export interface Job {
  readonly state: "running" | "done" | "stopped" | "failed";
  readonly pid?: number | undefined;
  readonly step?: (Progress & { readonly secondsLeft: number | undefined }) | undefined;
  /** How long the models took for an item, if they read any. */
  readonly secondsEach?: number | undefined;
  readonly notices: readonly string[];
  readonly fault?: string | undefined;
  /** Where the fault is that the study no longer fits some people's judgements, who they are. */
  readonly misfits?: readonly string[] | undefined;
  /** The size of the log when it began. */
  readonly judged?: number;
}

/** In milliseconds. A process that is silent for so long is another that has been given the same number. */
const LONGEST_SILENCE = 600_000;
const [PATIENCE, PAUSE] = [15_000, 100];

type Place = Pick<Project, "folder" | "out">;

export function readState<T>(project: Place, name: string): T | undefined {
  const path = stateFile(project, `${name}.json`);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

export function writeState(project: Project, name: string, value: unknown): void {
  mkdirSync(stateFile(project, ""), { recursive: true });
  replaceFile(stateFile(project, `${name}.json`), [JSON.stringify(value)]);
}

const isAlive = (pid: number | undefined): boolean => pid !== undefined && isRunning(pid);

export function jobOf(project: Place, kind: JobKind): Job | undefined {
  const job = readState<Job>(project, kind);
  const silence = Date.now() - changedAt(stateFile(project, `${kind}.json`));
  // A job that is stopped says so, and lets go of the store only as its process ends.
  const isLeaving = job?.state === "stopped" && silence < PATIENCE && isAlive(job.pid) && isBeingWritten(project.out);
  if (isLeaving) return { ...job, state: "running" };
  if (job?.state !== "running") return job;
  if (isAlive(job.pid) && silence < LONGEST_SILENCE) return job;
  // It may have ended well just now.
  const last = readState<Job>(project, kind);
  return last?.state === "running" ? { ...last, state: "stopped" } : last;
}

export const runningJob = (project: Place): JobKind | undefined =>
  KINDS.find((kind) => jobOf(project, kind)?.state === "running");

/** Whether a command, and no job of the app's, is at work on the study's run. */
export const isRunElsewhere = (project: Project): boolean => !runningJob(project) && isBeingWritten(project.out);

export const isToStop = (project: Project): boolean => existsSync(stateFile(project, "stop"));

interface Start {
  readonly allowRemote?: boolean;
  readonly learn?: boolean;
}

export function startJob(project: Project, kind: JobKind, how?: Start): void {
  if (!startIfIdle(project, kind, how))
    throw new InputError("This study is at work. Wait for that to end, or stop it.");
}

/** Whether it was started. Another app on the folder may begin a job at any moment. */
export function startIfIdle(
  project: Project,
  kind: JobKind,
  { allowRemote = false, learn = false }: Start = {},
): boolean {
  if (runningJob(project)) return false;
  if (kind === "run" && isRunElsewhere(project))
    throw new InputError("A command is running this study, outside the app. Wait for it to end, or stop it there.");
  const { draft } = project;
  if (kind !== "update")
    checkInputsInside(
      project,
      draft.keys.map((key) => ({ [key]: draft.get(key) })),
    );
  remove(stateFile(project, "stop"));
  const worker = packageFile("dist/app/worker.js");
  const child = spawn(process.execPath, [worker, project.root, project.id, kind, String(allowRemote), String(learn)], {
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.on("error", ({ message }) =>
    writeState(project, kind, { state: "failed", notices: [], fault: message } satisfies Job),
  );
  child.unref();
  writeState(project, kind, {
    state: "running",
    pid: child.pid,
    notices: [],
    judged: sizeOfLog(project.out),
  } satisfies Job);
  return true;
}

/** The job ends itself, so that no other process can be hit. */
export async function stopJob(project: Place): Promise<void> {
  if (runningJob(project)) writeFileSync(stateFile(project, "stop"), "");
  for (let waited = 0; waited < PATIENCE && runningJob(project); waited += PAUSE) await setTimeout(PAUSE);
}
