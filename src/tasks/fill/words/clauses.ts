// Whether a number, a date or a word such as "positive" answers the question, going by the words beside it.
import type { Mention, Place } from "../types.ts";
import { joinedDoubts } from "../values.ts";
import { sharedWords } from "./passages.ts";

/** So many characters before it count, and half as many after it. */
const NEAR = 50;

/** A scan has stray full stops, so one that stands straight before the value ends nothing. Nor does a name's comma. */
const CLAUSE_START = /\n|[.;] (?=.*\p{L})|(?<=\d[^\d]{0,20})[.;,] /u;
const CLAUSE_END = /\n|\t| {2}|[.;,] /;
const DENIAL = /\b(?:not|none|pending)\b/i;

export const wordsBefore = (text: string, { start }: Place): string =>
  text
    .slice(Math.max(0, start - NEAR), start)
    .split(CLAUSE_START)
    .at(-1) ?? "";

/** Words that lead up to a colon are the next value's label. */
function wordsAfter(text: string, { end }: Place): string {
  const [words = ""] = text.slice(end, end + NEAR / 2).split(CLAUSE_END);
  return /\p{L}:/u.test(words) ? "" : words;
}

export function weighedByClause(mention: Mention, text: string, keyWords: ReadonlySet<string>): Mention {
  const [before, after] = [wordsBefore(text, mention), wordsAfter(text, mention)];
  if (DENIAL.test(before)) return { ...mention, weight: 0 };
  const shared = sharedWords(keyWords, `${before} ${text.slice(mention.start, mention.end)}${after}`);
  const isOpposed = /\bnegative\b/i.test(after) && sharedWords(keyWords, "negative") === 0;
  return {
    ...mention,
    // One shared word is too few by itself, unless the question has no other.
    weight: shared ** 2 / (keyWords.size > 1 ? 2 : 1),
    doubt: joinedDoubts([mention.doubt, isOpposed && "The text calls it negative."]),
  };
}
