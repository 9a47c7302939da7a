import { at } from "../../../core/at.ts";
import { setApart, unit } from "../../../stats/linear.ts";
import type { Label } from "../../labels/label-set.ts";
import type { RawScores } from "../types.ts";
import { termsOf } from "./tfidf.ts";

/** Words match by so many first letters, so that "metastatic" is "metastasis" in any language. */
const PREFIX = 6;
/** How slowly repeats of a word stop adding, and how far a text's length counts against it. */
const [SATURATION, LENGTH_WEIGHT] = [3, 0.75];

export const stemsOf = (text: string): string[] => termsOf(text).map((term) => term.slice(0, PREFIX));

/**
 * Learns from the texts how rare the labels' words are, and gives a text's BM25 score for each label. A word that is in
 * every text has the weight `floor`: in a search for one disease, that is the very word that names it.
 */
export function bm25(unsorted: readonly Label[], texts: Iterable<string>, floor: number): (text: string) => RawScores {
  const labels = unsorted.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const queries = labels.map(
    ({ name, aliases, description }) => new Set(stemsOf([name, ...aliases, description].join(" "))),
  );
  const textsWith = new Map(queries.flatMap((query) => [...query].map((stem) => [stem, 0])));
  let [count, words] = [0, 0];
  for (const text of texts) {
    const stems = stemsOf(text);
    count += 1;
    words += stems.length;
    for (const stem of new Set(stems.filter((own) => textsWith.has(own))))
      textsWith.set(stem, (textsWith.get(stem) ?? 0) + 1);
  }
  const rarity = [...textsWith].map(([stem, times]) => ({
    stem,
    weight: floor + Math.log((count + 1) / (times + 0.5)),
  }));
  const vectors = queries.map((query) => unit(rarity.map(({ stem, weight }) => (query.has(stem) ? weight : 0))));
  const apart = rarity.length > 0 ? setApart(vectors) : [];
  const weightsOf = new Map(rarity.map(({ stem }, j) => [stem, apart.map((vector) => at(vector, j))]));

  return (text) => {
    const stems = stemsOf(text);
    const repeats = new Map<string, number>();
    for (const stem of stems) if (weightsOf.has(stem)) repeats.set(stem, (repeats.get(stem) ?? 0) + 1);
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * stems.length) / Math.max(1, words / count));
    const scores = labels.map(() => 0);
    for (const [stem, times] of repeats)
      for (const [i, weight] of (weightsOf.get(stem) ?? []).entries())
        scores[i] = at(scores, i) + (weight * times) / (times + damping);
    return labels.map(({ name }, i) => [name, at(scores, i)]);
  };
}
