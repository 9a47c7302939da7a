// Whether a number, a date or a word such as "positive" answers the question, going by the words beside it.
import type { Field, Finder, Mention, Place } from "../field.ts";
import { joinedDoubts } from "../values.ts";
import { NUMBER_WORD } from "./figures.ts";
import { hasOnlyFieldWords } from "./plain.ts";
import { keyWordsOf, sharedWords, stemsOf } from "./stems.ts";

/** So many characters before it count, and half as many after it. */
const NEAR = 50;

/** A full stop or a label's line break that stands straight before the value ends nothing, since a scan has stray ones. */
const SENTENCE_START = /\n(?!(?<=:\s*)\s*$)|[.;] (?=.*\p{L})|(?<=\d[^\d]{0,20})[.;] /u;
/** A comma after an earlier value. One in a name, as in "size, greatest dimension", parts nothing. */
const NEXT_VALUE = /(?<=\d[^\d]{0,20}), /;
const CLAUSE_END = /\n|\t| {2}|[.;,] /;
const DENIAL = /\b(?:not|none|pending)\b/i;

const COUNT = String.raw`(?:\d+|none|${NUMBER_WORD})`;
const OF = String.raw`(?: ?/ ?|\.? (?:out\.? )?of\.? )`;
/** What follows the 4 of "4 of 11", and what comes before the 11. */
const [OF_TOTAL, PART_OF] = [new RegExp(`^${OF}${COUNT}`, "iu"), new RegExp(`(${COUNT}${OF})$`, "iu")];
const ASKS_FOR_TOTAL = /\b(?:examined|removed|sampled|submitted|retrieved|harvested|taken)\b/i;

export const withoutAsides = (words: string): string => words.replace(/\([^()]*\)/g, "");

/** The sentence up to a value, clause by clause. */
function clausesBefore(text: string, { start }: Place): string[] {
  const sentences = text.slice(Math.max(0, start - NEAR), start).split(SENTENCE_START);
  return (sentences.at(-1) ?? "").split(NEXT_VALUE);
}

export const wordsBefore = (text: string, place: Place): string => clausesBefore(text, place).at(-1) ?? "";

/** In "not dilated, ejection fraction 55%", the question's words follow the denial, and are not what it denies. */
function isDenied(before: string, keyWords: ReadonlySet<string>): boolean {
  const [, ...afterDenials] = withoutAsides(before).split(DENIAL);
  return afterDenials.length > 0 && sharedWords(keyWords, afterDenials.at(-1) ?? "") === 0;
}

/** Words that lead up to a colon are the next value's label. */
function wordsAfter(text: string, { end }: Place): string {
  const from = end + (OF_TOTAL.exec(text.slice(end, end + NEAR))?.[0].length ?? 0);
  const [words = ""] = text.slice(from, from + NEAR / 2).split(CLAUSE_END);
  return /\p{L}:/u.test(words) ? "" : words;
}

/** The weight of a mention that gives no value. */
const TOO_LITTLE = 0.5;

/** Of "4 of 11", the one that is not asked for. */
function isOtherCount({ question }: Field, text: string, { start, end }: Place): boolean {
  return ASKS_FOR_TOTAL.test(question)
    ? OF_TOTAL.test(text.slice(end, end + NEAR))
    : PART_OF.test(text.slice(Math.max(0, start - NEAR), start));
}

/** A text is full of bare numbers. One counts only beside all the words of the question, or of a name that has several. */
function isFullyNamed({ name, question }: Field, words: string): boolean {
  const [asked, named] = [new Set(stemsOf(question)), new Set(stemsOf(name.replaceAll("_", " ")))];
  return [asked, ...(named.size > 1 ? [named] : [])].some((own) => sharedWords(own, words) === own.size);
}

export function weighByClause(find: Finder, field: Field): Finder {
  const keyWords = keyWordsOf(field);
  return (text) => find(text).map((mention) => weigh(mention, text, field, keyWords));
}

function weigh(mention: Mention, text: string, field: Field, keyWords: ReadonlySet<string>): Mention {
  const clauses = clausesBefore(text, mention);
  const [earlier, before, after] = [clauses.slice(0, -1).join(" "), clauses.at(-1) ?? "", wordsAfter(text, mention)];
  const isBare = field.type === "number" && field.unit === undefined;
  if (isDenied(before, keyWords) || (isBare && isOtherCount(field, text, mention))) return { ...mention, weight: 0 };
  const own = `${before} ${text.slice(mention.start, mention.end)}${after}`;
  // A clause that adds a word of the question goes on with the sentence's subject, as in "Nodes: 14 seen, 3 positive".
  const together = sharedWords(keyWords, `${earlier} ${own}`);
  const words = together > sharedWords(keyWords, earlier) ? `${earlier} ${own}` : own;
  // One shared word is too few by itself, unless the question has no other.
  const weight = sharedWords(keyWords, words) ** 2 / (keyWords.size > 1 ? 2 : 1);
  const { start, end } = mention;
  const [, part = ""] = PART_OF.exec(text.slice(Math.max(0, start - NEAR), start)) ?? [];
  const [total = ""] = OF_TOTAL.exec(text.slice(end, end + NEAR)) ?? [];
  const isOneOfTwo = isBare && (part !== "" || total !== "");
  return {
    ...mention,
    weight: !isBare || isFullyNamed(field, words) ? weight : Math.min(weight, TOO_LITTLE),
    isLoose: !hasOnlyFieldWords(withoutAsides(before).replace(/^.*\d\s/s, ""), field) || /\bnegative\b/i.test(after),
    doubt: joinedDoubts([mention.doubt, isOneOfTwo && `The text says ${part}${text.slice(start, end)}${total}.`]),
  };
}
