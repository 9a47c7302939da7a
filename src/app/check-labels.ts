// Changes to a study after which the experts' answers would still be read, and would mean something else.
import { at } from "../core/at.ts";
import { InputError } from "../core/errors.ts";
import { fold, listed, quoted } from "../core/words.ts";
import { renamer } from "../data/corpus/documents.ts";
import { NONE } from "../fields/field.ts";
import { fieldsOf } from "../tasks/form/form.ts";
import { tierOf } from "../tasks/labels/label-set.ts";
import { fieldsIn, labelSetIn } from "./editable-lists.ts";
import { ExpertFile, expertsOf } from "./expert-file.ts";
import type { Project } from "./projects.ts";
import { finishedRun, type ShownRun, shownRun } from "./shown-run.ts";
import { otherGold } from "./updates.ts";

const WAY_ON = "Take the change back, or set those labels aside.";

interface Named {
  readonly name: string;
}
interface Question extends Named {
  readonly choices: readonly Named[];
}

/** What the questions have gained and lost since an expert began. */
interface Change {
  readonly added: readonly string[];
  readonly gone: readonly string[];
}

const namesOf = (own: readonly Named[]): string[] => own.map(({ name }) => name);

function changeOf(before: readonly string[], now: readonly string[]): Change {
  const lacking = (names: readonly string[], from: readonly string[]): string[] =>
    names.filter((name) => ![...from, NONE].map(fold).includes(fold(name)));
  return { added: lacking(now, before), gone: lacking(before, now) };
}

const mapOf = ({ draft }: Project): Record<string, string> =>
  Object.fromEntries(Object.entries(draft.get("data.map") ?? {}).map(([from, to]) => [from, String(to)]));

/** For each expert who has labelled, how the questions differ from theirs, and each one's choices. */
function changesIn(project: Project, { review }: ShownRun, now: readonly Question[]) {
  const rename = renamer(mapOf(project));
  const files = expertsOf(project).map((name) => new ExpertFile(project, name));
  return files
    .filter(({ labelled }) => labelled > 0)
    .map(({ name: expert, questions: asked = review.questions }) => ({
      expert,
      questions: changeOf(namesOf(asked), namesOf(now)),
      choices: asked.flatMap(({ name, choices }) => {
        const same = now.find((own) => fold(own.name) === fold(name));
        const offered = namesOf(choices).map((own) => (namesOf(same?.choices ?? []).includes(own) ? own : rename(own)));
        return same ? changeOf(offered, namesOf(same.choices)) : [];
      }),
    }));
}

/** A choice that is gone is left to the run, which refuses it if the expert used it. */
function checkAsked(project: Project, run: ShownRun, now: readonly Question[]): void {
  const named = (names: readonly string[]): string => listed(names.map(quoted));
  for (const { expert, questions, choices } of changesIn(project, run, now)) {
    if (questions.added.length > 0 && questions.gone.length > 0)
      throw new InputError(
        `${expert}.jsonl has answers for ${named(questions.gone)}, and none for ${named(questions.added)}. ${WAY_ON}`,
      );
    const added = choices.flatMap((own) => own.added);
    if (added.length > 0)
      throw new InputError(
        `${expert}.jsonl was labelled without the choice ${named(added)}, so the expert would seem never to choose it. ${WAY_ON}`,
      );
  }
}

/** The last run and the study's present questions, if the page's experts are its gold. They choose among the top tier. */
async function labelledStudy(project: Project): Promise<[ShownRun, readonly Question[]] | undefined> {
  const run = shownRun(project.out);
  const task = project.draft.text("task");
  if (!run || expertsOf(project).length === 0 || otherGold(project, run) || run.options.task !== task) return undefined;
  if (task === "fill") return [run, fieldsOf({ fields: await fieldsIn(project) })];
  const { labels } = tierOf(await labelSetIn(project, "labels"), 1);
  return [run, run.review.questions.map(({ name }) => ({ name, choices: labels }))];
}

export async function checkLabelsFitStudy(project: Project): Promise<void> {
  const study = await labelledStudy(project);
  if (study) checkAsked(project, ...study);
}

/** The run may have changed while it had other gold, or through a command. */
export function checkLabelsFitRun(project: Project): void {
  const run = finishedRun(project.out);
  checkAsked(project, run, run.review.questions);
}

/** Where as many choices have gone as have come, each may have a new name. */
export async function renamingsOf(project: Project): Promise<[from: string, to: string][]> {
  const study = await labelledStudy(project);
  const changes = study ? changesIn(project, ...study).flatMap(({ choices }) => choices) : [];
  const even = changes.filter(({ added, gone }) => added.length === gone.length);
  return [...new Map(even.flatMap(({ added, gone }) => gone.map((from, i) => [from, at(added, i)] as const)))];
}

/** A choice that was renamed before keeps its still older names. */
export async function acceptRenamings(project: Project): Promise<void> {
  const renamings = Object.fromEntries(await renamingsOf(project));
  const earlier = Object.entries(mapOf(project)).map(([from, to]) => [from, renamer(renamings)(to)]);
  project.draft.set("data.map", { ...Object.fromEntries(earlier), ...renamings });
  project.draft.save();
}
