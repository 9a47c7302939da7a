// The process of one job. Its arguments: the app's folder, the project, the kind of job, whether texts may leave,
// and whether the model is to learn.

import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { remove } from "../core/held-files.ts";
import type { Listener } from "../core/listener.ts";
import { counted } from "../core/words.ts";
import { report, run } from "../index.ts";
import { MisfitError } from "../review/fit.ts";
import { sizeOfLog } from "../review/log.ts";
import { isBeingWritten } from "../store/store.ts";
import { isToStop, type Job, type JobKind, writeState } from "./jobs.ts";
import { openProject, STUDY, stateFile } from "./projects.ts";
import { isStale, shownRun } from "./shown-run.ts";
import { worded, wordedFault } from "./wording.ts";

const TRIAL_ROWS = 5;
const MOST_NOTICES = 30;
/** In milliseconds. */
const BEAT = 300;

const [root = "", id = "", kind = "", allowRemote, learn] = process.argv.slice(2);
// A person is at work meanwhile, and must not wait for the report.
if (kind === "update") setPriority(constants.priority.PRIORITY_LOW);
const project = openProject(root, id);
let job: Job = { state: "running", pid: process.pid, notices: [], judged: sizeOfLog(project.out) };
let saidAt = 0;

function end(changes: Partial<Job>): never {
  writeState(project, kind, { ...job, ...changes });
  process.exit();
}

/** Every finished answer is committed, so the process can end at any time. */
function beat(): void {
  if (Date.now() - saidAt < BEAT) return;
  if (isToStop(project)) end({ state: "stopped" });
  writeState(project, kind, job);
  saidAt = Date.now();
}

let begun = { name: "", done: 0, at: 0 };
const listener: Listener = {
  notice(message) {
    job = { ...job, notices: [...new Set([...job.notices, worded(message, project)])].slice(-MOST_NOTICES) };
  },
  progress(step) {
    // The first item also waits for the model to load, so the clock starts after it.
    if (begun.name !== step.name) begun = { name: step.name, done: step.done, at: 0 };
    else if (begun.at === 0) begun = { ...begun, done: step.done, at: Date.now() };
    const each = step.done > begun.done ? (Date.now() - begun.at) / 1000 / (step.done - begun.done) : undefined;
    const isModel = step.unit === "items" && step.name.includes("/");
    job = {
      ...job,
      step: { ...step, secondsLeft: each && each * (step.total - step.done) },
      secondsEach: (isModel ? each : undefined) ?? job.secondsEach,
    };
    beat();
  },
};

async function answer(override: { limit?: number; out?: string } = {}): Promise<void> {
  const { failed } = await run(join(project.folder, STUDY), {
    listener,
    allowRemote: allowRemote === "true",
    override,
  });
  if (failed > 0)
    end({
      state: "failed",
      fault: `${counted(failed, "answer")} failed. The table says why. Running again tries only those.`,
    });
}

const jobs: Record<JobKind, () => Promise<void>> = {
  async trial() {
    remove(stateFile(project, "trial"));
    await answer({ limit: TRIAL_ROWS, out: stateFile(project, "trial") });
  },
  run: answer,
  async update() {
    if (learn === "true") await report(project.out, { listener, learn: true });
    while (isStale(shownRun(project.out)) && !isBeingWritten(project.out)) await report(project.out, { listener });
  },
};

setInterval(beat, BEAT + 10);
await jobs[kind as JobKind]().catch((error: unknown) =>
  end({
    state: "failed",
    fault: wordedFault(error, project),
    misfits: error instanceof MisfitError ? error.people : undefined,
  }),
);
end({ state: "done" });
