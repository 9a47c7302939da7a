// All that the page can ask for. It takes its types from here.
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { checked } from "../core/checked.ts";
import { asPrivateAs } from "../core/privacy.ts";
import { listModels } from "../models/list-models.ts";
import { STORE } from "../store/store.ts";
import { acceptRenamings, renamingsOf } from "./check-labels.ts";
import { readingOf } from "./data-files.ts";
import { ExpertFile } from "./expert-file.ts";
import { runningJob, startJob, stopJob } from "./jobs.ts";
import { answerItem, turnOf, undoAnswer } from "./labelling.ts";
import { listStudies, overviewOf } from "./overview.ts";
import { createFromExample, createProject, openProject, type Project, stateFile } from "./projects.ts";
import { correct, itemInFull, querySchema, tablePage } from "./result-table.ts";
import { changeSetup, dropIdleModels, readSetup, setupSchema } from "./setup.ts";
import { finishedRun, type ShownRun } from "./shown-run.ts";
import { addWishes, leaveLabels, updateIfDue } from "./updates.ts";
import { useUploads } from "./uploads.ts";

export interface Call<Input, Output> {
  (root: string, input: unknown): Output | Promise<Output>;
  /** For its type alone. */
  readonly input?: Input;
}

function onFolder<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  act: (root: string, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Call<z.input<z.ZodObject<Shape>>, Output> {
  return (root, input) => act(root, checked(z.object(shape), input));
}

function onStudy<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  act: (project: Project, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Call<z.input<z.ZodObject<Shape & { study: z.ZodString }>>, Output> {
  return (root, input) => {
    const project = openProject(root, checked(z.object({ study: z.string() }), input).study);
    // Experts' files and corrections hold some of the run's texts.
    return asPrivateAs([join(project.out, STORE)].filter(existsSync), () =>
      act(project, checked(z.object(shape), input)),
    );
  };
}

/** For what changes the outputs. */
async function thenUpdate<T>(project: Project, outcome: T | Promise<T>): Promise<T> {
  const result = await outcome;
  updateIfDue(project, { isAsked: true });
  return result;
}

const runOf = (project: Project, isTrial = false): ShownRun =>
  finishedRun(isTrial ? stateFile(project, "trial") : project.out);

const [name, flag] = [z.string().trim().min(1), z.boolean().optional()];
const [id, answers] = [z.string(), z.record(z.string(), z.array(z.string()).readonly())];

export const calls = {
  studies: onFolder({}, (root) => ({ root, studies: listStudies(root) })),
  models: onFolder({}, () => ({
    cores: availableParallelism(),
    models: listModels().flatMap(({ name, kind, download, path }) =>
      kind ? { name, kind, download, isHere: path !== null } : [],
    ),
  })),
  create: onFolder({ title: name }, (root, { title }) => createProject(root, title)),
  example: onFolder({ name }, (root, input) => createFromExample(root, input.name)),

  overview: onStudy({}, (project) => {
    updateIfDue(project, { isAsked: false });
    return overviewOf(project);
  }),
  useFiles: onStudy({ names: z.array(name).min(1), replaces: flag }, (project, { names, replaces }) =>
    useUploads(project, names, { replaces }),
  ),
  reading: onStudy({}, readingOf),
  setup: onStudy({}, readSetup),
  change: onStudy({ changes: setupSchema.partial() }, (project, { changes }) => changeSetup(project, changes)),

  start: onStudy({ kind: z.enum(["trial", "run"]), allowRemote: flag }, async (project, { kind, allowRemote }) => {
    if (runningJob(project) === "update") await stopJob(project);
    dropIdleModels(project);
    startJob(project, kind, { allowRemote });
  }),
  stop: onStudy({}, stopJob),

  rows: onStudy({ isTrial: flag, query: querySchema }, (project, { isTrial, query }) =>
    tablePage(runOf(project, isTrial), query),
  ),
  item: onStudy({ isTrial: flag, id }, (project, input) => itemInFull(runOf(project, input.isTrial), input.id)),
  correct: onStudy({ id, answers }, (project, input) =>
    thenUpdate(project, correct(runOf(project), input.id, input.answers)),
  ),

  turn: onStudy({ expert: name }, (project, { expert }) => {
    const file = new ExpertFile(project, expert);
    return turnOf(runOf(project), file, file.answered);
  }),
  answer: onStudy({ expert: name, id, answers }, (project, input) =>
    thenUpdate(project, answerItem(runOf(project), new ExpertFile(project, input.expert), input.id, input.answers)),
  ),
  undo: onStudy({ expert: name, done: z.int() }, (project, { expert, done }) =>
    thenUpdate(project, undoAnswer(runOf(project), new ExpertFile(project, expert), done)),
  ),
  leaveLabels: onStudy({ isSetAside: z.boolean() }, async (project, input) => {
    await stopJob(project);
    await thenUpdate(project, leaveLabels(project, input));
  }),
  renamings: onStudy({}, renamingsOf),
  rename: onStudy({}, acceptRenamings),
  wish: onStudy({ learn: flag, replaceGold: flag }, (project, wishes) =>
    thenUpdate(project, addWishes(project, wishes)),
  ),
};
