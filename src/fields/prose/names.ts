// Finds the names and aliases of a field's choices.
import { escapeRegExp } from "../../core/words.ts";
import type { Choice, Mention } from "../field.ts";
import { withoutAsides, wordsBefore } from "./clauses.ts";
import { codeFinder, isCode } from "./codes.ts";
import { sharedWords, stemsOf } from "./stems.ts";

/** It is a stage only after a word such as "stage", and then III is also found in IIIA. */
const ROMAN = /^(?:I{1,3}|IV)$/;

/** Case counts only in short capitals, such as ALL. A plural, an inner hyphen and a line's end don't. ER- is not in ER-positive. */
function phraseFinder(phrase: string, value: string): (text: string) => Mention[] {
  const words = phrase
    .normalize("NFC")
    .split(/(?<=[^\s-])[\s-]+(?=[^\s-])/)
    .map(escapeRegExp)
    .join("[\\s-]+");
  const isAcronym = phrase.length <= 4 && phrase !== phrase.toLowerCase() && phrase === phrase.toUpperCase();
  // Some scripts put no space between words. And the 1 of 1.2 is no choice.
  const start = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]/u.test(phrase)
    ? String.raw`(?<![\p{L}\p{N}]|\d[.,](?=\d))`
    : "";
  const end = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d-]$/u.test(phrase)
    ? String.raw`(?:e?s)?(?![\p{L}\p{N}]|(?<=\d)[.,]\d)`
    : "";
  const pattern = ROMAN.test(phrase)
    ? new RegExp(`(?<=^|(?:stage|grade|group|class|type|figo|nyha):? )${phrase}(?:[a-c]\\d?)?(?![\\p{L}\\p{N}])`, "giu")
    : new RegExp(start + words + end, isAcronym ? "gu" : "giu");
  return (text) =>
    Array.from(text.matchAll(pattern), ({ index, 0: whole }) => ({
      start: index,
      end: index + whole.length,
      value,
      weight: 1,
    }));
}

/** These can be said of anything, so they count only straight after a word of the question, as in "ER positive". */
export const isGeneric = (name: string): boolean =>
  /^(?:\d+\+?|positive|negative|equivocal|present|absent)$/i.test(name);

/** A question shares these with too many other tests. */
const VAGUE = stemsOf("status result receptor score level test");

const MODIFIERS = /(?:[\s.:=–-]|\b(?:[a-z]+ly|is|are|was|were)\b|(?<![\d.])[\d.]+ ?%)+$/i;
const EARLIER_RESULT = /[,([:%]|\b(?:positive|negative|equivocal|present|absent|\d|i{1,3}|iv)\b/i;

/** The last words that a result can be of: "ER" in "PR negative, ER (SP1): strongly positive". */
function subjectOf(text: string, result: Mention): string {
  const before = withoutAsides(wordsBefore(text, result)).replace(MODIFIERS, "");
  const words = before.split(EARLIER_RESULT).at(-1) ?? "";
  return words
    .trim()
    .split(/\s+(?:and\s+)?/)
    .slice(-3)
    .join(" ");
}

function nameFinder(name: string, keyWords: ReadonlySet<string>): (text: string) => Mention[] {
  if (/^(?:yes|no|others?|unknown)$/i.test(name)) return () => [];
  const find = phraseFinder(name, name);
  if (!isGeneric(name)) return find;
  const telling = [...keyWords].filter((word) => !VAGUE.includes(word));
  const wanted = telling.length > 0 ? new Set(telling) : keyWords;
  const doubtOf = (text: string, { end }: Mention): string | undefined =>
    /^\d[-–]\d/.test(text.slice(end - 1, end + 2)) ? "The text gives a range, and this is its start." : undefined;
  return (text) =>
    find(text)
      .filter((own) => sharedWords(wanted, subjectOf(text, own)) > 0)
      .map((own) => ({ ...own, doubt: doubtOf(text, own) }));
}

/** Where two overlap, the longer counts: "small cell" is not found in "non-small cell". */
export function choiceFinder(
  choices: readonly Choice[],
  { question = "", keyWords = new Set() }: { question?: string; keyWords?: ReadonlySet<string> } = {},
): (text: string) => Mention[] {
  const finders = choices.flatMap((choice) => [
    isCode(choice) ? codeFinder(choice, question) : nameFinder(choice.name, keyWords),
    ...choice.aliases.map((alias) => phraseFinder(alias, choice.name)),
  ]);
  return (text) => {
    const all = finders.flatMap((find) => find(text)).sort((a, b) => a.start - b.start || b.end - a.end);
    let taken = 0;
    return all.filter(({ end }) => {
      const isInside = end <= taken;
      taken = Math.max(taken, end);
      return !isInside;
    });
  };
}
