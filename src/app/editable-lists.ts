// Labels, types, fields and endpoints as rows of text.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import { fold, quoted } from "../core/words.ts";
import { readForm } from "../tasks/form/form.ts";
import type { LabelSet } from "../tasks/labels/label-set.ts";
import { parseLabels } from "../tasks/labels/parse-labels.ts";
import { readLabels } from "../tasks/labels/read-labels.ts";
import { fieldOfRow, rowOfField, withRenamings } from "./field-rows.ts";
import { readState, writeState } from "./jobs.ts";
import { checkedInside, type Project } from "./projects.ts";
import { type Keys, keeping, keptIn, keysOfLabel, type Row, recordOf, split, textOf, withoutBlanks } from "./rows.ts";

interface EditableList {
  read(project: Project): Promise<Row[]>;
  write(project: Project, rows: readonly Row[]): Promise<void>;
}

function byName(rows: readonly Row[], keysOf: (row: Row) => unknown): Keys | undefined {
  const entries = rows.map((row) => [row.name?.trim() ?? "", row] as const);
  const twice = entries.find(([name], i) => entries.findIndex(([other]) => fold(other) === fold(name)) < i);
  if (twice) throw new InputError(`Two rows are named ${quoted(twice[0])}. Rename one, or remove it.`);
  return rows.length > 0 ? Object.fromEntries(entries.map(([name, row]) => [name, keysOf(row)])) : undefined;
}

/** What the study has under a key, which may name a file. */
function stated(project: Project, key: string): unknown {
  const value = project.draft.get(key);
  const path = typeof value === "string" && resolve(project.folder, value);
  if (path && existsSync(path)) checkedInside(project, path);
  return value;
}

export async function labelSetIn(project: Project, key: "labels" | "types"): Promise<LabelSet> {
  const value = stated(project, key);
  return value === undefined ? { labels: [] } : readLabels(value, project.folder, undefined, 1);
}

/** The labels whose rows have been given other names since the last run began. Two may even have been swapped. */
export const editedNames = (project: Project): Map<string, string> =>
  new Map(readState<[was: string, name: string][]>(project, "edited-names"));

function labelList(key: "labels" | "types"): EditableList {
  return {
    async read(project) {
      const earlier = new Map(Array.from(editedNames(project), ([was, name]) => [name, was]));
      return (await labelSetIn(project, key)).labels.map((label) => {
        const { name, description = "", examples } = label;
        return keeping({ name, description, examples: textOf(examples) }, keysOfLabel(label), earlier.get(name));
      });
    },
    async write(project, rows) {
      const { labels, source, question } = await labelSetIn(project, key);
      const earlier = new Map(labels.map((label) => [label.name, keysOfLabel(label)]));
      const entries = rows.map((row) => {
        const { name = "", description, examples } = row;
        return withoutBlanks({
          ...keptIn(row, earlier).keys,
          name: name.trim(),
          description,
          examples: split(examples),
        });
      });
      if (entries.length > 0) parseLabels(entries);
      const set = (source ?? question) ? { source, question, labels: entries } : entries;
      project.draft.set(key, entries.length > 0 ? set : undefined);
      const names = rows.map((row) => [keptIn(row, earlier).name, row.name?.trim() ?? ""] as const);
      if (key === "labels")
        writeState(
          project,
          "edited-names",
          names.filter(([was, name]) => fold(was) !== fold(name)),
        );
    },
  };
}

export async function formIn(project: Project): Promise<Keys> {
  const form = stated(project, "form");
  return typeof form === "string" ? readForm(form, project.folder) : recordOf(form);
}

export const fieldsIn = async (project: Project): Promise<Keys> => recordOf((await formIn(project)).fields);

const fields: EditableList = {
  read: async (project) =>
    Object.entries(await fieldsIn(project)).map(([name, keys]) =>
      keeping(rowOfField(name, recordOf(keys)), recordOf(keys)),
    ),
  async write(project, rows) {
    const earlier = new Map(Object.entries(await fieldsIn(project)));
    const renamed = new Map(rows.map((row) => [keptIn(row, earlier).name, row.name?.trim() ?? ""]));
    const written = byName(rows, (row) => withRenamings(fieldOfRow(row, keptIn(row, earlier).keys), renamed));
    project.draft.set("form", { ...(await formIn(project)), fields: written ?? {} });
  },
};

function endpointsIn({ draft }: Project): Map<string, Keys> {
  const written = Object.entries(recordOf(draft.get("endpoints")));
  const short = (text: string): Keys => ({ event: text.split(":")[0], time: text.slice(text.indexOf(":") + 1) });
  return new Map(written.map(([name, keys]) => [name, typeof keys === "string" ? short(keys) : recordOf(keys)]));
}

const endpoints: EditableList = {
  read: async (project) =>
    Array.from(endpointsIn(project), ([name, keys]) =>
      keeping({ name, event: textOf(keys.event), time: textOf(keys.time) }, keys),
    ),
  async write(project, rows) {
    const earlier = endpointsIn(project);
    project.draft.set(
      "endpoints",
      byName(rows, (row) => withoutBlanks({ ...keptIn(row, earlier).keys, event: row.event, time: row.time })),
    );
  },
};

/** Values of the column that groups are compared by, under the name that they get together. */
const merges: EditableList = {
  read: async ({ draft }) =>
    Array.from(
      grouped(Object.entries(recordOf(draft.get("data.map"))), ([, name]) => String(name)),
      ([name, pairs]) => ({
        name,
        values: pairs.map(([values]) => values).join(", "),
      }),
    ),
  async write({ draft }, rows) {
    const pairs = rows.flatMap(({ name = "", values }) => split(values).map((value) => [value, name.trim()]));
    draft.set("data.map", pairs.length > 0 ? Object.fromEntries(pairs) : undefined);
  },
};

const references: EditableList = {
  read: async ({ draft }) =>
    Object.entries(recordOf(draft.get("references"))).map(([name, level]) => ({ name, level: String(level) })),
  async write({ draft }, rows) {
    draft.set(
      "references",
      byName(
        rows.filter(({ level }) => level?.trim()),
        ({ level }) => level?.trim(),
      ),
    );
  },
};

export const editableLists = {
  labels: labelList("labels"),
  types: labelList("types"),
  fields,
  endpoints,
  merges,
  references,
};
export type ListName = keyof typeof editableLists;
