// A study that goes on from another's results. It reads those anew each time that it is run.
import { basename, join, relative, sep } from "node:path";
import { InputError } from "../core/errors.ts";
import { lastTables } from "../results/own-files.ts";
import { createProject, openProject, type Project } from "./projects.ts";

/** `keysOf` is given the path of the result whose name fits. */
function createNext(
  { root, draft, folder, out }: Project,
  purpose: string,
  result: RegExp,
  keysOf: (file: string) => object,
): string {
  const found = lastTables(out).find(({ name }) => result.test(name));
  if (found === undefined) throw new InputError("This study has no results yet. Run it first.");
  const next = openProject(root, createProject(root, `${draft.text("title") ?? basename(folder)}, ${purpose}`));
  const keys = keysOf(relative(next.folder, join(out, found.name)).replaceAll(sep, "/"));
  for (const [key, value] of Object.entries({ task: "prognose", ...keys })) next.draft.set(key, value);
  next.draft.save();
  return next.id;
}

export const createAnalysis = (project: Project): string =>
  createNext(project, "survival", /^dataset(-\d+)?\.csv$/, (file) => ({ data: { file, id: "id" } }));

/** The other cohort likely has its outcome in the same columns. */
export const createValidation = (project: Project): string =>
  createNext(project, "validation", /^model(-\d+)?\.json$/, (file) => ({
    "risk-model": file,
    ...Object.fromEntries(["endpoints", "time", "events", "competing"].map((key) => [key, project.draft.get(key)])),
  }));
