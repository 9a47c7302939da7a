// An expert goes through the items in the order of their lots. So wherever they stop, they have labelled a random sample.
import { InputError } from "../core/errors.ts";
import type { PersonsAnswers } from "../core/review.ts";
import { lotOf } from "../data/gold/draws.ts";
import { checkedAnswers, type ExpertFile, type Line } from "./expert-file.ts";
import { lastOnly, type ShownRun, storedItems } from "./shown-run.ts";

const OPENING = 200;
const OUT_OF_STEP = "That item is no longer next, perhaps because of another tab. Load this page again.";

interface Queued {
  readonly id: string;
  readonly text: string;
  readonly lot: number;
}

/** It holds nothing that a model said. */
export interface Turn {
  readonly expert: string;
  readonly done: number;
  readonly item: { readonly id: string; readonly text: string } | undefined;
  /** After an undo, what had been answered. */
  readonly undone?: PersonsAnswers;
}

const lastQueue = lastOnly<Queued[]>();

const queueOf = ({ out, started, review, seed }: ShownRun): Queued[] =>
  lastQueue([out, started], () =>
    storedItems(out)
      .map(({ id, input }) => ({ id, text: review.textOf(input), lot: lotOf(seed, id) }))
      .sort((a, b) => a.lot - b.lot),
  );

/** The place of the first item that has no line. */
function placeAfter(queue: readonly Queued[], lines: readonly Line[]): number {
  const ids = new Set(lines.map(({ id }) => id));
  const place = queue.findIndex(({ id }) => !ids.has(id));
  return place < 0 ? queue.length : place;
}

export function turnOf(run: ShownRun, { name }: ExpertFile, lines: readonly Line[]): Turn {
  const queue = queueOf(run);
  const next = queue[placeAfter(queue, lines)];
  return { expert: name, done: lines.length, item: next && { id: next.id, text: next.text } };
}

function saved(run: ShownRun, file: ExpertFile, lines: readonly Line[]): Turn {
  const queue = queueOf(run);
  file.save(lines, { seed: run.seed, bound: queue[placeAfter(queue, lines) - 1]?.lot ?? 0 }, run.review.questions);
  return turnOf(run, file, lines);
}

/** With no answers, the item is skipped. */
export function answerItem(run: ShownRun, file: ExpertFile, id: string, given: PersonsAnswers): Turn {
  const { item } = turnOf(run, file, file.answered);
  if (item?.id !== id) throw new InputError(OUT_OF_STEP);
  const answers = checkedAnswers(run.review.questions, given);
  const cells = run.review.questions.map(({ name, kind, none, unit }) => {
    // A number keeps its unit, as the form's may change.
    const values = (answers[name] ?? []).map((value) => (unit && value !== none ? `${value} ${unit}` : value));
    return [name, kind === "several" && values.length > 0 && values[0] !== none ? values : (values[0] ?? "")];
  });
  const opening = [...item.text.slice(0, 2 * OPENING)].slice(0, OPENING).join("");
  return saved(run, file, [...file.answered, { ...Object.fromEntries(cells), id, text: opening }]);
}

/** `done` is the count that the page shows. */
export function undoAnswer(run: ShownRun, file: ExpertFile, done: number): Turn {
  if (done !== file.answered.length) throw new InputError(OUT_OF_STEP);
  const last = file.answered.at(-1);
  if (last === undefined) return turnOf(run, file, []);
  const undone = run.review.questions.map(({ name, unit }) => [
    name,
    [last[name] || []].flat().map((value) => (unit ? value.replace(` ${unit}`, "") : value)),
  ]);
  return { ...saved(run, file, file.answered.slice(0, -1)), undone: Object.fromEntries(undone) };
}
