// Finds numbers in running text, each one whole.

import { fold } from "../../core/words.ts";
import { parseNumber } from "../../data/table/values.ts";
import type { Place } from "../field.ts";
import { joinedDoubts } from "../values.ts";

export interface Figure extends Place {
  readonly value: number;
  /** The digits or the words, without the limit and the sign that the place may start with. */
  readonly written: string;
  readonly isNegated: boolean;
  /** Whether a letter comes straight before it, as in A8. */
  readonly isInWord: boolean;
  readonly doubt: string | undefined;
}

const ONES =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
export const NUMBER_WORD = String.raw`(?<!\p{L})(?:(?:${TENS.join("|")})(?:[ -](?:${ONES.slice(1, 10).join("|")}))?|${ONES.join("|")})(?!\p{L})`;
const DIGITS = String.raw`[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.\d+)?(?!\d)|\d+(?:[.,·]\d+)?|(?<![\p{L}\d])\.\d+`;
const LIMIT = String.raw`[<>]/?=?|[≤≥]|\b(?:(?:no )?(?:less|more|greater) than|at least|at most|up to|under|below|over|above)(?=\s)`;
const FIGURE = new RegExp(
  String.raw`(?:(?<limit>${LIMIT})\s?)?(?<sign>(?<=[\s(=:]|^)[-−](?=\d))?(?<!\d[.,·]?)(?<written>${DIGITS}|${NUMBER_WORD})`,
  "giu",
);

/** The decimal mark that the text's other numbers show, if they show just one. */
function decimalMarkOf(text: string): string | undefined {
  const marks = [".", ","].filter((mark) => new RegExp(String.raw`\d[${mark}]\d\d?(?![\d.,]?\d)`).test(text));
  return marks.length === 1 ? marks[0] : undefined;
}

function countOf(words: string): number {
  const each = fold(words).split(/[ -]/);
  return each.reduce((sum, word) => sum + (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : ONES.indexOf(word)), 0);
}

export function figuresIn(text: string): Figure[] {
  const mark = decimalMarkOf(text);
  return Array.from(text.matchAll(FIGURE), ({ index: start, 0: whole, groups: { limit, sign, written = "" } = {} }) => {
    const plain = written.replace("·", ".");
    const [byPoint, byComma] = [parseNumber(plain, "."), parseNumber(plain, ",")];
    const isOpen = /^[1-9]\d{0,2}[.,]\d{3}$/.test(plain);
    const value = (isOpen && mark === "," ? byComma : byPoint) ?? byComma ?? countOf(written);
    const doubts = [
      limit && "The text gives a limit, and this is the limit itself.",
      isOpen && mark === undefined && `${written} is taken for ${value}.`,
      /\d ?\. ?$/.test(text.slice(Math.max(0, start - 3), start + Number(written.startsWith(".")))) &&
        "It may be the end of a number that is broken by a space.",
      sign && text[start - 1] === ":" && "The dash after the colon may or may not be a minus.",
      /^\d+ \d/.test(written) && `${written} is taken for one number.`,
    ];
    return {
      start,
      end: start + whole.length,
      value,
      written,
      isNegated: sign !== undefined,
      isInWord: !limit && /\p{L}/u.test(text[start - 1] ?? ""),
      doubt: joinedDoubts(doubts),
    };
  });
}
