// Labels, types, fields and endpoints as rows of text. A row keeps the keys that the page doesn't show, by its name.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { fold, quoted } from "../core/words.ts";
import { isRecord } from "../data/formats/records.ts";
import { readForm } from "../tasks/form/form.ts";
import { TYPES } from "../fields/field.ts";
import type { Label, LabelSet } from "../tasks/labels/label-set.ts";
import { parseLabels } from "../tasks/labels/parse-labels.ts";
import { readLabels } from "../tasks/labels/read-labels.ts";
import { checkedInside, type Project } from "./projects.ts";

export type Row = Record<string, string>;
type Keys = Record<string, unknown>;

interface EditableList {
  read(project: Project): Promise<Row[]>;
  write(project: Project, rows: readonly Row[]): Promise<void>;
}

const split = (list = ""): string[] => list.split(/[,;]/).flatMap((part) => part.trim() || []);
const recordOf = (value: unknown): Keys => (isRecord(value) ? value : {});
const textOf = (value: unknown): string => [value ?? []].flat().join(", ");

const withoutBlanks = (keys: Keys): Keys =>
  Object.fromEntries(Object.entries(keys).filter(([, value]) => textOf(value) !== ""));

function byName(rows: readonly Row[], keysOf: (row: Row, name: string) => unknown): Keys | undefined {
  const entries = rows.map((row) => [row.name?.trim() ?? "", row] as const);
  const twice = entries.find(([name], i) => entries.findIndex(([other]) => fold(other) === fold(name)) < i);
  if (twice) throw new InputError(`Two rows are named ${quoted(twice[0])}. Rename one, or remove it.`);
  return rows.length > 0 ? Object.fromEntries(entries.map(([name, row]) => [name, keysOf(row, name)])) : undefined;
}

/** What the study has under a key, which may name a file. */
function stated(project: Project, key: string): unknown {
  const value = project.draft.get(key);
  const path = typeof value === "string" && resolve(project.folder, value);
  if (path && existsSync(path)) checkedInside(project, path);
  return value;
}

const keysOfLabel = ({ tier, ...label }: Label): Keys => withoutBlanks({ ...label, tier: tier > 1 ? tier : undefined });

export async function labelSetIn(project: Project, key: "labels" | "types"): Promise<LabelSet> {
  const value = stated(project, key);
  return value === undefined ? { labels: [] } : readLabels(value, project.folder, undefined, 1);
}

function labelList(key: "labels" | "types"): EditableList {
  return {
    read: async (project) =>
      (await labelSetIn(project, key)).labels.map(({ name, description = "", examples }) => ({
        name,
        description,
        examples: textOf(examples),
      })),
    async write(project, rows) {
      const { labels, source, question } = await labelSetIn(project, key);
      const earlier = new Map(labels.map((label) => [label.name, keysOfLabel(label)]));
      const entries = rows.map(({ name = "", description, examples }) =>
        withoutBlanks({ ...earlier.get(name.trim()), name: name.trim(), description, examples: split(examples) }),
      );
      if (entries.length > 0) parseLabels(entries);
      const set = (source ?? question) ? { source, question, labels: entries } : entries;
      project.draft.set(key, entries.length > 0 ? set : undefined);
    },
  };
}

export async function fieldsIn(project: Project): Promise<Keys> {
  const form = stated(project, "form");
  return recordOf((typeof form === "string" ? await readForm(form, project.folder) : recordOf(form)).fields);
}

/** It has spaces, as a choice may be ">=70". */
const ALIAS = " = ";

const choicesOf = ({ choices }: Keys): readonly Label[] =>
  choices ? parseLabels(typeof choices === "string" ? split(choices) : choices).labels : [];

function rowOfField(name: string, keys: Keys): Row {
  const implied = keys.choices ? (keys.multi ? "choices" : "choice") : "number";
  const options = keys.unit ?? keys.yes ?? choicesOf(keys).map(({ name, aliases }) => [name, ...aliases].join(ALIAS));
  return { name, question: textOf(keys.question), type: textOf(keys.type ?? implied), options: textOf(options) };
}

/** `options` are the choices, a number's unit, or the phrases that mean yes. */
function fieldOfRow({ name = "", question, type, options = "" }: Row, earlier: Keys): Keys {
  const before = rowOfField(name, earlier);
  if (before.type === type && before.options === options) return withoutBlanks({ ...earlier, type, question });
  if (options.trim() !== "" && !TYPES.some((own) => own === type))
    throw new InputError(`Choose the kind of answer for ${quoted(name)}, in place of ${quoted(type ?? "")}.`);
  const known = new Map(choicesOf(earlier).map((choice) => [choice.name, keysOfLabel(choice)]));
  const choices = split(options).map((typed) => {
    const [own = "", ...aliases] = typed.split(ALIAS).map((part) => part.trim());
    const keys = withoutBlanks({ ...known.get(own), name: own, aliases });
    return Object.keys(keys).length > 1 ? keys : own;
  });
  if (choices.length > 0 && type?.startsWith("choice")) parseLabels(choices);
  return withoutBlanks({
    ...(before.type === type && earlier),
    question,
    type,
    choices: type?.startsWith("choice") ? choices : undefined,
    unit: type === "number" ? options.trim() : undefined,
    yes: type === "yes-no" ? split(options) : undefined,
  });
}

const fields: EditableList = {
  read: async (project) =>
    Object.entries(await fieldsIn(project)).map(([name, keys]) => rowOfField(name, recordOf(keys))),
  async write(project, rows) {
    const earlier = await fieldsIn(project);
    project.draft.set("form", { fields: byName(rows, (row, name) => fieldOfRow(row, recordOf(earlier[name]))) ?? {} });
  },
};

function endpointsIn({ draft }: Project): Map<string, Keys> {
  const written = Object.entries(recordOf(draft.get("endpoints")));
  const short = (text: string): Keys => ({ event: text.split(":")[0], time: text.slice(text.indexOf(":") + 1) });
  return new Map(written.map(([name, keys]) => [name, typeof keys === "string" ? short(keys) : recordOf(keys)]));
}

const endpoints: EditableList = {
  read: async (project) =>
    Array.from(endpointsIn(project), ([name, { event, time }]) => ({ name, event: textOf(event), time: textOf(time) })),
  async write(project, rows) {
    const earlier = endpointsIn(project);
    project.draft.set(
      "endpoints",
      byName(rows, ({ event, time }, name) => withoutBlanks({ ...earlier.get(name), event, time })),
    );
  },
};

export const editableLists = { labels: labelList("labels"), types: labelList("types"), fields, endpoints };
export type ListName = keyof typeof editableLists;
