// Keeps a finished run's outputs up with the experts' answers and the corrections. The page's figures are the report's own.
import { existsSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { digestOf } from "../core/hash.ts";
import { listed } from "../core/words.ts";
import { pathsOf } from "../data/options.ts";
import type { MetricRow } from "../report/tables.ts";
import { CORRECTIONS } from "../results/corrections.ts";
import { openStore } from "../results/stored-run.ts";
import type { RunResult } from "../results/write-outputs.ts";
import { forgetJoinedGold, goldFilesOf, type NewGold } from "../run/joined-gold.ts";
import { ExpertFile, expertsFolder, expertsOf } from "./expert-file.ts";
import { isRunElsewhere, type Job, jobOf, readState, runningJob, startJob, writeState } from "./jobs.ts";
import { changedAt, type Project } from "./projects.ts";
import { hasGold, type ShownRun, shownRun } from "./shown-run.ts";

/** What the user has asked for. */
export interface Wishes {
  readonly learn?: boolean | undefined;
  /** To score against the page's experts, though the run has other gold. */
  readonly replaceGold?: boolean | undefined;
  /** The gold files that the page's experts have replaced, for the way back. */
  readonly formerGold?: NewGold | undefined;
}

interface Update {
  /** Of all that the outputs depend on. */
  readonly digest: string;
  readonly gold?: NewGold | undefined;
  readonly learn: boolean;
  /** Whether that gold is the page's experts'. */
  readonly joinsExperts?: boolean;
}

/** The leading model's figures, as of the last update. */
export interface Standing {
  readonly digest: string;
  readonly figures: readonly MetricRow[];
}

export const wishesOf = (project: Project): Wishes => readState<Wishes>(project, "wishes") ?? {};

/** Where the run's gold is from, if that is not the page's experts. */
export function otherGold(project: Project, { options: { data }, out }: ShownRun): string | undefined {
  const files = pathsOf(data["gold-file"]);
  // The study's folder may have been renamed since.
  const isOurs = (file: string): boolean =>
    basename(dirname(file)) === basename(expertsFolder(project)) &&
    existsSync(join(expertsFolder(project), basename(file)));
  if (files.length > 0) return files.every(isOurs) ? undefined : "a file of its own";
  const columns = data.gold ?? Object.values(data.experts ?? {}).flat();
  return columns.length > 0 ? `its column ${listed(columns)}` : hasGold(out) ? "its own columns" : undefined;
}

export function addWishes(project: Project, wishes: Pick<Wishes, "learn" | "replaceGold">): void {
  const run = shownRun(project.out);
  const isReplacing = wishes.replaceGold && run && otherGold(project, run);
  const former = isReplacing && { formerGold: goldFilesOf(run.options.data) };
  writeState(project, "wishes", { ...wishesOf(project), ...wishes, ...former } satisfies Wishes);
}

/** From its next run on, the study is no longer scored against the page's experts. Their files are moved, or else stay. */
export async function leaveLabels(project: Project, { isSetAside }: { isSetAside: boolean }): Promise<void> {
  const { formerGold } = wishesOf(project);
  // The next update joins those files again, so that needs no run.
  if (formerGold && !isSetAside) return writeState(project, "wishes", { formerGold } satisfies Wishes);
  if (shownRun(project.out)) await openStore(project.out, "write").using(forgetJoinedGold);
  writeState(project, "wishes", {} satisfies Wishes);
  writeState(project, "standing", { digest: "", figures: [] } satisfies Standing);
  for (const kind of ["run", "update"]) writeState(project, kind, { state: "done", notices: [] } satisfies Job);
  if (!isSetAside || !existsSync(expertsFolder(project))) return;
  let number = 1;
  while (existsSync(`${expertsFolder(project)}-earlier-${number}`)) number++;
  renameSync(expertsFolder(project), `${expertsFolder(project)}-earlier-${number}`);
}

export function pendingUpdate(project: Project): Update | undefined {
  const run = shownRun(project.out);
  if (!run?.isFinished) return undefined;
  const { learn: wantsLearning = false, replaceGold, formerGold } = wishesOf(project);
  const learn = wantsLearning && run.canLearn;
  const goesBack = !replaceGold && formerGold !== undefined && !otherGold(project, run);
  const experts =
    run.review.questions.length > 0 && (replaceGold || !otherGold(project, run)) ? expertsOf(project) : [];
  // A form has one expert. Otherwise an item is scored against the first who answered it.
  const paths = experts
    .map((name) => new ExpertFile(project, name))
    .sort((a, b) => b.labelled - a.labelled)
    .slice(0, run.options.task === "fill" ? 1 : undefined)
    .map(({ path }) => path);
  const changes = [...paths, join(project.out, CORRECTIONS)].map(changedAt);
  const digest = digestOf([run.started, learn, replaceGold, changes]);
  if ((!learn && changes.every((time) => time === 0)) || readState<Standing>(project, "standing")?.digest === digest)
    return undefined;
  if (goesBack) return { digest, learn, gold: formerGold };
  if (paths.length === 0) return { digest, learn };
  const columns = run.options.task === "fill" ? undefined : run.review.questions.map(({ name }) => name);
  return { digest, learn, gold: { "gold-file": paths, "gold-id": "id", gold: columns }, joinsExperts: true };
}

/** One that failed is recorded too, so that it isn't tried again until something changes. */
export function recordUpdate(project: Project, { digest }: Update, result: RunResult | undefined): void {
  const lead = shownRun(project.out)?.review.arm;
  const figures = (result?.metrics ?? []).filter(
    ({ arm, group, versus, metric }) =>
      arm === lead && !group && !versus && /^(accuracy|(raw_|expert_)?prevalence)$/.test(metric),
  );
  writeState(project, "standing", { digest, figures } satisfies Standing);
}

/** An update that died is not started again unasked, lest it die in a loop. */
export function updateIfDue(project: Project, { isAsked }: { isAsked: boolean }): void {
  const hasDied =
    jobOf(project, "update")?.state === "stopped" &&
    readState<{ state: string }>(project, "update")?.state === "running";
  const isFree = !runningJob(project) && !isRunElsewhere(project);
  if (isFree && (isAsked || !hasDied) && pendingUpdate(project)) startJob(project, "update");
}
