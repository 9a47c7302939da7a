// What a learner is told of a text. No gold goes into it.
import { at } from "../../../core/at.ts";
import { unit } from "../../../stats/linear.ts";
import { Moments } from "../../../stats/moments.ts";
import type { SparseRow } from "../../../stats/sparse-logistic.ts";
import { stemsOf } from "./bm25.ts";
import { TfIdf } from "./tfidf.ts";

export interface Described {
  readonly id: string;
  readonly text: string;
  readonly vector: readonly number[];
  /** Blend's score for each label. */
  readonly scores: readonly number[];
}

export interface Point {
  readonly row: SparseRow;
  /** Each label's log odds before anything is learnt. */
  readonly offsets: readonly number[];
}

/** How far each kind of feature may move the log odds, as a variance. */
const FREEDOM = { constant: 1.5, words: 16, vector: 10, scores: 0.3 };

/** What the starting log odds are made of: blend's score as it is and standardised, and the likeness to its surest texts. */
const START = { constant: -1.3, raw: 0.3, standard: 0.5, likeness: 0.5 };

type Words = ReadonlyMap<string, number>;

/** `sample` stands for the corpus. A word gets a weight if it is in a `labelled` text and in one more. */
export function featuresOf(
  sample: readonly Described[],
  labelled: readonly Described[],
): { width: number; pointOf(item: Described): Point } {
  const texts = new Map([...sample, ...labelled].map(({ id, text }) => [id, text]));
  const tfidf = new TfIdf(stemsOf, 2);
  for (const text of texts.values()) tfidf.add(text);
  const centre = at(sample, 0).vector.map(
    (_, i) => sample.reduce((sum, { vector }) => sum + at(vector, i), 0) / sample.length,
  );
  const standardise = standardiserOf(sample.map(({ scores }) => scores));
  const likenessOf = likenessToSurest(
    sample.map(({ id, text, scores }) => ({ id, words: tfidf.vector(text), scores: standardise(scores) })),
  );

  const dense = 1 + centre.length + at(sample, 0).scores.length;
  const placeOf = new Map<string, number>();
  for (const { text } of labelled)
    for (const word of tfidf.vector(text).keys()) if (!placeOf.has(word)) placeOf.set(word, dense + placeOf.size);

  function pointOf({ id, text, vector, scores }: Described): Point {
    const [words, standard] = [tfidf.vector(text), standardise(scores)];
    const known = [...words].filter(([word]) => placeOf.has(word));
    const places = Int32Array.from([...Array(dense).keys(), ...known.map(([word]) => placeOf.get(word) ?? 0)]);
    const values = Float32Array.from([
      ...scaled([1], FREEDOM.constant),
      ...scaled(unit(vector.map((value, i) => value - at(centre, i))), FREEDOM.vector),
      ...scaled(standard, FREEDOM.scores),
      ...scaled(
        known.map(([, weight]) => weight),
        FREEDOM.words,
      ),
    ]);
    const offsets = likenessOf(id, words).map(
      (likeness, j) =>
        START.constant + START.raw * at(scores, j) + START.standard * at(standard, j) + START.likeness * likeness,
    );
    return { row: { places, values }, offsets };
  }
  return { width: dense + placeOf.size, pointOf };
}

const scaled = (values: readonly number[], freedom: number): number[] =>
  values.map((value) => value * Math.sqrt(freedom));

function standardiserOf(rows: readonly (readonly number[])[]): (row: readonly number[]) => number[] {
  const columns = at(rows, 0).map((_, j) => rows.reduce((moments, row) => moments.add(at(row, j)), new Moments()));
  return (row) => row.map((value, j) => at(columns, j).standardise(value));
}

/**
 * A label's description has few of the words that its texts use, and the texts that blend is surest of supply the rest.
 * Gives, as a standard score, how much more a text is like those than like all texts. It is never compared with itself.
 */
function likenessToSurest(
  sample: readonly { id: string; words: Words; scores: readonly number[] }[],
): (id: string, words: Words) => number[] {
  const sureness = sample.map(({ scores }) => {
    const best = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(2 * (score - best)));
    const total = odds.reduce((sum, own) => sum + own, 0);
    return odds.map((own) => (own / total) ** 2);
  });
  const totals = at(sureness, 0).map((_, j) => sureness.reduce((sum, own) => sum + at(own, j), 0));
  const weightsOf = new Map(
    sample.map(({ id }, i) => [id, at(sureness, i).map((own, j) => own / at(totals, j) - 1 / sample.length)]),
  );
  const centroids = new Map<string, Float64Array>();
  for (const { id, words } of sample)
    for (const [word, weight] of words) {
      const sums = centroids.get(word) ?? new Float64Array(totals.length);
      centroids.set(word, sums);
      for (const [j, share] of (weightsOf.get(id) ?? []).entries()) sums[j] = at(sums, j) + share * weight;
    }
  function likeness(id: string, words: Words): number[] {
    const sums = totals.map((_, j) => (words.size > 0 ? -(weightsOf.get(id)?.[j] ?? 0) : 0));
    for (const [word, weight] of words)
      for (const [j, own] of centroids.get(word)?.entries() ?? []) sums[j] = at(sums, j) + own * weight;
    return sums;
  }
  const standardise = standardiserOf(sample.map(({ id, words }) => likeness(id, words)));
  return (id, words) => standardise(likeness(id, words));
}
