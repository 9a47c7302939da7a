// A study file has only its task's keys. Those of a task that was left are kept aside, in case it is chosen again.
import { commonShape, taskShapes } from "../study/schema.ts";
import { readState, writeState } from "./jobs.ts";
import { isOfCohort, SUGGESTED, type TaskName } from "./page/words.ts";
import type { Project } from "./projects.ts";

/** Any task may have these, but each has its own. */
const OF_EACH = ["models", "methods", "blend", "pools", "primary", "data.gold", "data.text", "data.map"];

type Keys = Record<string, unknown>;

/** A task that is new to the study keeps the keys that suit it, such as how the rows are chosen. */
function startOf(task: TaskName, left: Keys, { draft }: Project): Keys {
  const suits = (key: string): boolean => key in taskShapes[task] && ![...OF_EACH, "prompt"].includes(key);
  return {
    ...Object.fromEntries(Object.entries(left).filter(([key]) => suits(key))),
    models: SUGGESTED[task] ? [SUGGESTED[task]] : undefined,
    "data.text": isOfCohort(task) ? undefined : draft.get("data.text"),
    "data.gold": task === "classify" || task === "extract" ? draft.get("data.gold") : undefined,
  };
}

export function changeTask(project: Project, task: TaskName): void {
  const { draft } = project;
  const earlier = draft.text("task") ?? "";
  if (earlier === task) return;
  const ownKeys = [...draft.keys.filter((key) => !(key in commonShape || key === "data")), ...OF_EACH];
  const left = Object.fromEntries(ownKeys.map((key) => [key, draft.get(key)]));
  const kept = readState<Record<string, Keys>>(project, "other-tasks") ?? {};
  writeState(project, "other-tasks", { ...kept, [earlier]: left });
  const next = { ...(kept[task] ?? startOf(task, left, project)), task };
  for (const key of ownKeys.filter((own) => !(own in next))) draft.set(key, undefined);
  for (const [key, value] of Object.entries(next)) draft.set(key, value);
}
