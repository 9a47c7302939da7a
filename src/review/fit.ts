// Where a study has changed so that people's judgements no longer fit it.
import { InputError } from "../core/errors.ts";
import { grouped } from "../core/grouped.ts";
import { counted, fold, listed, quoted } from "../core/words.ts";
import { textOf } from "../fields/values.ts";
import { isAnnotation } from "./annotation.ts";
import type { Draft } from "./judgement.ts";
import type { Log } from "./log.ts";
import { isOutdated, type People, type Placed } from "./people.ts";
import { roleOf } from "./standing.ts";

/** The study can't be run on these people's judgements as they are. */
export class MisfitError extends InputError {
  readonly people: readonly string[];

  constructor(message: string, people: readonly string[]) {
    super(`${message} Or take the change back, or set their judgements aside with \`withdraw\`.`);
    this.people = people;
  }
}

const stated = ({ lastWords }: People): Placed[] => lastWords.filter(({ judgement }) => judgement.value !== undefined);
const peopleIn = (own: readonly Placed[]): string[] => [...new Set(own.map(({ judgement }) => judgement.by))].sort();
const namesIn = (own: readonly Placed[], namesOf: (placed: Placed) => readonly string[]): string =>
  listed([...new Set(own.flatMap(namesOf))].sort().map(quoted));

const blindIn = (people: People): Placed[] =>
  stated(people).filter(({ id, reworded, judgement }) => id !== undefined && reworded && !judgement.sawModel);
const unofferedIn = (people: People): Placed[] => blindIn(people).filter(({ reworded }) => reworded?.added.length);
const addedIn = (own: readonly Placed[]): string => namesIn(own, ({ reworded }) => reworded?.added ?? []);

/** Going on without some of the gold would leave a sample that lacks one kind of item. */
export function checkFit(people: People): void {
  const gone = blindIn(people).filter(isOutdated);
  if (gone.length > 0)
    throw new MisfitError(
      `${listed(peopleIn(gone))} gave ${counted(gone.length, "answer")} that the study no longer takes: ${namesIn(gone, ({ judgement }) => [textOf(judgement.value ?? null)])}. If a name has changed, say so with \`map: {OLD: NEW}\`.`,
      peopleIn(gone),
    );
  // Only of the queue is it known that the person had no other choices.
  const unoffered = unofferedIn(people).filter(({ judgement }) => judgement.via === "queue");
  if (unoffered.length > 0)
    throw new MisfitError(
      `${listed(peopleIn(unoffered))} labelled without the choice ${addedIn(unoffered)}, and would seem never to choose it. If it is a new name, say so with \`map: {OLD: NEW}\`.`,
      peopleIn(unoffered),
    );
}

/** What is kept, and is not used or may mislead. */
export function fitNotices(people: People): string[] {
  const textless = stated(people).filter(({ id }) => id === undefined);
  const fieldless = stated(people).filter(
    ({ id, reworded, judgement }) => id !== undefined && !reworded && !isAnnotation(judgement),
  );
  const unoffered = unofferedIn(people);
  const valueless = stated(people).filter(
    (own) => own.id !== undefined && own.reworded && own.judgement.sawModel && isOutdated(own),
  );
  const some = (own: readonly Placed[]): string =>
    `${counted(own.length, "judgement")} by ${listed(peopleIn(own))} ${own.length === 1 ? "is" : "are"} kept and not used, as`;
  return [
    textless.length > 0 &&
      `${some(textless)} the run lacks the texts that they saw, once under the ids ${namesIn(textless, ({ judgement }) => [judgement.item])}.`,
    fieldless.length > 0 &&
      `${some(fieldless)} the study has no field ${namesIn(fieldless, ({ judgement }) => [judgement.field])}. If it has a new name, say so with \`map: {OLD: NEW}\`.`,
    valueless.length > 0 &&
      `${some(valueless)} the study no longer takes ${namesIn(valueless, ({ judgement }) => [textOf(judgement.value ?? null)])}. If a name has changed, say so with \`map: {OLD: NEW}\`.`,
    unoffered.length > 0 &&
      `The gold of ${listed(peopleIn(unoffered))} was given before the study had ${addedIn(unoffered)}. Unless they could choose that, its share and scores are wrong: have the sample labelled again.`,
  ].flatMap((notice) => notice || []);
}

/** Takes back all that these people have said. The trail keeps it. */
export function withdrawals({ judgements }: Log, names: readonly string[]): Draft[] {
  const byPerson = grouped(judgements, ({ by }) => fold(by));
  return names.flatMap((name) => {
    const own = byPerson.get(fold(name));
    if (own === undefined)
      throw new InputError(
        `This run has no judgement by ${quoted(name)}. It has those of: ${listed([...new Set(judgements.map(({ by }) => by))]) || "nobody"}.`,
      );
    const last = new Map(
      own.map((one) => [
        JSON.stringify([one.dataset, one.item, one.digest, one.field, one.wording, roleOf(one), one.origin?.file]),
        one,
      ]),
    );
    return [...last.values()].flatMap(({ at, value, isSkip, seen, ...rest }) =>
      isSkip || value !== undefined ? { ...rest, isSetAside: true as const } : [],
    );
  });
}
