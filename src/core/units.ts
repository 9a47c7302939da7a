/** A word, a mark, or one character of a script that puts no spaces between words. Offsets are UTF-16. */
export interface Unit {
  readonly start: number;
  readonly end: number;
  readonly isMark: boolean;
  /** `WORD` for a word, and 1 for anything else. */
  readonly size: number;
}

export const WORD = 3;

// Korean has spaces, but joins particles to its nouns. Dictionaries cut medical terms in the wrong places, so none is used.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
  .map((script) => `\\p{sc=${script}}`)
  .concat("ー")
  .join("");
const LETTER = `(?![${UNSPACED}])[\\p{L}\\p{N}]\\p{M}*|(?<=\\d)\\.(?=\\d)`;
const UNIT = new RegExp(`((?:${LETTER}){1,64})|([${UNSPACED}])\\p{M}*|[^\\s\\p{Cc}\\p{Cs}]\\p{M}*`, "gu");

/** Entities begin and end where these do. White space and control characters lie between them. */
export function unitsOf(text: string): Unit[] {
  return Array.from(text.matchAll(UNIT), ({ index, 0: all, 1: word, 2: character }) => ({
    start: index,
    end: index + all.length,
    isMark: (word ?? character) === undefined,
    size: word === undefined ? 1 : WORD,
  }));
}

/** A text's words in lower case, without its marks. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase();
  return unitsOf(plain).flatMap(({ start, end, isMark }) => (isMark ? [] : [plain.slice(start, end)]));
}

/** Every run of five words. A text with fewer has none. */
export function runsOf(words: readonly string[]): Set<string> {
  return new Set(words.slice(4).map((_, i) => words.slice(i, i + 5).join(" ")));
}

/** Converts a text's offsets between UTF-16, which JavaScript counts, and code points, which users' files count. */
export function offsetsOf(text: string): { toPoints(offset: number): number; toUtf16(offset: number): number } {
  const pairs = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), ({ index }) => index);
  return {
    toPoints: (offset) => offset - pairs.filter((index) => index < offset).length,
    toUtf16: (offset) => offset + pairs.filter((index, before) => index - before < offset).length,
  };
}
