// The choices that the page offers, and their keys in a study file. No choice can name a file.
import * as z from "zod";
import { InputError } from "../core/errors.ts";
import { isServer } from "../models/server/address.ts";
import { presets } from "../models/spec.ts";
import { changeTask } from "./change-task.ts";
import { editableLists, type ListName } from "./editable-lists.ts";
import type { Project } from "./projects.ts";
import { type Row, recordOf, split } from "./rows.ts";
import { controlFor } from "./wording.ts";

const [text, texts] = [z.string(), z.array(z.string())];
const rows = z.array(z.record(z.string(), z.string()));

export const setupSchema = z.strictObject({
  title: text,
  task: z.enum(["", "classify", "extract", "fill", "screen", "prognose", "fit"]),
  id: text,
  text: texts,
  gold: texts,
  group: text,
  sheet: text,
  headerRow: text.regex(/^\d*$/),
  hiddenRows: z.boolean(),
  encoding: text,
  separator: text,
  plainQuotes: z.boolean(),
  missing: text,
  duplicates: text,
  joinId: text,
  featureId: text,
  featureWhere: text,
  dateOrder: text,
  multi: z.boolean(),
  allowNone: z.boolean(),
  lead: text,
  by: text,
  date: text,
  around: text,
  daysBefore: text.regex(/^\d*$/),
  daysAfter: text.regex(/^\d*$/),
  accession: text,
  criteria: text,
  known: text,
  adjust: texts,
  competing: text,
  variables: texts,
  horizon: text,
  start: text,
  last: text,
  baseline: text,
  timeUnit: text,
  eventYes: text,
  eventNo: text,
  model: text,
  labels: rows,
  types: rows,
  fields: rows,
  endpoints: rows,
  merges: rows,
  references: rows,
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
  hiddenRows: "data.hidden-rows",
  encoding: "data.encoding",
  separator: "data.separator",
  plainQuotes: "data.quotes",
  missing: "data.missing",
  duplicates: "data.duplicates",
  joinId: "data.join-id",
  featureId: "feature-id",
  featureWhere: "feature-where",
  dateOrder: "data.date-order",
  multi: "multi",
  allowNone: "allow-none",
  lead: "lead",
  by: "by",
  date: "date",
  around: "around",
  daysBefore: "days-before",
  daysAfter: "days-after",
  accession: "accession",
  criteria: "criteria",
  known: "known",
  adjust: "adjust",
  competing: "competing",
  variables: "variables",
  horizon: "time.horizon",
  start: "time.start",
  last: "time.last",
  baseline: "baseline",
  timeUnit: "time.unit",
  eventYes: "events.yes",
  eventNo: "events.no",
  model: "models",
};

/** What the page calls each choice. */
export const titles = Object.fromEntries(
  Object.entries({ ...KEYS, labels: "labels", types: "types", endpoints: "endpoints" }).map(([choice, key]) => [
    choice,
    controlFor(key.replace(/^data\./, "")),
  ]),
) as Readonly<Record<keyof Setup, string>>;

/** Typed in one box, with commas between them. */
const LISTS = ["eventYes", "eventNo", "missing"];
const NUMBERS = ["headerRow", "daysBefore", "daysAfter"];

/** A column may be written with more keys, which the page leaves as they are. */
const nameIn = (entry: unknown): string =>
  String(typeof entry === "object" && entry !== null && "column" in entry ? entry.column : entry);

export async function readSetup(project: Project): Promise<Setup> {
  const plain = Object.entries(KEYS).map(([choice, key]) => {
    const { type } = setupSchema.shape[choice as keyof Setup];
    const names = project.draft.list(key).map(nameIn);
    if (LISTS.includes(choice)) return [choice, names.join(", ")];
    if (choice === "known") return [choice, names.join("\n")];
    if (choice === "plainQuotes") return [choice, names[0] === "false"];
    if (choice === "featureWhere")
      return [choice, Object.entries(recordOf(project.draft.get(key)))[0]?.join("=") ?? ""];
    return [choice, type === "array" ? names : type === "boolean" ? names[0] === "true" : (names[0] ?? "")];
  });
  const lists = Object.entries(editableLists).map(async ([name, list]) => [name, await list.read(project)]);
  return Object.fromEntries([...plain, ...(await Promise.all(lists))]);
}

function writtenAs(choice: string, value: unknown, earlier: readonly unknown[]): unknown {
  if (Array.isArray(value))
    return value.length > 0 ? value.map((name) => earlier.find((own) => nameIn(own) === name) ?? name) : undefined;
  if (!value) return undefined;
  if (choice === "plainQuotes") return false;
  if (choice === "featureWhere") {
    const [column = "", kept = ""] = String(value).split("=");
    return kept.trim() ? { [column.trim()]: split(kept) } : undefined;
  }
  if (choice === "known")
    return String(value)
      .split("\n")
      .flatMap((line) => line.trim() || []);
  // A line's end keeps the criteria from being taken for a file's name.
  if (choice === "criteria") return `${String(value).trim()}\n`;
  if (LISTS.includes(choice)) return split(String(value));
  return NUMBERS.includes(choice) ? Number(value) : value;
}

const isEncoder = (model = ""): boolean => presets.get(model)?.kind === "encoder" || model.includes("/embeddings");

/** The page shows the first model alone. Methods go only if they were for another kind of model. */
function changeModel({ draft }: Project, model: string): void {
  if (model !== "" && !presets.has(model) && !isServer(model))
    throw new InputError("Choose a model, or type a server's address, which starts with http.");
  const [earlier, ...others] = draft.list("models").map(String);
  const models = [...new Set([model, ...others])].filter(Boolean);
  // With no address typed yet, there is no telling which of the others is the first.
  if (model !== "" || others.length === 0) draft.set("models", models.length > 0 ? models : undefined);
  if (others.length === 0 && isEncoder(earlier) !== isEncoder(model))
    for (const key of ["methods", "blend"]) draft.set(key, undefined);
}

/** `small` finds terms well only sentence by sentence. */
function suitMethod({ draft }: Project): void {
  if (draft.text("task") !== "extract" || !["", "sentences"].includes(draft.list("methods").join())) return;
  draft.set("methods", draft.text("models")?.startsWith("small") ? ["sentences"] : undefined);
}

/** An empty row is left out. A field's kind is always set, so it doesn't count. */
function namedRows(edited: readonly Row[]): Row[] {
  const nameless = edited.findIndex(
    ({ name, type, kept, ...cells }) => !name?.trim() && Object.values(cells).join("").trim(),
  );
  if (nameless >= 0) throw new InputError(`Row ${nameless + 1} needs a name, in its first box.`);
  return edited.filter(({ name }) => name?.trim());
}

/** Whether the study fits or validates a Cox model, or only draws the survival of a column's groups. */
export function needsNoModel({ draft }: Project): boolean {
  const isSet = (key: string): boolean => draft.list(key).some((own) => Object.keys(own ?? {}).length > 0);
  const inputs = ["variables", "notes", "pred", "scans", "feature-sets"];
  const isValidation = isSet("risk-model") && !isSet("variables") && !isSet("notes");
  const isDescriptive = isSet("data.group") && !inputs.some(isSet);
  return draft.text("task") === "fit" || (draft.text("task") === "prognose" && (isValidation || isDescriptive));
}

/** Not before the run, so that the choice of a model outlasts a moment in which no column is ticked. */
export function dropIdleModels(project: Project): void {
  if (!needsNoModel(project) || project.draft.get("models") === undefined) return;
  project.draft.set("models", undefined);
  project.draft.save();
}

/** Writes only what has changed, so that all else stays as the user wrote it. */
export async function changeSetup(
  project: Project,
  { task, model, ...changes }: { [Choice in keyof Setup]?: Setup[Choice] | undefined },
): Promise<void> {
  const { draft } = project;
  if (task) changeTask(project, task);
  if (model !== undefined) changeModel(project, model);
  if ((task ?? model) !== undefined) suitMethod(project);
  for (const [choice, key] of Object.entries(KEYS))
    if (choice in changes) draft.set(key, writtenAs(choice, changes[choice as keyof typeof changes], draft.list(key)));
  for (const [name, list] of Object.entries(editableLists)) {
    const edited = changes[name as ListName];
    if (edited) await list.write(project, namedRows(edited));
  }
  draft.save();
}
