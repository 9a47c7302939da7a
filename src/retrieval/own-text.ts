import { wordsOf } from "../core/units.ts";

const RUN = 5;

/**
 * Tells whether a document is the same text as `own`, or one holds the other: half of the shorter one's runs of five
 * words are in both. Case, marks and spacing don't count, so it knows an abstract that was exported another way.
 */
export function ownTextTest(own: string): (document: string) => boolean {
  const words = wordsOf(own);
  const runs = runsOf(words);
  return (document) => {
    const other = wordsOf(document);
    const fewest = Math.min(words.length, other.length);
    // A few words are in many documents, so they have to open it, as a title does.
    if (fewest < RUN) return fewest > 0 && words.slice(0, fewest).every((word, i) => word === other[i]);
    const theirs = runsOf(other);
    return 2 * [...theirs].filter((run) => runs.has(run)).length >= Math.min(runs.size, theirs.size);
  };
}

function runsOf(words: readonly string[]): Set<string> {
  return new Set(words.slice(RUN - 1).map((_, i) => words.slice(i, i + RUN).join(" ")));
}
