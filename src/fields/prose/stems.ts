import { wordsOf } from "../../core/units.ts";
import type { Field } from "../field.ts";

/** "Tumor" is "tumour", and "size" is "sizes". */
const STEM = 4;

const SMALL_WORDS = new Set(
  "what which when where who how many much is are was were be been does did do has have had the a an of in on at to from for by with and or any there this that it its s".split(
    " ",
  ),
);

export const stemsOf = (text: string): string[] =>
  wordsOf(text).flatMap((word) => (SMALL_WORDS.has(word) ? [] : word.slice(0, STEM)));

export const keyWordsOf = ({ name, question }: Pick<Field, "name" | "question">): Set<string> =>
  new Set(stemsOf(`${name.replaceAll("_", " ")} ${question}`));

export const sharedWords = (keyWords: ReadonlySet<string>, text: string): number =>
  new Set(stemsOf(text).filter((stem) => keyWords.has(stem))).size;
