// All that the page can ask for. It takes its types from here.
import { availableParallelism, userInfo } from "node:os";
import * as z from "zod";
import { checked } from "../core/checked.ts";
import { listModels } from "../models/list-models.ts";
import { withdrawals } from "../review/fit.ts";
import {
  type Checker,
  type CheckTurn,
  checkTurn,
  giveVerdict,
  pickedAnswer,
  setAudit,
  takeVerdictBack,
} from "./checking.ts";
import { readingOf } from "./data-files.ts";
import { deleteProject, lossOf } from "./delete-project.ts";
import { takeOffer } from "./form-edits.ts";
import { type Job, runningJob, startJob, stopJob, writeState } from "./jobs.ts";
import { answerItem, disputeAt, rule, turnOf, undoAnswer } from "./labelling.ts";
import { createAnalysis, createValidation } from "./next-studies.ts";
import { listStudies, overviewOf } from "./overview.ts";
import { createFromExample, createProject, openProject, type Project, stateFile } from "./projects.ts";
import { renamingsOf, settleRenamings } from "./renamings.ts";
import { itemInFull, querySchema, tablePage } from "./result-table.ts";
import { decide, screeningTurn } from "./screening.ts";
import { changeSetup, dropIdleModels, readSetup, setupSchema, titles } from "./setup.ts";
import { addJudgements, begunRun, finishedRun, type ShownRun } from "./shown-run.ts";
import { updateIfDue } from "./updates.ts";
import { detach, useUploads } from "./uploads.ts";

export interface Call<Input, Output> {
  (root: string, input: unknown): Output | Promise<Output>;
  /** For its type alone. */
  readonly input?: Input;
}

function onFolder<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  act: (root: string, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Call<z.input<z.ZodObject<Shape>>, Output> {
  const schema = z.object(shape);
  return (root, input) => act(root, checked(schema, input));
}

function onStudy<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  act: (project: Project, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Call<z.input<z.ZodObject<Shape & { study: z.ZodString }>>, Output> {
  const [named, schema] = [z.object({ study: z.string() }), z.object(shape)];
  return (root, input) => act(openProject(root, checked(named, input).study), checked(schema, input));
}

/** For what changes the outputs. */
function thenUpdate<T>(project: Project, result: T): T {
  updateIfDue(project);
  return result;
}

const runOf = (project: Project, isTrial = false): ShownRun =>
  finishedRun(isTrial ? stateFile(project, "trial") : project.out);

const [name, flag] = [z.string().trim().min(1), z.boolean().optional()];
const [id, digest, answers] = [z.string(), z.string().optional(), z.record(z.string(), z.array(z.string()).readonly())];
const person = name.max(100).transform((typed) => typed.normalize("NFC"));
const ruling = { id, digest, answers, by: person.default(() => userInfo().username), seen: z.string().optional() };

const checker = { by: person, via: z.enum(["checking", "audit"]), passed: z.array(z.tuple([id, name])).default([]) };
const evidence = z.object({ start: z.int().min(0), end: z.int().min(0) });

function thenTurn(project: Project, who: Checker, act: (run: ShownRun) => void): CheckTurn {
  const run = runOf(project);
  act(run);
  return thenUpdate(project, checkTurn(run, who));
}

export const calls = {
  studies: onFolder({}, (root) => ({ root, studies: listStudies(root) })),
  models: onFolder({}, () => ({
    cores: availableParallelism(),
    models: listModels().flatMap(({ name, kind, download, path }) =>
      kind ? { name, kind, download, isHere: path !== null } : [],
    ),
  })),
  titles: onFolder({}, () => titles),
  create: onFolder({ title: name }, (root, { title }) => createProject(root, title)),
  example: onFolder({ name }, (root, input) => createFromExample(root, input.name)),
  loss: onFolder({ study: z.string() }, (root, { study }) => lossOf(root, study)),
  delete: onFolder({ study: z.string(), judgements: z.int() }, (root, { study, judgements }) =>
    deleteProject(root, study, judgements),
  ),

  overview: onStudy({}, (project) => {
    updateIfDue(project);
    return overviewOf(project);
  }),
  useFiles: onStudy(
    { names: z.array(name).min(1), role: z.enum(["added", "replacing", "joined", "features"]).default("added") },
    (project, { names, role }) => useUploads(project, names, role),
  ),
  reading: onStudy({}, readingOf),
  setup: onStudy({}, readSetup),
  change: onStudy({ changes: setupSchema.partial() }, (project, { changes }) => changeSetup(project, changes)),

  renamings: onStudy({}, renamingsOf),
  start: onStudy(
    { kind: z.enum(["trial", "run"]), allowRemote: flag, renamings: z.record(z.string(), z.string()).default({}) },
    async (project, { kind, allowRemote, renamings }) => {
      await settleRenamings(project, renamings);
      if (runningJob(project) === "update") await stopJob(project);
      dropIdleModels(project);
      startJob(project, kind, { allowRemote });
    },
  ),
  stop: onStudy({}, stopJob),

  rows: onStudy({ isTrial: flag, query: querySchema }, (project, { isTrial, query }) =>
    tablePage(runOf(project, isTrial), query),
  ),
  item: onStudy({ isTrial: flag, id }, (project, input) => itemInFull(runOf(project, input.isTrial), input.id)),
  correct: onStudy(ruling, (project, input) =>
    thenUpdate(project, rule(begunRun(project.out), input, { sawModel: true, via: "table" })),
  ),

  turn: onStudy({ expert: person }, (project, { expert }) => turnOf(begunRun(project.out), expert)),
  answer: onStudy({ expert: person, id, digest, answers }, (project, input) =>
    thenUpdate(project, answerItem(begunRun(project.out), input.expert, input, input.answers)),
  ),
  undo: onStudy({ expert: person, id }, (project, input) =>
    thenUpdate(project, undoAnswer(begunRun(project.out), input.expert, input.id)),
  ),
  conflicts: onStudy({ place: z.int().min(0).default(0) }, (project, { place }) =>
    disputeAt(begunRun(project.out), place),
  ),
  settle: onStudy({ ...ruling, sawModel: z.boolean().default(false) }, (project, { sawModel, ...input }) =>
    thenUpdate(project, rule(begunRun(project.out), input, { sawModel, via: "settling" })),
  ),
  checkTurn: onStudy(checker, (project, input) => checkTurn(runOf(project), input)),
  verdict: onStudy(
    {
      ...checker,
      id,
      digest,
      field: name,
      words: z.array(z.string()).readonly(),
      seen: ruling.seen,
      evidence: evidence.optional(),
    },
    (project, input) => thenTurn(project, input, (run) => giveVerdict(run, input, input)),
  ),
  undoVerdict: onStudy({ ...checker, id, field: name }, (project, input) =>
    thenTurn(project, input, (run) => takeVerdictBack(run, input, input)),
  ),
  audit: onStudy({ by: person, target: z.number().min(0.001).max(0.5), isAnew: z.boolean() }, (project, input) =>
    thenTurn(project, { ...input, via: "audit", passed: [] }, (run) => setAudit(run, input)),
  ),
  pick: onStudy({ id, digest, field: name, evidence }, (project, input) => pickedAnswer(runOf(project), input)),
  takeOffer: onStudy({ field: name, words: z.string() }, (project, { field, words }) => {
    const { offers } = checkTurn(runOf(project), { by: "", via: "checking", passed: [] });
    return takeOffer(
      project,
      offers.find((own) => own.field === field && own.words === words),
    );
  }),
  screeningTurn: onStudy({ reviewer: person }, (project, { reviewer }) =>
    screeningTurn(begunRun(project.out), reviewer),
  ),
  decide: onStudy(
    {
      reviewer: person,
      id,
      digest,
      decision: z.enum(["include", "exclude", "maybe"]).optional(),
      reason: z.string().max(200).optional(),
    },
    (project, { reviewer, decision, reason, ...shown }) => {
      const run = begunRun(project.out);
      decide(run, reviewer, shown, decision, reason);
      return thenUpdate(project, screeningTurn(run, reviewer, decision ? undefined : shown.id));
    },
  ),
  analyse: onStudy({}, createAnalysis),
  validate: onStudy({}, createValidation),
  detach: onStudy({ file: z.string().optional() }, (project, { file }) => detach(project, file)),
  withdraw: onStudy({ people: z.array(person).readonly() }, (project, { people }) => {
    addJudgements(begunRun(project.out), ({ log }) => withdrawals(log, people));
    if (!runningJob(project)) writeState(project, "run", { state: "done", notices: [] } satisfies Job);
    updateIfDue(project);
  }),
  learn: onStudy({}, async (project) => {
    if (runningJob(project) === "update") await stopJob(project);
    startJob(project, "update", { learn: true });
  }),
};
