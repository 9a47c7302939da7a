import { piecesOf } from "../../../core/sentences.ts";
import { wordsOf } from "../../../core/units.ts";
import type { Field } from "../form.ts";
import type { Mention, Place } from "../types.ts";

const PASSAGE = 300;

/** "Tumor" is "tumour", and "size" is "sizes". */
const STEM = 4;

const SMALL_WORDS = new Set(
  "what which when where who how many much is are was were be been does did do has have had the a an of in on at to from for by with and or any there this that it its s".split(
    " ",
  ),
);

export const stemsOf = (text: string): string[] =>
  wordsOf(text).flatMap((word) => (SMALL_WORDS.has(word) ? [] : word.slice(0, STEM)));

export const keyWordsOf = ({ name, question }: Field): Set<string> =>
  new Set(stemsOf(`${name.replaceAll("_", " ")} ${question}`));

export const sharedWords = (keyWords: ReadonlySet<string>, text: string): number =>
  new Set(stemsOf(text).filter((stem) => keyWords.has(stem))).size;

export const passagesOf = (text: string): Place[] => piecesOf(text, PASSAGE).map(([start, end]) => ({ start, end }));

/**
 * What a model reads of a document: all of it or, over `most` characters, the passages that bear on the fields. The
 * fields take turns to pick their next best, so that each has its share.
 */
export function excerptOf(
  text: string,
  most: number,
  fields: readonly { field: Field; mentions: readonly Mention[] }[],
): Place[] {
  if (text.length <= most) return [{ start: 0, end: text.length }];
  const passages = passagesOf(text);
  const rankings = fields.map(({ field, mentions }) => {
    const keyWords = keyWordsOf(field);
    const bearingOf = ({ start, end }: Place): number =>
      sharedWords(keyWords, text.slice(start, end)) +
      2 *
        Math.sqrt(
          mentions.reduce((sum, own) => sum + (start <= own.start && own.start < end ? own.weight + 0.1 : 0), 0),
        );
    return passages
      .map((passage) => ({ passage, bearing: bearingOf(passage) }))
      .sort((a, b) => b.bearing - a.bearing)
      .map(({ passage }) => passage);
  });
  const taken = new Set<Place>();
  let room = most;
  for (const passage of passages.flatMap((_, rank) => rankings.flatMap((ranking) => ranking[rank] ?? []))) {
    if (taken.has(passage)) continue;
    room -= passage.end - passage.start;
    if (room < 0) break;
    taken.add(passage);
  }
  return passages.filter((passage) => taken.has(passage));
}

/** With a mark where something is left out. */
export const textOfExcerpt = (text: string, places: readonly Place[]): string =>
  places
    .map(({ start, end }, i) => (start > (places[i - 1]?.end ?? 0) ? "\n[…]\n" : "") + text.slice(start, end))
    .join("");
