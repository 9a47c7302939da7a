// Finds the names and aliases of a field's choices.
import { escapeRegExp, fold } from "../../../core/words.ts";
import type { Label } from "../../labels/label-set.ts";
import type { Mention, Place } from "../types.ts";

/** A category such as T2 or N1a. */
const CODE = /^([A-Z]{1,2})(\d)([a-d]?)$/;

export const isCode = ({ name }: Label): boolean => CODE.test(name);

/** What a scanner makes of a digit. */
const LOOK_ALIKES: Readonly<Record<string, string>> = { 0: "Oo", 1: "lI" };

/** A TNM category of any kind, which shows that its neighbour is one too. */
const NEIGHBOUR = "[ycrp]{0,3}[TNM] ?(?:[0-4Xx]|O(?![A-Za-z]))[a-d]?";
const [AFTER_CODE, BEFORE_CODE] = [new RegExp(`${NEIGHBOUR}[ ,;.]{0,3}$`), new RegExp(`^[ ,;.]{0,3}${NEIGHBOUR}`)];

/** A bare code may as well be a block of tissue, a vertebra or an MRI sequence. */
const WEIGHTS = { pathological: 3, inFormula: 2, bare: 0.3 };

function codeFinder({ name }: Label): (text: string) => Mention[] {
  const [, letters = "", digit = "", part = ""] = CODE.exec(name) ?? [];
  const suffix = part ? `[${part}${part.toUpperCase()}]` : "(?:[a-dA-D]\\d?|mic?)?";
  // It starts a word, or follows other categories that do, as in pT2N0. SYNOPTIC holds no pT1.
  const pattern = new RegExp(
    `(?<=(?<![\\p{L}\\p{N}])(?:[ycrp]{0,3}[TNM][\\dXxO][a-d]?){0,2})([yYrR]?[pP] ?|[yr]?c|[yr])?${letters}( ?${digit}|[${LOOK_ALIKES[digit] ?? digit}])${suffix}(?=[^\\p{L}\\p{N}]|$|[ycrp]{0,2}[NM][\\dXxO])`,
    "gu",
  );
  return (text) =>
    [...text.matchAll(pattern)].flatMap(({ index: start, 0: whole, 1: prefix = "", 2: written = "" }) => {
      const end = start + whole.length;
      const inFormula =
        AFTER_CODE.test(text.slice(Math.max(0, start - 12), start)) || BEFORE_CODE.test(text.slice(end, end + 12));
      const weight = /p/i.test(prefix) ? WEIGHTS.pathological : inFormula ? WEIGHTS.inFormula : WEIGHTS.bare;
      // "NO" and "No" are mostly just words.
      const isWord = written !== digit && weight === WEIGHTS.bare;
      return isWord || (/^ ?\d$/.test(written) && /^[.,]\d/.test(text.slice(end, end + 2)))
        ? []
        : { start, end, value: name, weight };
    });
}

/** Case counts only in short capitals, such as ALL. A plural, a hyphen and a line's end don't. */
function phraseFinder(phrase: string, value: string): (text: string) => Mention[] {
  const words = phrase
    .normalize("NFC")
    .split(/[\s-]+/)
    .map(escapeRegExp)
    .join("[\\s-]+");
  const isAcronym = phrase.length <= 4 && phrase !== phrase.toLowerCase() && phrase === phrase.toUpperCase();
  const [before, after] = [
    /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]/u.test(phrase),
    /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]$/u.test(phrase),
  ];
  const pattern = new RegExp(
    `${before ? "(?<![\\p{L}\\p{N}])" : ""}${words}${after ? "(?:e?s)?(?![\\p{L}\\p{N}])" : ""}`,
    isAcronym ? "gu" : "giu",
  );
  return (text) =>
    Array.from(text.matchAll(pattern), ({ index, 0: whole }) => ({
      start: index,
      end: index + whole.length,
      value,
      weight: 1,
    }));
}

const DENIED_BEFORE =
  /\b(?:no|not|without|negative for|free (?:of|from)|absence of|neither|nor)\b(?:(?!\b(?:but|however|with|shows?)\b)[^.;:\n()]){0,50}$/i;
/** The term may go on for a word or two, as in "perineural invasion is not seen". */
const DENIED_AFTER =
  /^(?: (?!and\b|or\b|with\b)[a-z]+){0,2}\s?(?:[:–-]\s*|(?:is|are|was|were) )?(?:absent|negative|none|no(?=\s*(?:[.;,\n]|$))|not (?:identified|seen|present|found|detected|involved))\b/i;

/** Whether English words around it say that it isn't there. */
export const isDenied = (text: string, { start, end }: Place): boolean =>
  DENIED_BEFORE.test(text.slice(Math.max(0, start - 70), start)) || DENIED_AFTER.test(text.slice(end, end + 50));

/** Where two overlap, the longer counts: "small cell" is not found in "non-small cell". */
export function choiceFinder(choices: readonly Label[], { byName }: { byName: boolean }): (text: string) => Mention[] {
  const finders = choices.flatMap((choice) => {
    const phrases = [
      ...new Map(
        [...(byName && !isCode(choice) ? [choice.name] : []), ...choice.aliases].map((own) => [fold(own), own]),
      ).values(),
    ];
    return [
      ...(isCode(choice) ? [codeFinder(choice)] : []),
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
