import { fold, withoutStop } from "../core/words.ts";
import type { Choice, Field, FieldType, Finder, Mention, Notation, Place } from "./field.ts";
import { withinPattern } from "./pattern.ts";
import { isCode } from "./prose/codes.ts";
import { choiceFinder, isGeneric } from "./prose/names.ts";
import { readStance } from "./prose/stance.ts";
import { keyWordsOf } from "./prose/stems.ts";

/** Gives the choice that a name or alias stands for, whatever its case and spacing, and with a full stop after it too. */
export function choiceNamer(choices: readonly Choice[]): (typed: string) => string | undefined {
  const names = new Set(choices.map(({ name }) => name));
  const spellings = new Map(
    choices.flatMap(({ name, aliases }) => [...aliases, name].map((text) => [fold(text), name])),
  );
  return (typed) =>
    names.has(typed) ? typed : (spellings.get(fold(typed)) ?? spellings.get(withoutStop(fold(typed))));
}

/** As a person types it: by any name that it has or had, or as a code such as pT2a for T2. */
export function choiceParser({ choices }: Field, { namesFor }: Notation): (typed: string) => string | undefined {
  const [named, findCodes] = [choiceNamer(choices), choiceFinder(choices)];
  function coded(name: string): string | undefined {
    const whole = findCodes(name).find(({ start, end }) => end - start === withoutStop(name).length);
    return whole && String(whole.value);
  }
  return (typed) =>
    namesFor(typed)
      .map((name) => named(name) ?? coded(name))
      .find(Boolean);
}

/** Finds a field's choices. Once the user has given aliases, the names are words to look for too. */
export function namedChoices(field: Field): Finder {
  const { choices, question, pattern } = field;
  const find = choiceFinder(choices, { question, keyWords: keyWordsOf(field) });
  if (pattern)
    return withinPattern(pattern, find, (text, places) => places.flatMap((own) => byEnding(field, text, own)));
  const hasAliases = choices.some(({ aliases }) => aliases.length > 0);
  return (text) => find(text).map((mention) => ({ isWritten: hasAliases, ...mention }));
}

/** A group such as the 2 of "grade (\d)" may be the end of a choice's name. */
function byEnding({ choices }: Field, text: string, place: Place): Mention[] {
  const words = text.slice(place.start, place.end).trim().toLowerCase();
  const [only, other] = choices.filter(({ name }) => name.toLowerCase().replace(/^\D+/, "") === words);
  return only && !other ? [{ ...place, value: only.name, weight: 1 }] : [];
}

export const choice: FieldType = {
  keys: ["choices", "multi", "infer", "codes"],
  control: "one",
  parser: choiceParser,
  queries(field) {
    const { question, choices } = field;
    const findNamed = namedChoices(field);
    // "pN0: no metastasis" denies nothing of the code.
    const codes = new Set<Mention["value"]>(choices.filter(isCode).map(({ name }) => name));
    function isDenied(text: string, mention: Mention): boolean {
      // What follows an answer such as "positive" is about the next thing.
      const context = isGeneric(String(mention.value)) ? text.slice(0, mention.end) : text;
      return !codes.has(mention.value) && readStance(context, mention) === "denied";
    }
    const find: Finder = (text) => findNamed(text).filter((mention) => !isDenied(text, mention));
    return [{ question, answer: { kind: "choice", choices }, find }];
  },
};
