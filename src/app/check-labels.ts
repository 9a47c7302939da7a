// Changes to a study after which the experts' answers would still be read, and would mean something else.
import { InputError } from "../core/errors.ts";
import type { ExpertQuestion } from "../core/review.ts";
import { fold, listed, quoted } from "../core/words.ts";
import { tierOf } from "../tasks/labels/label-set.ts";
import { editableLists, labelSetIn } from "./editable-lists.ts";
import { ExpertFile, expertsOf } from "./expert-file.ts";
import type { Project } from "./projects.ts";
import { finishedRun, type ShownRun, shownRun } from "./shown-run.ts";
import { otherGold } from "./updates.ts";

const WAY_ON = "Take the change back, or set those labels aside.";

const lacking = (names: readonly string[], from: readonly string[]): string[] =>
  names.filter((name) => !from.map(fold).includes(fold(name))).map(quoted);

const fieldNames = async (project: Project): Promise<string[]> =>
  (await editableLists.fields.read(project)).map(({ name = "" }) => name);

/** An expert chooses among the top tier. */
const labelNames = async (project: Project): Promise<readonly string[]> =>
  tierOf(await labelSetIn(project, "labels"), 1).names;

const namesIn = (questions: readonly ExpertQuestion[], isForm: boolean): string[] =>
  (isForm ? questions : questions.flatMap(({ choices }) => choices)).map(({ name }) => name);

/** `names` are the labels or fields that the answers will be read for. A label that is gone is left to the run to refuse. */
function checkAsked(project: Project, { review, options }: ShownRun, names: readonly string[]): void {
  const isForm = options.task === "fill";
  const renamed = Object.values(project.draft.get("data.map") ?? {}).map(String);
  for (const file of expertsOf(project).map((name) => new ExpertFile(project, name))) {
    if (file.labelled === 0) continue;
    const asked = namesIn(file.questions ?? review.questions, isForm);
    const [added, gone] = [lacking(names, [...asked, ...renamed]), lacking(asked, names)];
    if (isForm && added.length > 0 && gone.length > 0)
      throw new InputError(
        `${file.name}.jsonl has answers for ${listed(gone)}, and none for ${listed(added)}. ${WAY_ON}`,
      );
    if (!isForm && added.length > 0)
      throw new InputError(
        `${file.name}.jsonl was labelled without the choice ${listed(added)}, which would get a share of nothing. ${WAY_ON}`,
      );
  }
}

export async function checkLabelsFitStudy(project: Project): Promise<void> {
  const run = shownRun(project.out);
  const task = project.draft.text("task");
  if (!run || expertsOf(project).length === 0 || otherGold(project, run) || run.options.task !== task) return;
  checkAsked(project, run, task === "fill" ? await fieldNames(project) : await labelNames(project));
}

/** The run may have changed while it had other gold, or through a command. */
export function checkLabelsFitRun(project: Project): void {
  const run = finishedRun(project.out);
  checkAsked(project, run, namesIn(run.review.questions, run.options.task === "fill"));
}
