// The choices that the page offers, and their keys in a study file. No choice can name a file.
import { z } from "zod";
import { isServer } from "../models/server/address.ts";
import { presets } from "../models/spec.ts";
import { commonShape, taskShapes } from "../study/schema.ts";
import { editableLists, type ListName } from "./editable-lists.ts";
import type { Project } from "./projects.ts";

const [text, texts] = [z.string(), z.array(z.string())];
const rows = z.array(z.record(z.string(), z.string()));

export const setupSchema = z.strictObject({
  title: text,
  task: z.enum(["", "classify", "extract", "fill", "prognose"]),
  id: text,
  text: texts,
  gold: texts,
  group: text,
  sheet: text,
  headerRow: text.regex(/^\d*$/),
  encoding: text,
  dateOrder: text,
  multi: z.boolean(),
  allowNone: z.boolean(),
  lead: text,
  by: text,
  variables: texts,
  horizon: text,
  start: text,
  last: text,
  baseline: text,
  model: text.refine(
    (name) => name === "" || presets.has(name) || isServer(name),
    "Choose a model, or type a server's address.",
  ),
  labels: rows,
  types: rows,
  fields: rows,
  endpoints: rows,
});
export type Setup = z.output<typeof setupSchema>;

const KEYS: Readonly<Record<Exclude<keyof Setup, ListName>, string>> = {
  title: "title",
  task: "task",
  id: "data.id",
  text: "data.text",
  gold: "data.gold",
  group: "data.group",
  sheet: "data.sheet",
  headerRow: "data.header-row",
  encoding: "data.encoding",
  dateOrder: "data.date-order",
  multi: "multi",
  allowNone: "allow-none",
  lead: "lead",
  by: "by",
  variables: "variables",
  horizon: "time.horizon",
  start: "time.start",
  last: "time.last",
  baseline: "baseline",
  model: "models",
};

/** A column may be written with more keys, which the page leaves as they are. */
const nameIn = (entry: unknown): string =>
  String(typeof entry === "object" && entry !== null && "column" in entry ? entry.column : entry);

export async function readSetup(project: Project): Promise<Setup> {
  const plain = Object.entries(KEYS).map(([choice, key]) => {
    const { type } = setupSchema.shape[choice as keyof Setup];
    const names = project.draft.list(key).map(nameIn);
    return [choice, type === "array" ? names : type === "boolean" ? names[0] === "true" : (names[0] ?? "")];
  });
  const lists = Object.entries(editableLists).map(async ([name, list]) => [name, await list.read(project)]);
  return Object.fromEntries([...plain, ...(await Promise.all(lists))]);
}

function writtenAs(choice: string, value: unknown, earlier: readonly unknown[]): unknown {
  if (Array.isArray(value))
    return value.length > 0 ? value.map((name) => earlier.find((own) => nameIn(own) === name) ?? name) : undefined;
  if (!value) return undefined;
  return choice === "model" ? [value] : choice === "headerRow" ? Number(value) : value;
}

/** Writes only what has changed, so that all else stays as the user wrote it. */
export async function changeSetup(
  project: Project,
  changes: { [Choice in keyof Setup]?: Setup[Choice] | undefined },
): Promise<void> {
  const { draft } = project;
  for (const [choice, key] of Object.entries(KEYS))
    if (choice in changes) draft.set(key, writtenAs(choice, changes[choice as keyof Setup], draft.list(key)));
  for (const [name, list] of Object.entries(editableLists)) {
    const edited = changes[name as ListName]?.filter((row) => row.name?.trim());
    if (edited) await list.write(project, edited);
  }
  if (changes.task) {
    const known = { ...commonShape, ...taskShapes[changes.task] };
    for (const key of draft.keys.filter((own) => !(own in known))) draft.set(key, undefined);
  }
  if ((changes.task ?? changes.model) !== undefined) {
    const findsByLists = draft.text("task") === "extract" && draft.text("models")?.startsWith("small");
    draft.set("methods", findsByLists ? ["sentences"] : undefined);
    draft.set("blend", undefined);
  }
  draft.save();
}
