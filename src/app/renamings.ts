// A name that people have judged under may be edited into another. Only the user knows whether it means the same.
import { InputError } from "../core/errors.ts";
import { fold, listed, quoted } from "../core/words.ts";
import { renamer } from "../data/corpus/documents.ts";
import type { Field } from "../fields/field.ts";
import { labelField } from "../fields/labels.ts";
import { wordingOf } from "../review/judgement.ts";
import { nameFollower, reword } from "../review/rewording.ts";
import { fieldsOf } from "../tasks/form/form.ts";
import { tierOf } from "../tasks/labels/label-set.ts";
import { editedNames, fieldsIn, labelSetIn } from "./editable-lists.ts";
import { writeState } from "./jobs.ts";
import type { Project } from "./projects.ts";
import { peopleOf, shownRun } from "./shown-run.ts";

/** A label, a choice or a field of the last run, and what it may have become, the likeliest first. */
export interface Renaming {
  readonly name: string;
  readonly options: readonly string[];
}

const mapOf = ({ draft }: Project): Record<string, string> =>
  Object.fromEntries(Object.entries(draft.get("data.map") ?? {}).map(([from, to]) => [from, String(to)]));

async function fieldsOfDraft(project: Project): Promise<Field[]> {
  if (project.draft.text("task") === "fill") return fieldsOf({ fields: await fieldsIn(project) });
  return [labelField(tierOf(await labelSetIn(project, "labels"), 1).labels)];
}

export async function renamingsOf(project: Project): Promise<Renaming[]> {
  const run = shownRun(project.out);
  const isJudged = run && run.asking.fields.length > 0 && peopleOf(run).names.length > 0;
  if (!isJudged || run.options.task === "screen" || run.options.task !== project.draft.text("task")) return [];
  const [{ fields: before, map }, now, edited] = [run.asking, await fieldsOfDraft(project), editedNames(project)];
  const [namesFor, successors] = [
    nameFollower(map, mapOf(project)),
    reword(wordingOf(before, map), now, mapOf(project)),
  ];
  function ask(earlier: readonly { name: string }[], present: readonly { name: string }[]): Renaming[] {
    const [names, options] = [earlier.map(({ name }) => namesFor(name)[0] ?? name), present.map(({ name }) => name)];
    const fresh = options.filter((option) => !names.map(fold).includes(fold(option)));
    return names
      .filter((name) => options.length > 0 && (edited.has(name) || !options.map(fold).includes(fold(name))))
      .map((name) => ({ name, options: [...new Set([edited.get(name) ?? [], fresh, options].flat())] }));
  }
  const ofChoices = before.flatMap(({ name, choices }) => ask(choices, successors.get(name)?.field.choices ?? []));
  return [...new Map([...ask(before, now), ...ofChoices].map((own) => [own.name, own])).values()];
}

/** Writes the answers into the study's `map`, which leads from each name's first form. A blank one says that it is gone. */
export async function settleRenamings(project: Project, answers: Readonly<Record<string, string>>): Promise<void> {
  const asked = await renamingsOf(project);
  const open = asked.filter(({ name }) => !Object.hasOwn(answers, name));
  if (open.length > 0)
    throw new InputError(
      `Experts have judged under ${listed(open.map(({ name }) => quoted(name)))}. Above “Run it”, under “Set up”, say what has become of that.`,
    );
  const renamed = Object.fromEntries(
    asked.flatMap(({ name }) => (answers[name] && answers[name] !== name ? [[name, answers[name]]] : [])),
  );
  if (Object.keys(renamed).length > 0) {
    const earlier = Object.entries(mapOf(project)).map(([from, to]) => [from, renamer(renamed)(to)]);
    project.draft.set("data.map", { ...renamed, ...Object.fromEntries(earlier) });
    project.draft.save();
  }
  writeState(project, "edited-names", []);
}
