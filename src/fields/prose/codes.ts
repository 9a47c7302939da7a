// Finds a category such as T2 or N1a, however a report writes it.
import type { Choice, Mention } from "../field.ts";

const CODE = /^([A-Z]{1,2})(\d)([a-d]?)$/;

export const isCode = ({ name }: Pick<Choice, "name">): boolean => CODE.test(name);

/** What a scanner makes of a digit. */
const LOOK_ALIKES: Readonly<Record<string, string>> = { 0: "Oo", 1: "lI" };

/** A TNM category of another kind shows that its neighbour is one too. A list such as "T1, T2" shows nothing. */
const NEIGHBOUR = "[ycrp]{0,3}([TNM]) ?(?:[0-4Xx]|O(?![A-Za-z]))[a-d]?";
const [AFTER_CODE, BEFORE_CODE] = [new RegExp(`${NEIGHBOUR}[ ,;.]{0,3}$`), new RegExp(`^[ ,;.]{0,3}${NEIGHBOUR}`)];

/** As in "Pathological T: T2" or "Stage (7th edition): N0". */
const HEADING =
  /\b(?:(?:clinical|pathologic\w*)(?: [tnm][.:]?)?(?: stag(?:e|ing))?|stag(?:e|ing)|category)(?: ?\([^()]*\))? ?:? ?$/;

/** A bare code may as well be a block of tissue, a vertebra or an MRI sequence. */
const WEIGHTS = { prefixed: 3, inFormula: 2, bare: 0.3 };

const [AROUND, LONGEST_HEADING] = [14, 40];

/** A match, with the text on each side. */
interface Match {
  readonly before: string;
  /** In lower case. */
  readonly heading: string | undefined;
  readonly prefix: string;
  readonly letters: string;
  /** The digit, or what stands for it. */
  readonly digit: string;
  readonly after: string;
  /** As in "N stage: 1". */
  readonly isSpeltOut: boolean;
}

function patternOf(name: string): RegExp {
  const [, letters = "", digit = "", part = ""] = CODE.exec(name) ?? [];
  // It starts a word, or follows other categories that do, as in pT2N0. SYNOPTIC holds no pT1.
  const start = String.raw`(?<=(?<![\p{L}\p{N}])(?:[ycrp]{0,3}[TNM][\dXxO][a-d]?){0,2})`;
  const prefix = "([yYrR]?[pP] ?|[yr]?c|[yr])?";
  const number = `(?: (?:[Ss]tage|[Cc]ategory):)?( ?${digit}|[${LOOK_ALIKES[digit] ?? digit}])`;
  const suffix = part ? `[${part}${part.toUpperCase()}]` : String.raw`(?:[a-dA-D]\d?|mic?)?`;
  const end = String.raw`(?=[^\p{L}\p{N}]|$|[ycrp]{0,2}[NM][\dXxO])`;
  return new RegExp(start + prefix + letters + number + suffix + end, "gu");
}

/** c for clinical or p for pathological, if it says. The first prefix of a formula holds for the rest, as in cT2N1. */
function basisOf({ prefix, before, heading }: Match): string | undefined {
  const inFormula = /([cp])(?:[TN][\dXxO][a-d]?)+$/.exec(before)?.[1];
  return /[cp]/.exec(prefix.toLowerCase())?.[0] ?? inFormula ?? /^(?:clinical|pathologic)/.exec(heading ?? "")?.[0][0];
}

function isInFormula({ before, letters, digit, after }: Match): boolean {
  const [[, last = letters], [, next = letters]] = [AFTER_CODE.exec(before) ?? [], BEFORE_CODE.exec(after) ?? []];
  if (!/o/i.test(digit)) return last !== letters || next !== letters;
  // "NO" and "No" are mostly just words, also straight before a formula or after one.
  const startsSentence = /\W$/.test(before) && /^(?: \p{L}|\. of\b)/u.test(after);
  return next === "M" || (last !== letters && !startsSentence);
}

/** Under a heading too, "No" and "NO tumour" are words. */
function isUnderHeading({ heading, digit, after }: Match): boolean {
  const isWord = digit === "o" || (digit === "O" && /^ \p{L}/u.test(after));
  return heading !== undefined && !isWord;
}

/** 0 where it is something else than the category that is asked for. */
function weightOf(match: Match, wantedBasis: string | undefined): number {
  const { prefix, digit, after, isSpeltOut } = match;
  const basis = basisOf(match);
  const isOtherBasis = wantedBasis !== undefined && basis !== undefined && basis !== wantedBasis;
  const isDecimal = /\d/.test(digit) && /^[.,]\d/.test(after);
  const isSequence = /^[ -](?:weighted|hyperinten|hypointen|signal|flair)/i.test(after);
  if (isOtherBasis || isDecimal || isSequence) return 0;
  if (prefix !== "" && basis === (wantedBasis ?? "p")) return WEIGHTS.prefixed;
  if (isSpeltOut || isInFormula(match) || isUnderHeading(match)) return WEIGHTS.inFormula;
  return /^\d$/.test(digit) ? WEIGHTS.bare : 0;
}

export function codeFinder({ name }: Choice, question: string): (text: string) => Mention[] {
  const pattern = patternOf(name);
  const letters = name.replace(/\d.*/, "");
  const wantedBasis = /\bpatholog/i.test(question) ? "p" : /\bclinical/i.test(question) ? "c" : undefined;
  return (text) =>
    [...text.matchAll(pattern)].flatMap(({ index: start, 0: whole, 1: prefix = "", 2: digit = "" }) => {
      const end = start + whole.length;
      const [before, after] = [text.slice(Math.max(0, start - AROUND), start), text.slice(end, end + AROUND)];
      const heading = HEADING.exec(text.slice(Math.max(0, start - LONGEST_HEADING), start).toLowerCase())?.[0];
      const isSpeltOut = whole.includes(":");
      const weight = weightOf({ before, heading, prefix, letters, digit, after, isSpeltOut }, wantedBasis);
      const isOfTwo = /^[-/][a-z]?[TN]?\d(?!\d|[/.]\d)/.test(after);
      const doubt = isOfTwo ? "The text gives two categories, and this is the first." : undefined;
      const isWritten = weight > WEIGHTS.bare;
      return weight > 0 ? { start, end, value: name, weight, isWritten, isLoose: !isWritten, doubt } : [];
    });
}
