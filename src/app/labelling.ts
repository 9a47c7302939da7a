// What people say on the page: labels from the queue, corrections, and the settling of conflicts.
import { InputError } from "../core/errors.ts";
import { textIn } from "../core/item.ts";
import type { ExpertQuestion, PersonsAnswers } from "../core/review.ts";
import { questionOf, wordsFor } from "../fields/types.ts";
import { conflictsIn, isOfCorrections } from "../review/conflicts.ts";
import type { People } from "../review/people.ts";
import { judge, parseAnswers, Queue } from "../review/queue.ts";
import { addJudgements, type Judgeable, peopleOf, type ShownRun, textsOf } from "./shown-run.ts";

/** An item as a tab has it. The digest shows whether its id still stands for the text on the screen. */
export interface Shown {
  readonly id: string;
  readonly digest?: string | undefined;
}

export function itemOf(run: ShownRun, { id, digest }: Shown): Judgeable {
  const found = textsOf(run).byId.get(id);
  if (found && found.digest === (digest ?? found.digest)) return found;
  throw new InputError("The study has been run again, and this text is no longer under its id. Load this page again.");
}

/** It holds nothing that a model or another person said. */
export interface Turn {
  readonly expert: string;
  readonly done: number;
  readonly skipped: number;
  readonly item: (Shown & { readonly text: string }) | undefined;
  /** The id of the item that an undo would bring back. */
  readonly last: string | undefined;
  /** After an undo, what had been answered. */
  readonly undone?: PersonsAnswers;
}

const queueOf = (run: ShownRun, people: People, name: string): Queue<Judgeable> =>
  new Queue(people, people.log.personNamed(name), textsOf(run).byLot);

const shownFrom = ({ id, digest, item }: Judgeable): Turn["item"] & object => ({
  id,
  digest,
  text: textIn(item.input),
});

export function turnOf(run: ShownRun, name: string): Turn {
  const people = peopleOf(run);
  const { labelled: done, skipped, next, last } = queueOf(run, people, name);
  return { expert: people.log.personNamed(name), done, skipped, item: next && shownFrom(next), last: last?.id };
}

/** With no answers, the item is skipped. */
export function answerItem(run: ShownRun, name: string, shown: Shown, given: PersonsAnswers): Turn {
  const [item, values] = [itemOf(run, shown), parseAnswers(run.asking.fields, given)];
  addJudgements(run, (people) => {
    const queue = queueOf(run, people, name);
    if (!queue.isOpen(item))
      throw new InputError("That item is no longer next, perhaps because of another tab. Load this page again.");
    return queue.answer(item, values, { seed: run.record.study.seed, frame: textsOf(run).frame });
  });
  return turnOf(run, name);
}

export function undoAnswer(run: ShownRun, name: string, id: string): Turn {
  const item = itemOf(run, { id });
  let undone: PersonsAnswers = {};
  addJudgements(run, (people) => {
    const queue = queueOf(run, people, name);
    if (queue.last !== item) throw new InputError("Your last answer was given in another tab. Load this page again.");
    const { answers, drafts } = queue.undo(item);
    undone = answers;
    return drafts;
  });
  return { ...turnOf(run, name), item: shownFrom(item), undone };
}

/** `seen` is the time of the last correction or settlement that the person had before them. */
interface Ruling extends Shown {
  readonly by: string;
  readonly answers: PersonsAnswers;
  readonly seen?: string | undefined;
}

/** Only the fields that are given change. One with no answer is taken back. */
export function rule(
  run: ShownRun,
  { by, answers, seen, ...shown }: Ruling,
  manner: { sawModel: boolean; via: "table" | "settling" },
): void {
  const [item, values] = [itemOf(run, shown), parseAnswers(run.asking.fields, answers)];
  addJudgements(run, ({ log }) => judge(run.asking, item, values, { by: log.personNamed(by), seen, ...manner }));
}

export interface Dispute {
  readonly item: Shown & { readonly text: string };
  readonly question: ExpertQuestion;
  readonly opinions: readonly { readonly by: string; readonly words: readonly string[] }[];
  readonly seen: string;
  /** Whether it is between corrections, whose makers saw the model's answer. */
  readonly sawModel: boolean;
}

/** How many conflicts are open, and the one in this place among them. */
export function disputeAt(run: ShownRun, place: number): { count: number; dispute: Dispute | undefined } {
  const conflicts = conflictsIn(
    peopleOf(run),
    textsOf(run).items.map(({ item }) => item),
  );
  const conflict = conflicts[place % conflicts.length];
  const dispute = conflict && {
    item: shownFrom(itemOf(run, conflict.item)),
    question: questionOf(conflict.field),
    opinions: conflict.opinions.map(({ by, value }) => ({ by, words: wordsFor(conflict.field, value) })),
    seen:
      conflict.opinions
        .map(({ at }) => at)
        .sort()
        .at(-1) ?? "",
    sawModel: isOfCorrections(conflict),
  };
  return { count: conflicts.length, dispute };
}
