// What a person does on the page. An expert goes through the items in the order of their lots, so wherever they stop,
// they have labelled a random sample.
import { InputError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import type { PersonsAnswers } from "../core/review.ts";
import { quoted } from "../core/words.ts";
import type { Field, Value } from "../fields/field.ts";
import { parserOf, questionOf, wordsFor } from "../fields/types.ts";
import { type Draft, type Judgement, keyOfEntry, wordingOf } from "./judgement.ts";
import type { Asking, People, Placed } from "./people.ts";
import type { Digested } from "./places.ts";
import { plainNotation, typedFrom } from "./rewording.ts";

/** By field. One with no answer has no value. */
export function parseAnswers(fields: readonly Field[], given: PersonsAnswers): Map<Field, Value | undefined> {
  const stray = Object.keys(given).find((name) => !fields.some((field) => field.name === name));
  if (stray !== undefined) throw new InputError(`The study no longer asks for ${quoted(stray)}. Load this page again.`);
  const entries = fields.flatMap((field): [Field, Value | undefined][] => {
    if (!Object.hasOwn(given, field.name)) return [];
    const parts = (given[field.name] ?? []).flatMap((part) => part.trim() || []);
    if (parts.length === 0) return [[field, undefined]];
    const { kind, howToType = "" } = questionOf(field);
    const value =
      parts.length > 1 && kind !== "several" ? undefined : parserOf(field, plainNotation())(typedFrom(parts));
    if (value !== undefined) return [[field, value]];
    throw new InputError(`${quoted(parts.join("; "))} is no answer to ${quoted(field.name)}. ${howToType}`.trim());
  });
  return new Map(entries);
}

type Manner = Pick<Judgement, "by" | "sawModel" | "via" | "seen" | "draw" | "isSkip" | "evidence" | "isUndo" | "note">;

export function judge(
  asking: Asking,
  { id, digest }: Digested,
  values: Iterable<[Field, Value | undefined]>,
  manner: Manner,
): Draft[] {
  const wording = wordingOf(asking.fields, asking.map);
  const common = {
    kind: "judgement",
    dataset: asking.dataset,
    item: id,
    digest,
    wording: keyOfEntry(wording),
  } as const;
  return [wording, ...Array.from(values, ([{ name }, value]) => ({ ...common, field: name, value, ...manner }))];
}

/** One person's way through a data set's items, which are given in the order of their lots. */
export class Queue<Item extends Digested> {
  readonly labelled: number;
  readonly skipped: number;
  /** What was skipped comes round again at the end. */
  readonly next: Item | undefined;
  /** What `undo` would take back. */
  readonly last: Item | undefined;
  readonly #people: People;
  readonly #by: string;
  readonly #seen: ReadonlyMap<string | undefined, readonly Placed[]>;

  constructor(people: People, by: string, items: readonly Item[]) {
    const seen = people.seenBy(by);
    [this.#people, this.#by, this.#seen] = [people, by, grouped(seen, ({ id }) => id)];
    const skips = [...this.#seen.values()].filter((own) => own.every(({ judgement }) => judgement.isSkip));
    const itemOf = (placed: Placed | undefined): Item | undefined => placed && items.find(({ id }) => id === placed.id);
    [this.labelled, this.skipped] = [this.#seen.size - skips.length, skips.length];
    this.next = items.find(({ id }) => !this.#seen.has(id)) ?? itemOf(skips[0]?.[0]);
    this.last = itemOf(seen.findLast(({ judgement }) => judgement.via === "queue"));
  }

  /** An item that was undone may lie beyond the next, if the ids have changed. */
  isOpen({ id }: Item): boolean {
    const wasQueued = this.#people
      .lastWordsOn(id)
      .some(({ judgement: { by, via } }) => by === this.#by && via === "queue");
    return id === this.next?.id || (wasQueued && (this.#seen.get(id) ?? []).every(({ judgement }) => judgement.isSkip));
  }

  /** With no values, the item is skipped. */
  answer(item: Item, given: ReadonlyMap<Field, Value | undefined>, draw: Judgement["draw"]): Draft[] {
    const { asking } = this.#people;
    const isSkip = [...given.values()].every((value) => value === undefined) || undefined;
    const own = this.#people.lastWordsOn(item.id).map(({ judgement }) => judgement);
    const sawModel = own.some(({ by, sawModel }) => by === this.#by && sawModel);
    const values = asking.fields.map((field): [Field, Value | undefined] => [field, given.get(field)]);
    return judge(asking, item, values, { by: this.#by, sawModel: sawModel && !isSkip, via: "queue", draw, isSkip });
  }

  /** What the person answered for the last item, and its withdrawal. */
  undo(item: Item): { answers: PersonsAnswers; drafts: Draft[] } {
    const own = (this.#seen.get(item.id) ?? []).flatMap(({ reworded, value, judgement }) =>
      reworded && judgement.via === "queue" ? { field: reworded.field, value, sawModel: judgement.sawModel } : [],
    );
    const answers = own.map(({ field, value }) => [field.name, value === undefined ? [] : wordsFor(field, value)]);
    const drafts = own.flatMap(({ field, sawModel }) =>
      judge(this.#people.asking, item, [[field, undefined]], { by: this.#by, sawModel, via: "queue" }),
    );
    return { answers: Object.fromEntries(answers), drafts };
  }
}
