// What the form's own words find in a document, with no model.

import { oneLine } from "../../../core/words.ts";
import type { DateOrder } from "../../../data/table/values.ts";
import type { Field } from "../form.ts";
import type { Mention, Place } from "../types.ts";
import { joinedDoubts } from "../values.ts";
import { choiceFinder } from "./choices.ts";
import { isCode } from "./codes.ts";
import { datesIn } from "./dates.ts";
import { keyWordsOf, sharedWords } from "./passages.ts";
import { bareNumbersIn, quantityFinder } from "./quantities.ts";
import { type Stance, stanceOf } from "./stance.ts";

export type Finder = (text: string) => Mention[];

/** Against 1 for a plain mention. */
const PATTERN_WEIGHT = 3;

/** So many characters before a number or a date, and half as many after it, tell what it is of. */
const NEAR = 50;

/** Where the pattern matches: its first group, or else all of it. */
function placesOf(pattern: RegExp | undefined, text: string): Place[] {
  return Array.from(pattern ? text.matchAll(pattern) : [], ({ indices = [] }) => {
    const [start = 0, end = 0] = indices.slice(1).find(Boolean) ?? indices[0] ?? [];
    return { start, end };
  }).filter(({ start, end }) => text.slice(start, end).trim() !== "");
}

const overlap = (a: Place, b: Place): boolean => a.start < b.end && b.start < a.end;

/** A no-break space is a space to a pattern. Offsets stay as they are. */
const plainSpaced = (text: string): string => text.replace(/\p{Zs}/gu, " ");

export function finderOf(field: Field, dateOrder: DateOrder | undefined): Finder {
  const find = patternFinder(field, dateOrder);
  return (text) => find(plainSpaced(text));
}

function patternFinder(field: Field, dateOrder: DateOrder | undefined): Finder {
  const find = plainFinder(field, dateOrder);
  if (field.pattern === undefined) return find;
  if (field.type === "text" || field.type === "yes-no")
    return (text) => [...find(text), ...placesOf(field.pattern, text).flatMap((place) => matched(field, text, place))];
  return (text) => {
    const places = placesOf(field.pattern, text);
    const isMatched = (mention: Place): boolean => places.some((place) => overlap(place, mention));
    // Where a pattern says how the value is written, the rest counts for nothing by itself.
    const found = find(text).map((mention) => ({
      ...mention,
      weight: isMatched(mention) ? Math.max(PATTERN_WEIGHT, mention.weight) : 0,
    }));
    const unread = places.filter((place) => !found.some((mention) => overlap(place, mention)));
    return [...withoutLesserMeasures(found), ...readAlone(field, text, unread)];
  };
}

function matched({ type }: Field, text: string, place: Place): Mention[] {
  const found = { ...place, weight: PATTERN_WEIGHT };
  if (type === "text") return [{ ...found, value: oneLine(text.slice(place.start, place.end)) }];
  // The match may be the answer itself, as in "LVI: (\w+)".
  const own = stanceOf(text.slice(place.start), { start: 0, end: 0 });
  const isNo = /^(?:no?|false|0|-)$/i.test(text.slice(place.start, place.end));
  return yesOrNo({ ...found, value: "yes" }, isNo ? "denied" : own === "affirmed" ? stanceOf(text, place) : own);
}

const withDoubt = (mention: Mention, stance: Stance): Mention =>
  stance === "unclear"
    ? { ...mention, doubt: "A denial comes earlier in its sentence, and is taken not to reach it." }
    : mention;

/** A denied yes is a no. A denied no says nothing. */
function yesOrNo(mention: Mention, stance: Stance): Mention[] {
  if (stance === "denied") return mention.value === "yes" ? [{ ...mention, value: "no" }] : [];
  return stance === "hedged" ? [] : [withDoubt(mention, stance)];
}

/** A group such as the 2 of "grade (\d)" marks a number with no unit of its own, or is the end of a choice's name. */
function readAlone({ type, choices, unit }: Field, text: string, places: readonly Place[]): Mention[] {
  if (places.length === 0) return [];
  if (type === "number") {
    const note = unit && `The text gives no unit, so it is taken to be in ${unit}.`;
    return bareNumbersIn(text, { inWords: true })
      .filter((number) => places.some((place) => overlap(place, number)))
      .map((own) => ({
        ...own,
        weight: PATTERN_WEIGHT,
        doubt: joinedDoubts([own.doubt, note]),
      }));
  }
  return places.flatMap((place) => {
    const words = text.slice(place.start, place.end).trim().toLowerCase();
    const [only, other] = choices.filter(({ name }) => name.toLowerCase().replace(/^\D+/, "") === words);
    return only && !other ? { ...place, value: only.name, weight: PATTERN_WEIGHT } : [];
  });
}

/** Only a model can pick a block's smaller measures. */
const withoutLesserMeasures = (mentions: readonly Mention[]): Mention[] =>
  mentions.map((mention, i) => (mentions[i - 1]?.start === mention.start ? { ...mention, weight: 0 } : mention));

function plainFinder(field: Field, dateOrder: DateOrder | undefined): Finder {
  const { type, choices } = field;
  if (type === "text") return () => [];
  if (type === "number" || type === "date") {
    const find: Finder = type === "date" ? (text) => datesIn(text, dateOrder) : quantityFinder(field.unit);
    const keyWords = keyWordsOf(field);
    return (text) =>
      withoutLesserMeasures(
        find(text).map((mention) => {
          const before = text
            .slice(Math.max(0, mention.start - NEAR), mention.start)
            .split(/\n|(?<=\d[^\d]{0,20})[.;] /)
            .at(-1);
          const after = text.slice(mention.start, mention.end + NEAR / 2).split(/\n|[.;,] /)[0];
          // One shared word is too few by itself, unless the question has no other.
          const shared = sharedWords(keyWords, `${before} ${after}`);
          return { ...mention, weight: shared ** 2 / (keyWords.size > 1 ? 2 : 1) };
        }),
      );
  }
  const find = choiceFinder(choices, { byName: type !== "yes-no", question: field.question });
  if (type === "yes-no") return (text) => find(text).flatMap((own) => yesOrNo(own, stanceOf(text, own)));
  // "pN0: no metastasis" denies nothing of the code.
  const codes = new Set<Mention["value"]>(choices.filter(isCode).map(({ name }) => name));
  return (text) =>
    find(text).flatMap((own) => {
      const stance = codes.has(own.value) ? "affirmed" : stanceOf(text, own);
      // A hedge leaves a report's topic as it is.
      if (type === "choice") return stance === "denied" ? [] : own;
      if (stance === "denied") return { ...own, weight: 0, isDenied: true };
      return stance === "hedged" ? [] : withDoubt(own, stance);
    });
}

/** The first of a field's rules that holds. */
export function inferred({ infer }: Field, text: string): { value: string; places: Place[] } | undefined {
  const wholly = (pattern: RegExp): Place[] =>
    Array.from(plainSpaced(text).matchAll(pattern), ({ index, 0: whole }) => ({
      start: index,
      end: index + whole.length,
    }));
  return infer
    .map((rule) => ({
      value: rule.value,
      places: rule.unless && wholly(rule.unless).length > 0 ? [] : wholly(rule.if),
    }))
    .find(({ places }) => places.length > 0);
}
