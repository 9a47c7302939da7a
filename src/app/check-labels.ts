// Changes to a study after which the experts' answers would still be read, and would mean something else.
import { InputError } from "../core/errors.ts";
import { fold, listed, quoted } from "../core/words.ts";
import { tierOf } from "../tasks/labels/label-set.ts";
import { editableLists, labelSetIn } from "./editable-lists.ts";
import { ExpertFile, expertsOf } from "./expert-file.ts";
import type { Project } from "./projects.ts";
import { shownRun } from "./shown-run.ts";
import { otherGold } from "./updates.ts";

const WAY_ON = "Take the change back, or set those labels aside.";

const lacking = (names: readonly string[], from: readonly string[]): string[] =>
  names.filter((name) => !from.map(fold).includes(fold(name))).map(quoted);

const fieldNames = async (project: Project): Promise<string[]> =>
  (await editableLists.fields.read(project)).map(({ name = "" }) => name);

/** An expert chooses among the top tier. */
const labelNames = async (project: Project): Promise<readonly string[]> =>
  tierOf(await labelSetIn(project, "labels"), 1).names;

/** The experts were asked the last run's questions. A label that is gone is left to the run, since `map` may rename it. */
export async function checkLabelsFit(project: Project): Promise<void> {
  const run = shownRun(project.out);
  const expert = expertsOf(project).find((name) => new ExpertFile(project, name).labelled > 0);
  if (!run || !expert || otherGold(project, run) || run.options.task !== project.draft.text("task")) return;
  const { questions } = run.review;
  const isForm = run.options.task === "fill";
  const asked = (isForm ? questions : questions.flatMap(({ choices }) => choices)).map(({ name }) => name);
  const names = isForm ? await fieldNames(project) : await labelNames(project);
  const [added, gone] = [lacking(names, asked), lacking(asked, names)];
  if (isForm && added.length > 0 && gone.length > 0)
    throw new InputError(`${expert}.jsonl has answers for ${listed(gone)}, and none for ${listed(added)}. ${WAY_ON}`);
  if (!isForm && added.length > gone.length)
    throw new InputError(
      `${expert}.jsonl was labelled without the choice ${listed(added)}, which would get a share of nothing. ${WAY_ON}`,
    );
}
