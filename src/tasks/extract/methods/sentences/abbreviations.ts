/** A short form in brackets, as in `cystic fibrosis (CF)`. */
export interface Abbreviation {
  readonly short: string;
  /** The words that its letters spell. `myotonic dystrophy (DM)` has none. */
  readonly long: string | undefined;
  /** Where the words before its bracket end, in UTF-16. */
  readonly after: number;
}

const IN_BRACKETS = /\(\s*([^\s();,]{2,10})\s*[);,]/gu;
/** No long form is longer, in characters. */
const REACH = 200;

/** Long forms follow Schwartz and Hearst's rule: the short form's letters occur in order in the words before its bracket. */
export function abbreviationsIn(text: string): Abbreviation[] {
  return Array.from(text.matchAll(IN_BRACKETS)).flatMap(({ index, 1: short = "" }) => {
    const from = Math.max(0, index - REACH);
    const before = text.slice(from, index).trimEnd();
    const long = /\p{Lu}/u.test(short) ? longFormOf(short, before) : undefined;
    // With no words to spell it, only its capitals tell a short form from an aside such as (Table), (T2) or (n=40).
    const looksShort = /^\p{L}[\p{L}\p{N}-]*$/u.test(short) && /\p{Lu}.*\p{Lu}/u.test(short);
    return long !== undefined || looksShort ? [{ short, long, after: from + before.length }] : [];
  });
}

/** The shortest ending of `before` that has the letters of `short` in order, and begins with the first of them. */
function longFormOf(short: string, before: string): string | undefined {
  const letters = short.toLowerCase().match(/[\p{L}\p{N}]/gu) ?? [];
  if (letters.length < 2) return undefined;
  const mostWords = Math.min(letters.length + 5, 2 * letters.length);
  const wordStarts = Array.from(before.matchAll(/[\p{L}\p{N}]+/gu), ({ index }) => index);
  for (const start of wordStarts.reverse()) {
    const ending = before.slice(start);
    if (ending.split(/\s+/).length > mostWords || /[().;]/.test(ending)) return undefined;
    if (spells(letters, ending.toLowerCase())) return ending;
  }
  return undefined;
}

function spells(letters: readonly string[], words: string): boolean {
  let matched = 0;
  for (const character of words) {
    if (character === letters[matched]) matched += 1;
    else if (matched === 0) return false;
  }
  return matched === letters.length;
}
