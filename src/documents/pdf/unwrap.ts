// Undoes what the width of the page did to the sentences.

/** Before these, a hyphen is the word's own. */
const WHOLE_WORDS = /^(?:non|well|ill|high|low|self|cross|long|short|\p{L}+ly)$/iu;

/**
 * Joins a line that starts with a small letter to the one before, and a word that a hyphen parts. The hyphen stays after
 * a digit or a capital, as in "2-3 cm" and "ER-positive", and where the text has both halves as words.
 */
export function unwrap(text: string): string {
  const broken = /(?<![\p{L}\d])([\p{L}\d]+)[-‐]\n([\p{L}\d]+)/gu;
  const words = new Set(
    text
      .replace(broken, " ")
      .toLowerCase()
      .match(/\p{L}+/gu),
  );
  function mend(whole: string, start: string, end: string): string {
    const isSplitWord = /\p{Ll}$/u.test(start)
      ? /^\p{Ll}/u.test(end)
      : /^\p{Lu}{4,}$/u.test(start) && /^\p{Lu}+$/u.test(end);
    // "ER-" may be a result, with the next one on the next line.
    if (!isSplitWord) return /^\p{Lu}/u.test(end) ? whole : `${start}-${end}`;
    const [first, second] = [start.toLowerCase(), end.toLowerCase()];
    const isCompound =
      !words.has(first + second) && (WHOLE_WORDS.test(start) || (words.has(first) && words.has(second)));
    return start + (isCompound ? "-" : "") + end;
  }
  return text.replace(broken, mend).replace(/(?<=[\p{L}\d,)])\n(?=\p{Ll}(?!\p{Lu})[^\n\t]*(?:\n|$))/gu, " ");
}
