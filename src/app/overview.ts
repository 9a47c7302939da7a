// Where a study stands, and the list of studies.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { ExpertQuestion } from "../core/review.ts";
import { questionOf } from "../fields/types.ts";
import { isServer, parseAddress, whatLeaves } from "../models/server/address.ts";
import { lastTables } from "../results/own-files.ts";
import { USUAL_TARGET } from "../review/audit.ts";
import { canLearn } from "../run/learn.ts";
import { digestOfStated } from "../study/run-record.ts";
import { withStudyFile } from "../study/study-file.ts";
import { dictionaryNotices } from "../tasks/form/form.ts";
import { isRunElsewhere, type Job, jobOf } from "./jobs.ts";
import { changedAt, openProject, type Project, projectIds, STUDY, stateFile } from "./projects.ts";
import { recordOf } from "./rows.ts";
import { needsNoModel } from "./setup.ts";
import { isStale, peopleOf, type ShownRun, shownRun } from "./shown-run.ts";
import { type Figure, figuresOf } from "./updates.ts";
import { wordedFault } from "./wording.ts";

export interface Listed {
  readonly id: string;
  readonly title: string;
  readonly task?: string | undefined;
  readonly state: "draft" | "running" | "stopped" | "failed" | "finished" | "unreadable";
  readonly items?: number | undefined;
  readonly changed: number;
  readonly fault?: string | undefined;
}

export interface Results {
  readonly columns: readonly string[];
  readonly reference: string;
  readonly questions: readonly ExpertQuestion[];
  /** Whether its values are checked one by one. */
  readonly isCheckable: boolean;
  /** It changes whenever the outputs do. */
  readonly version: string;
}

export interface Overview extends Listed {
  readonly folder: string;
  readonly hasSeveralDatasets: boolean;
  readonly needsNoModel: boolean;
  /** That of the run that there is. */
  readonly runTask: string | undefined;
  /** What the form lacks of the REDCap dictionary that it came from. */
  readonly formNotices: readonly string[];
  /** Whether the study file has changed since the run. */
  readonly isOutdated: boolean;
  readonly isTrialOutdated: boolean;
  /** What would leave this machine. */
  readonly leaving: string | undefined;
  readonly jobs: {
    readonly run?: Job | undefined;
    readonly trial?: Job | undefined;
    readonly update?: Job | undefined;
  };
  readonly results: Results | undefined;
  readonly trial: Results | undefined;
  /** What experts are asked of the run's items. */
  readonly questions: readonly ExpertQuestion[];
  /** When the outputs were last written, even if a run has begun since, and whether people have said more since then. */
  readonly written: string | undefined;
  readonly isStale: boolean;
  readonly downloads: readonly string[];
  /** Those who have labelled on the page, and all who have a say. */
  readonly experts: readonly string[];
  readonly people: readonly string[];
  readonly auditTarget: number;
  readonly learning: "impossible" | "possible" | "on";
  /** With several experts there are none, since a change in them would tell one what another said. */
  readonly figures: readonly Figure[] | undefined;
}

interface Status {
  readonly state: Listed["state"];
  readonly run: ShownRun | undefined;
}

/** Who is at work has to be read before the run, or one that ends between the two would seem to have stopped. */
function statusOf(project: Project, job: Job["state"] | undefined): Status {
  const isElsewhere = isRunElsewhere(project);
  const run = shownRun(project.out);
  if (job === "running") return { state: "running", run };
  if (run?.isFinished) return { state: "finished", run };
  if (isElsewhere) return { state: "running", run };
  if (job === "failed") return { state: "failed", run };
  return { state: run || job ? "stopped" : "draft", run };
}

function listedOf({ id, folder, draft }: Project, { state, run }: Status): Listed {
  return {
    id,
    title: draft.text("title") ?? basename(folder),
    task: draft.text("task"),
    state,
    items: run?.record.datasets[0]?.items,
    changed: Math.max(changedAt(join(folder, STUDY)), Date.parse(run?.record.written?.at ?? "") || 0),
  };
}

/** The latest first. A run's folder has a study file too, and is listed only where no other study leads to it. */
export function listStudies(root: string): Listed[] {
  const outs = new Set<string>();
  const studies = projectIds(root).map((id): Listed => {
    try {
      const project = openProject(root, id);
      if (project.out !== project.folder) outs.add(project.out);
      return listedOf(project, statusOf(project, jobOf(project, "run")?.state));
    } catch (error) {
      return { id, title: id, state: "unreadable", changed: 0, fault: wordedFault(error, { folder: root }) };
    }
  });
  return studies.filter(({ id }) => !outs.has(join(root, id))).sort((a, b) => b.changed - a.changed);
}

function resultsOf(run: ShownRun | undefined): Results | undefined {
  if (!run?.isFinished) return undefined;
  const { columns, reference, proposals } = run.review;
  return {
    columns,
    reference,
    isCheckable: proposals !== undefined,
    questions: run.asking.fields.map(questionOf),
    version: run.record.written?.at ?? "",
  };
}

/** The files of a run that the page serves. */
export function downloadsOf({ out }: Project): string[] {
  const namesIn = (folder: string): string[] =>
    existsSync(join(out, folder)) ? readdirSync(join(out, folder)).sort() : [];
  return [
    ...lastTables(out).flatMap(({ name }) => (namesIn("").includes(name) ? name : [])),
    ...namesIn("").filter((name) => /^(report\.html|(metrics|predictions|excluded)\.csv)$/.test(name)),
    ...namesIn("figures").flatMap((name) => (/^[^.].*\.(png|svg)$/.test(name) ? `figures/${name}` : [])),
  ];
}

function leavingOf({ draft }: Project): string | undefined {
  const pools = Object.values(draft.get("pools") ?? {}).flat();
  const servers = [...draft.list("models"), ...draft.list("blend"), ...pools].map(String).filter(isServer);
  try {
    return servers.flatMap((name) => whatLeaves(parseAddress(name)) ?? []).join(" ") || undefined;
  } catch {
    // An address that is half typed. A run says what it lacks.
    return undefined;
  }
}

/** Whether the study file says something else than it did for this run. A run that came from no file goes by the time. */
async function isOutdated({ folder }: Project, run: ShownRun | undefined): Promise<boolean> {
  const [path, { stated, started = "" } = {}] = [join(folder, STUDY), run?.record];
  if (stated === undefined) return changedAt(path) > Date.parse(started);
  return stated !== (await withStudyFile(path, async (study) => digestOfStated(study)).catch(() => undefined));
}

export async function overviewOf(project: Project): Promise<Overview> {
  const jobs = { run: jobOf(project, "run"), trial: jobOf(project, "trial"), update: jobOf(project, "update") };
  const status = statusOf(project, jobs.run?.state);
  const { run } = status;
  const trial = jobs.trial?.state === "running" ? undefined : shownRun(stateFile(project, "trial"));
  const people = run && peopleOf(run);
  const experts = people?.lastWords.flatMap(({ judgement: { by, via } }) => (via === "queue" ? by : []));
  const isAlone = run?.isFinished && people && people.experts.length < 2 && people.asking.fields.length > 0;
  return {
    ...listedOf(project, status),
    folder: project.folder,
    hasSeveralDatasets: project.draft.keys.includes("datasets"),
    needsNoModel: needsNoModel(project),
    runTask: run?.options.task,
    formNotices: dictionaryNotices(recordOf(project.draft.get("form"))),
    isOutdated: project.out !== project.folder && (await isOutdated(project, run)),
    isTrialOutdated: await isOutdated(project, trial),
    leaving: leavingOf(project),
    jobs,
    results: resultsOf(run),
    trial: resultsOf(trial),
    questions: run?.asking.fields.map(questionOf) ?? [],
    written: run?.record.written?.at,
    isStale: isStale(run),
    downloads: downloadsOf(project),
    experts: [...new Set(experts)].sort(),
    people: people?.names ?? [],
    auditTarget: people?.log.audits.at(-1)?.target ?? USUAL_TARGET,
    learning: run && canLearn(run.record) ? (run.record.learns ? "on" : "possible") : "impossible",
    figures: isAlone ? figuresOf(run) : undefined,
  };
}
