// Finds the names and aliases of a field's choices.
import { escapeRegExp, fold } from "../../../core/words.ts";
import type { Label } from "../../labels/label-set.ts";
import type { Mention } from "../types.ts";

/** A category such as T2 or N1a. */
const CODE = /^([A-Z]{1,2})(\d)([a-d]?)$/;

export const isCode = ({ name }: Label): boolean => CODE.test(name);

/** What a scanner makes of a digit. */
const LOOK_ALIKES: Readonly<Record<string, string>> = { 0: "Oo", 1: "lI" };

/** A TNM category of any kind, which shows that its neighbour is one too. */
const NEIGHBOUR = "[ycrp]{0,3}[TNM] ?(?:[0-4Xx]|O(?![A-Za-z]))[a-d]?";
const [AFTER_CODE, BEFORE_CODE] = [new RegExp(`${NEIGHBOUR}[ ,;.]{0,3}$`), new RegExp(`^[ ,;.]{0,3}${NEIGHBOUR}`)];

/** A bare code may as well be a block of tissue, a vertebra or an MRI sequence. */
const WEIGHTS = { marked: 3, inFormula: 2, bare: 0.3 };

/** Which prefix a question asks for, if it says: c for a clinical category, and p for a pathological one. */
const basisOf = (question: string): string | undefined =>
  /\bpatholog/i.test(question) ? "p" : /\bclinical/i.test(question) ? "c" : undefined;

/** The prefix of a formula's first category holds for the rest, as in cT2N1. */
const PREFIX = /([cp])(?: ?[TN] ?[\dXxO][a-d]?)*$/;

function codeFinder({ name }: Label, basis: string | undefined): (text: string) => Mention[] {
  const [, letters = "", digit = "", part = ""] = CODE.exec(name) ?? [];
  const suffix = part ? `[${part}${part.toUpperCase()}]` : "(?:[a-dA-D]\\d?|mic?)?";
  // It starts a word, or follows other categories that do, as in pT2N0. SYNOPTIC holds no pT1.
  const pattern = new RegExp(
    `(?<=(?<![\\p{L}\\p{N}])(?:[ycrp]{0,3}[TNM][\\dXxO][a-d]?){0,2})([yYrR]?[pP] ?|[yr]?c|[yr])?${letters}(?: (?:[Ss]tage|[Cc]ategory):)?( ?${digit}|[${LOOK_ALIKES[digit] ?? digit}])${suffix}(?=[^\\p{L}\\p{N}]|$|[ycrp]{0,2}[NM][\\dXxO])`,
    "gu",
  );
  return (text) =>
    [...text.matchAll(pattern)].flatMap(({ index: start, 0: whole, 1: prefix = "", 2: written = "" }) => {
      const end = start + whole.length;
      const [before, after] = [text.slice(Math.max(0, start - 12), start), text.slice(end, end + 12)];
      const ownBasis = PREFIX.exec(prefix ? prefix.toLowerCase().trim() : before)?.[1];
      const isOtherBasis =
        basis !== undefined &&
        ownBasis !== undefined &&
        ownBasis !== basis &&
        (prefix !== "" || /[\dXxO][a-d]?$/.test(before));
      const inFormula = whole.includes(":") || AFTER_CODE.test(before) || BEFORE_CODE.test(after);
      const isMarked = ownBasis === (basis ?? "p") && prefix !== "";
      const weight = isMarked ? WEIGHTS.marked : inFormula ? WEIGHTS.inFormula : WEIGHTS.bare;
      // "NO" and "No" are mostly just words, also straight after a formula.
      const startsSentence = /\W$/.test(before) && /^ \p{L}/u.test(after) && !BEFORE_CODE.test(after);
      const isWord = written !== digit && !isMarked && (!inFormula || (/o/i.test(written) && startsSentence));
      const isDecimal = /^ ?\d$/.test(written) && /^[.,]\d/.test(after);
      const doubt = /^[-/][a-z]?[TN]?\d(?!\d|[/.]\d)/.test(after)
        ? "The text gives two categories, and this is the first."
        : undefined;
      const isSequence = /^[ -](?:weighted|hyperinten|hypointen|signal|flair)/i.test(after);
      return isWord || isDecimal || isSequence || isOtherBasis ? [] : { start, end, value: name, weight, doubt };
    });
}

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
  const [before, after] = [
    /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]/u.test(phrase),
    /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d-]$/u.test(phrase),
  ];
  const inText = `${before ? "(?<![\\p{L}\\p{N}]|\\d[.,](?=\\d))" : ""}${words}${after ? "(?:e?s)?(?![\\p{L}\\p{N}]|(?<=\\d)[.,]\\d)" : ""}`;
  const pattern = ROMAN.test(phrase)
    ? new RegExp(`(?<=^|(?:stage|grade|group|class|type|figo|nyha):? )${phrase}(?:[a-c]\\d?)?(?![\\p{L}\\p{N}])`, "giu")
    : new RegExp(inText, isAcronym ? "gu" : "giu");
  return (text) =>
    Array.from(text.matchAll(pattern), ({ index, 0: whole }) => ({
      start: index,
      end: index + whole.length,
      value,
      weight: 1,
    }));
}

/** Where two overlap, the longer counts: "small cell" is not found in "non-small cell". */
export function choiceFinder(
  choices: readonly Label[],
  { byName, question = "" }: { byName: boolean; question?: string },
): (text: string) => Mention[] {
  const finders = choices.flatMap((choice) => {
    const phrases = [
      ...new Map(
        [...(byName && !isCode(choice) ? [choice.name] : []), ...choice.aliases].map((own) => [fold(own), own]),
      ).values(),
    ];
    return [
      ...(isCode(choice) ? [codeFinder(choice, basisOf(question))] : []),
      ...phrases.map((phrase) => phraseFinder(phrase, choice.name)),
    ];
  });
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
