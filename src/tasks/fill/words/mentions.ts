// What the form's own words find in a document, with no model.

import { oneLine } from "../../../core/words.ts";
import type { DateOrder } from "../../../data/table/values.ts";
import type { Field } from "../form.ts";
import { plainSpaced } from "../patterns.ts";
import type { Mention, Place } from "../types.ts";
import { joinedDoubts } from "../values.ts";
import { choiceFinder, isGeneric } from "./choices.ts";
import { weighedByClause } from "./clauses.ts";
import { isCode } from "./codes.ts";
import { datesIn } from "./dates.ts";
import { keyWordsOf } from "./passages.ts";
import { bareNumbersIn, quantityFinder } from "./quantities.ts";
import { type Stance, stanceOf, stanceOfAnswer } from "./stance.ts";

export type Finder = (text: string) => Mention[];

/** The weight is against 1 for a plain mention. */
const BY_PATTERN = { weight: 3, isExplicit: true };

/** That rules an organ out as a site of disease, but not a test as one that was done. */
const CALLED_NORMAL = /^(?::| is| are| was| were| appears?)? (clear|normal|unremarkable|uninvolved)\b/i;

/** Where the pattern matches: its first group, or else all of it. */
function placesOf(pattern: RegExp | undefined, text: string): Place[] {
  return Array.from(pattern ? text.matchAll(pattern) : [], ({ indices = [] }) => {
    const [start = 0, end = 0] = indices.slice(1).find(Boolean) ?? indices[0] ?? [];
    return { start, end };
  }).filter(({ start, end }) => text.slice(start, end).trim() !== "");
}

const overlap = (a: Place, b: Place): boolean => a.start < b.end && b.start < a.end;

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
    const found = find(text).map((mention) =>
      isMatched(mention)
        ? { ...mention, isExplicit: true, weight: Math.max(BY_PATTERN.weight, mention.weight) }
        : { ...mention, isExplicit: false, weight: 0 },
    );
    const unread = places.filter((place) => !found.some((mention) => overlap(place, mention)));
    return [...withoutLesserMeasures(found), ...readAlone(field, text, unread)];
  };
}

function matched({ type }: Field, text: string, place: Place): Mention[] {
  const found = { ...place, ...BY_PATTERN };
  if (type === "text") return [{ ...found, value: oneLine(text.slice(place.start, place.end)) }];
  return yesOrNo({ ...found, value: "yes" }, stanceOfAnswer(text, place));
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
        ...BY_PATTERN,
        doubt: joinedDoubts([own.doubt, note]),
      }));
  }
  return places.flatMap((place) => {
    const words = text.slice(place.start, place.end).trim().toLowerCase();
    const [only, other] = choices.filter(({ name }) => name.toLowerCase().replace(/^\D+/, "") === words);
    return only && !other ? { ...place, ...BY_PATTERN, value: only.name } : [];
  });
}

/** Only a model can pick a block's smaller measures. */
const withoutLesserMeasures = (mentions: readonly Mention[]): Mention[] =>
  mentions.map((mention, i) => (mentions[i - 1]?.start === mention.start ? { ...mention, weight: 0 } : mention));

function plainFinder(field: Field, dateOrder: DateOrder | undefined): Finder {
  const { type } = field;
  if (type === "text") return () => [];
  if (type !== "number" && type !== "date") return namesFinder(field);
  const find: Finder = type === "date" ? (text) => datesIn(text, dateOrder) : quantityFinder(field.unit);
  const keyWords = keyWordsOf(field);
  return (text) => withoutLesserMeasures(find(text).map((mention) => weighedByClause(mention, text, field, keyWords)));
}

function namesFinder(field: Field): Finder {
  const { type, choices, question } = field;
  const find = choiceFinder(choices, { question, keyWords: keyWordsOf(field) });
  if (type === "yes-no") return (text) => find(text).flatMap((own) => yesOrNo(own, stanceOf(text, own)));
  // "pN0: no metastasis" denies nothing of the code.
  const codes = new Set<Mention["value"]>(choices.filter(isCode).map(({ name }) => name));
  return (text) =>
    find(text).flatMap((own) => {
      // What follows an answer such as "positive" is about the next thing.
      const context = isGeneric(String(own.value)) ? text.slice(0, own.end) : text;
      const stance = codes.has(own.value) ? "affirmed" : stanceOf(context, own);
      // A hedge leaves a report's topic as it is.
      if (type === "choice") return stance === "denied" ? [] : own;
      if (stance === "denied") return { ...own, weight: 0, isDenied: true };
      if (stance === "hedged") return [];
      const [, normal] = CALLED_NORMAL.exec(text.slice(own.end, own.end + 30)) ?? [];
      return normal ? { ...own, doubt: `The text calls ${own.value} ${normal}.` } : withDoubt(own, stance);
    });
}
