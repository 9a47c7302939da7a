import { runsOf, wordsOf } from "../core/units.ts";

/**
 * Tells whether a document is the same text as `own`, or one holds the other: half of the shorter one's runs of five
 * words are in both. Case, marks and spacing don't count, so it knows an abstract that was exported another way.
 */
export function ownTextTest(own: string): (document: string) => boolean {
  const words = wordsOf(own);
  const runs = runsOf(words);
  return (document) => {
    const other = wordsOf(document);
    const theirs = runsOf(other);
    if (runs.size === 0 || theirs.size === 0) {
      const [short, long] = words.length < other.length ? [words, other] : [other, words];
      const place = ` ${long.join(" ")} `.indexOf(` ${short.join(" ")} `);
      // One or two words are in many documents, so they have to open it, as a title does.
      return short.length > 2 ? place >= 0 : short.length > 0 && place === 0;
    }
    return 2 * [...theirs].filter((run) => runs.has(run)).length >= Math.min(runs.size, theirs.size);
  };
}
