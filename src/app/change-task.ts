// A study file has only its task's keys. Those of a task that was left are kept aside, in case it is chosen again.
import { commonShape, taskShapes } from "../study/schema.ts";
import { readState, writeState } from "./jobs.ts";
import { SUGGESTED, type TaskName } from "./page/words.ts";
import type { Project } from "./projects.ts";

/** Any task may have these, but each has its own. */
const OF_EACH = ["models", "methods", "blend", "pools", "primary", "data.gold", "data.text"];

export function changeTask(project: Project, task: TaskName): void {
  const { draft } = project;
  const earlier = draft.text("task");
  if (earlier === task) return;
  const kept = readState<Record<string, Record<string, unknown>>>(project, "other-tasks") ?? {};
  const own = earlier
    ? [
        ...new Set([
          ...draft.keys.filter((key) => !(key in commonShape) && key !== "data" && key !== "task"),
          ...OF_EACH,
        ]),
      ]
    : [];
  const left = Object.fromEntries(own.map((key) => [key, draft.get(key)]));
  if (earlier) writeState(project, "other-tasks", { ...kept, [earlier]: left });
  // How the rows are chosen, and which columns are read, mostly suits the next task too.
  const carried = Object.entries(left).filter(
    ([key]) => key in taskShapes[task] && !OF_EACH.includes(key) && key !== "prompt",
  );
  const fresh = {
    ...Object.fromEntries(carried),
    models: [SUGGESTED[task]],
    "data.text": task === "prognose" ? undefined : draft.get("data.text"),
    "data.gold": task === "prognose" || task === "fill" ? undefined : draft.get("data.gold"),
  };
  for (const key of own) draft.set(key, undefined);
  for (const [key, value] of Object.entries({ task, ...(kept[task] ?? fresh) })) draft.set(key, value);
}
