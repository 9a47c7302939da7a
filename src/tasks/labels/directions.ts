// Labels as an encoder sees them.
import { at } from "../../core/at.ts";
import type { Encoder } from "../../core/model.ts";
import { sentencesOf } from "../../core/sentences.ts";
import type { Choice } from "../../fields/field.ts";
import { setApart, unit } from "../../stats/linear.ts";

/** A label's name, and the phrases whose mean direction stands for it. */
export type LabelPhrases = readonly [name: string, phrases: readonly string[]];

/** Sorted, so that the order of the labels changes neither a score nor an answer's key. */
export function phrasesOf(labels: readonly Choice[], { namesOnly = false } = {}): LabelPhrases[] {
  const phrases = ({ name, aliases, description = "" }: Choice): string[] =>
    namesOnly ? [name] : [name, ...aliases, ...description.split(";").flatMap((part) => sentencesOf(part))];
  return labels.map((label): LabelPhrases => [label.name, phrases(label)]).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The direction of some vectors' mean. */
export const meanDirection = (vectors: readonly Float32Array[]): number[] =>
  unit(Array.from(at(vectors, 0), (_, i) => vectors.reduce((sum, vector) => sum + at(vector, i), 0)));

type Sets = readonly (readonly LabelPhrases[])[];

interface Embedding {
  readonly prefix: string | undefined;
  /** Damps what a set's labels have in common. */
  readonly apart: boolean;
}

const embedded = new WeakMap<Encoder, WeakMap<Sets, Promise<number[][][]>>>();

/** Each label's direction, for each set. They are embedded once for all the items that share `sets`. */
export function directionsOf(encoder: Encoder, sets: Sets, embedding: Embedding): Promise<number[][][]> {
  const known = embedded.get(encoder) ?? new WeakMap();
  embedded.set(encoder, known);
  const directions = known.get(sets) ?? embed(encoder, sets, embedding);
  known.set(sets, directions);
  // A server that failed once may not fail the next item.
  return directions.catch((error: unknown) => {
    known.delete(sets);
    throw error;
  });
}

async function embed(encoder: Encoder, sets: Sets, { prefix, apart }: Embedding): Promise<number[][][]> {
  const directions: number[][][] = [];
  for (const phrased of sets) {
    const means: number[][] = [];
    for (const [, phrases] of phrased) means.push(meanDirection(await encoder.embed(phrases, undefined, prefix)));
    directions.push(apart && means.length > 0 ? setApart(means) : means);
  }
  return directions;
}
