import { unitsOf } from "./units.ts";
import { oneLine } from "./words.ts";

/** The segmenter's time grows with the square of what it is given. */
const STRETCH = 20_000;
const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** Where sentences start strictly between two offsets. A lone line end is taken for wrapping. */
export function sentenceStarts(text: string, from: number, to: number): number[] {
  const unwrapped = text.slice(from, to).replace(/(?<!\n[ \t]*)\r?\n(?![ \t\r]*\n)/g, (end) => " ".repeat(end.length));
  return Array.from(segmenter.segment(unwrapped), ({ index }) => from + index).filter(
    (start) => start > from && /\S/.test(text.charAt(start)),
  );
}

/**
 * Cuts a text into pieces of about one length and at most `most` characters, which is 100 or more. It cuts between
 * sentences where it can, then at a line end or a stop, then at a space.
 */
export function piecesOf(text: string, most: number): [start: number, end: number][] {
  const pieces: [number, number][] = [];
  let start = 0;
  while (text.length - start > most) {
    const [from, to] = [start, start + most];
    const aim = from + (text.length - from) / Math.ceil((text.length - from) / most);
    const window = text.slice(from, to + 2);
    const after = (pattern: RegExp): number[] =>
      Array.from(window.matchAll(pattern), (match) => from + match.index + match[0].length);
    const usable = (cuts: readonly number[]): number[] => cuts.filter((cut) => cut > from + most / 4 && cut <= to);
    const kinds = [
      () => sentenceStarts(text, from, to + 100),
      () => after(/\n\s*|[.!?;]\s+/g),
      () => after(/\s+/g),
      () => unitsOf(window).map((unit) => from + unit.start),
      () => after(/./gsu),
    ];
    const cuts = kinds.reduce<number[]>((found, kind) => (found.length > 0 ? found : usable(kind())), []);
    start = cuts.reduce((best, cut) => (Math.abs(cut - aim) < Math.abs(best - aim) ? cut : best));
    pieces.push([from, start]);
  }
  return [...pieces, [start, text.length]];
}

/** Each on one line. One of over `most` characters is cut. */
export function sentencesOf(text: string, most = Number.POSITIVE_INFINITY): string[] {
  const starts = piecesOf(text, STRETCH).flatMap(([start, end]) => [start, ...sentenceStarts(text, start, end)]);
  return starts
    .map((start, i) => text.slice(start, starts[i + 1]))
    .flatMap((whole) => piecesOf(whole, most).map(([start, end]) => oneLine(whole.slice(start, end))))
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}
