// Each record as numbers: the weights of its words, its title's meaning, and a constant. The criteria are one more row.
import { at } from "../../core/at.ts";
import { inner } from "../../stats/linear.ts";
import { addTo, product, type SparseRow } from "../../stats/sparse-logistic.ts";
import type { Features } from "../../stats/svm.ts";
import type { Meaning } from "./types.ts";

/** Runs of two or more letters or digits, and each Han character alone. */
const TERM = /[\p{L}\p{N}]{2,}/gu;
const HAN = /\p{Script=Han}/gu;
const FEWEST_RECORDS = 2;
/** The length of a title's meaning, against 1 for the words. */
const MEANING = 0.5;

export interface Words {
  readonly width: number;
  readonly rows: readonly SparseRow[];
}

/** TF-IDF with logarithms of the counts. The criteria take the records' weights. */
export function wordsOf(texts: readonly string[], criteria: string): Words {
  const [numbers, recordsWith, counts] = [new Map<string, number>(), [] as number[], [] as number[]];
  const counted = [...texts, criteria].map((text, row): SparseRow => {
    const found: number[] = [];
    for (const term of text.toLowerCase().replace(HAN, " $&$& ").match(TERM) ?? []) {
      const number = numbers.get(term) ?? numbers.set(term, numbers.size).size - 1;
      if (!counts[number]) found.push(number);
      counts[number] = (counts[number] ?? 0) + 1;
    }
    const values = new Float32Array(found.length);
    for (const [i, number] of found.entries()) {
      values[i] = 1 + Math.log(at(counts, number));
      recordsWith[number] = (recordsWith[number] ?? 0) + Number(row < texts.length);
      counts[number] = 0;
    }
    return { places: Int32Array.from(found), values };
  });
  const rarity = recordsWith.map((count) =>
    count < FEWEST_RECORDS ? 0 : 1 + Math.log((1 + texts.length) / (1 + count)),
  );
  for (const { places, values } of counted) {
    for (let i = 0; i < places.length; i++) values[i] = at(values, i) * at(rarity, at(places, i));
    scaleTo(values, 1);
  }
  return { width: numbers.size, rows: counted };
}

function scaleTo(values: Float32Array, length: number): Float32Array {
  const factor = length / (Math.sqrt(inner(values, values)) || 1);
  for (let i = 0; i < values.length; i++) values[i] = factor * (values[i] ?? 0);
  return values;
}

/** What all the titles share is taken out. A record that the encoder failed on has zeros. */
function centred(meanings: readonly (Meaning | undefined)[]): Float32Array[] {
  const known = meanings.filter((own) => own !== undefined);
  const mean = new Float32Array(known[0]?.title.length ?? 0);
  for (const { title } of known)
    for (let i = 0; i < mean.length; i++) mean[i] = (mean[i] ?? 0) + (title[i] ?? 0) / known.length;
  const vectors = [...meanings.map((own) => own?.title), known[0]?.criteria];
  return vectors.map((vector = mean) =>
    scaleTo(
      vector.map((own, i) => own - (mean[i] ?? 0)),
      MEANING,
    ),
  );
}

/** The weights have the words first, then the constant, and then the meaning. */
export function featuresOf({ width, rows }: Words, meanings: readonly (Meaning | undefined)[] = []): Features {
  const vectors = centred(meanings);
  const [nothing, start] = [new Float32Array(), width + 1];
  const squares = rows.map(
    ({ values }, row) => 1 + inner(values, values) + inner(vectors[row] ?? nothing, vectors[row] ?? nothing),
  );
  return {
    width: start + (vectors[0]?.length ?? 0),
    square: (row) => at(squares, row),
    product(row, weights) {
      const vector = vectors[row] ?? nothing;
      let sum = product(at(rows, row), weights) + at(weights, width);
      for (let i = 0; i < vector.length; i++) sum += (vector[i] ?? 0) * (weights[start + i] ?? 0);
      return sum;
    },
    addTo(weights, row, times) {
      const vector = vectors[row] ?? nothing;
      addTo(weights, at(rows, row), times);
      weights[width] = at(weights, width) + times;
      for (let i = 0; i < vector.length; i++) weights[start + i] = (weights[start + i] ?? 0) + times * (vector[i] ?? 0);
    },
  };
}
