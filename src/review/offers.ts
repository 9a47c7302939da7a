// Where people pick the same words again and again to correct a field, the form could be told of those words.
import { at } from "../core/at.ts";
import { grouped } from "../core/grouped.ts";
import { escapeRegExp, fold, oneLine } from "../core/words.ts";
import type { Field, Place } from "../fields/field.ts";
import { isCorrected } from "./checking.ts";
import type { FinalValue } from "./final-data.ts";
import type { People } from "./people.ts";

/** An alias of a choice, or a pattern for the figure that follows some words. */
export type Offer = { readonly field: string; readonly words: string; readonly times: number } & (
  | { readonly choice: string }
  | { readonly pattern: string }
);

const [FEWEST, LONGEST] = [2, 60];
/** Up to three words before a figure, on its line. */
const LABEL = /(?:\p{L}+ ){0,2}\p{L}{3,}(?=[ :=(]*$)/u;

const [A_DATE, A_NUMBER] = [String.raw`[^\n;]{6,20}`, String.raw`\d[\d.,]*`];

interface Lesson {
  readonly field: Field;
  readonly words: string;
  readonly choice?: string | undefined;
}

function lessonOf({ field, value, proposal }: FinalValue, text: string, { start, end }: Place): Lesson | undefined {
  const added = [value ?? []].flat().filter((own) => ![proposal.value].flat().includes(own));
  if (field.choices.length > 0)
    return added.length === 1
      ? {
          field,
          words: oneLine(text.slice(start, end)).replace(/^\P{L}+(?=\p{L})|[.,;:]+$/gu, ""),
          choice: String(added[0]),
        }
      : undefined;
  const words = LABEL.exec(text.slice(Math.max(0, start - LONGEST), start))?.[0];
  return words && value !== null && field.type !== "text" ? { field, words } : undefined;
}

function isKnown({ field, words, choice }: Lesson, pattern: string): boolean {
  const aliases = field.choices.flatMap((own) => [own.name, ...own.aliases]);
  return choice === undefined
    ? Boolean(field.pattern?.source.includes(pattern))
    : aliases.some((own) => fold(own) === fold(words));
}

/** The commonest first. An alias is not offered if people gave another value to a text that has its words. */
export function offersIn(people: People, values: readonly FinalValue[], textOf: (id: string) => string): Offer[] {
  const judged = values.filter(({ standing }) => standing?.final !== undefined);
  const lessons = judged.filter(isCorrected).flatMap((own) => {
    const picked = people
      .lastWordsOn(own.id)
      .findLast(({ reworded, judgement }) => reworded?.field.name === own.field.name && judgement.evidence);
    const lesson =
      picked?.judgement.evidence && !own.field.row && lessonOf(own, textOf(own.id), picked.judgement.evidence);
    return lesson && lesson.words !== "" && lesson.words.length <= LONGEST ? lesson : [];
  });
  const offers = [
    ...grouped(lessons, ({ field, words, choice }) => JSON.stringify([field.name, fold(words), choice])).values(),
  ];
  return offers
    .filter(({ length }) => length >= FEWEST)
    .sort((a, b) => b.length - a.length)
    .flatMap((alike): Offer | [] => {
      const { field, words, choice } = at(alike, 0);
      const pattern = `${escapeRegExp(words)}[ :=(]*(${field.type === "date" ? A_DATE : A_NUMBER})`;
      const isRefuted = judged.some(
        (own) =>
          own.field.name === field.name &&
          field.type === "choice" &&
          own.value !== choice &&
          fold(textOf(own.id)).includes(fold(words)),
      );
      if (isRefuted || isKnown(at(alike, 0), pattern)) return [];
      return { field: field.name, words, times: alike.length, ...(choice === undefined ? { pattern } : { choice }) };
    });
}
