// Where a study stands, and the list of studies.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { ExpertQuestion } from "../core/review.ts";
import { isServer, parseAddress, whatLeaves } from "../models/server/address.ts";
import type { MetricRow } from "../report/tables.ts";
import { expertsOf } from "./expert-file.ts";
import { isRunElsewhere, type Job, jobOf, readState } from "./jobs.ts";
import { changedAt, openProject, type Project, projectIds, STUDY, stateFile } from "./projects.ts";
import { needsNoModel } from "./setup.ts";
import { type ShownRun, shownRun } from "./shown-run.ts";
import { otherGold, type Standing, wishesOf } from "./updates.ts";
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
  /** It changes whenever the outputs do. */
  readonly version: number;
}

export interface Overview extends Listed {
  readonly folder: string;
  readonly hasSeveralDatasets: boolean;
  readonly needsNoModel: boolean;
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
  readonly downloads: readonly string[];
  readonly experts: readonly string[];
  readonly otherGold: string | undefined;
  /** Whether the page's labels stand in for other gold. */
  readonly hasReplacedGold: boolean;
  readonly learning: "impossible" | "possible" | "on";
  readonly figures: readonly MetricRow[];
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

function listedOf({ id, folder, draft, out }: Project, { state, run }: Status): Listed {
  return {
    id,
    title: draft.text("title") ?? basename(folder),
    task: draft.text("task"),
    state,
    items: run?.items,
    changed: Math.max(changedAt(join(folder, STUDY)), changedAt(join(out, "report.html"))),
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
  const { columns, reference, questions } = run.review;
  return { columns, reference, questions, version: changedAt(join(run.out, "report.html")) };
}

/** The files of a run that the page serves. Of several tables, the latest is first. */
export function downloadsOf({ out }: Project): string[] {
  const namesIn = (folder: string): string[] =>
    existsSync(join(out, folder)) ? readdirSync(join(out, folder)).sort() : [];
  const tables = namesIn("").filter((name) => /^table.*\.(xlsx|csv)$/.test(name));
  return [
    ...tables.sort((a, b) => changedAt(join(out, b)) - changedAt(join(out, a))),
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

export function overviewOf(project: Project): Overview {
  const jobs = { run: jobOf(project, "run"), trial: jobOf(project, "trial"), update: jobOf(project, "update") };
  const status = statusOf(project, jobs.run?.state);
  const { run } = status;
  const trial = jobs.trial?.state === "running" ? undefined : shownRun(stateFile(project, "trial"));
  const isOutdated = (own: ShownRun | undefined): boolean =>
    own !== undefined && changedAt(join(project.folder, STUDY)) > Date.parse(own.started);
  const { learn, replaceGold } = wishesOf(project);
  return {
    ...listedOf(project, status),
    folder: project.folder,
    hasSeveralDatasets: project.draft.keys.includes("datasets"),
    needsNoModel: needsNoModel(project),
    isOutdated: isOutdated(run) && project.out !== project.folder,
    isTrialOutdated: isOutdated(trial),
    leaving: leavingOf(project),
    jobs,
    results: resultsOf(run),
    trial: resultsOf(trial),
    downloads: downloadsOf(project),
    experts: expertsOf(project),
    otherGold: run && !replaceGold ? otherGold(project, run) : undefined,
    hasReplacedGold: replaceGold === true,
    learning: run?.canLearn ? (learn ? "on" : "possible") : "impossible",
    figures: readState<Standing>(project, "standing")?.figures ?? [],
  };
}
