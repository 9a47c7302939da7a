import type { Label, Tier } from "../../labels/label-set.ts";
import type { Rule } from "../../method.ts";
import type { ClassifyOptions } from "../options.ts";
import type { Prediction, RawScores, ScoredRow } from "../types.ts";
import { scoreRule } from "./score-rule.ts";

export const tfidfRule = (options: ClassifyOptions, tier: Tier): Rule<ScoredRow<unknown>, Prediction> => ({
  fit(rows) {
    const words = new TfIdf();
    for (const { text } of rows()) words.add(text);
    const score = words.scorer(tier.labels);
    return scoreRule(options, tier, ({ text }: ScoredRow<unknown>) => score(text)).fit(rows);
  },
});

/** Runs of two or more letters or digits, and each Han character alone. */
export function termsOf(text: string): string[] {
  return (
    text
      .normalize("NFC")
      .toLowerCase()
      .match(/\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}_]){2,}/gu) ?? []
  );
}

/** Word weights learnt from the data set's texts, as scikit-learn's `TfidfVectorizer(sublinear_tf=True)` has them. */
export class TfIdf {
  readonly #textsWith = new Map<string, number>();
  readonly #termsOf: typeof termsOf;
  readonly #fewest: number;
  #texts = 0;

  /** A term counts if it is in at least `fewest` texts. */
  constructor(split = termsOf, fewest = 1) {
    this.#termsOf = split;
    this.#fewest = fewest;
  }

  add(text: string): void {
    this.#texts += 1;
    for (const term of new Set(this.#termsOf(text))) {
      const count = this.#textsWith.get(term);
      // A new key is copied, since a slice would keep its whole text in memory.
      this.#textsWith.set(count === undefined ? Buffer.from(term).toString() : term, (count ?? 0) + 1);
    }
  }

  /** Gives the cosine of a text with each label's name, aliases and description. */
  scorer(labels: readonly Label[]): (text: string) => RawScores {
    const vectors = labels.map(({ name, aliases, description = "" }) => ({
      name,
      weights: [...this.vector([name, ...aliases, description].join(" "))],
    }));
    return (text) => {
      const vector = this.vector(text);
      return vectors.map(({ name, weights }) => [
        name,
        weights.reduce((sum, [term, weight]) => sum + weight * (vector.get(term) ?? 0), 0),
      ]);
    };
  }

  /** Each known word's weight in a text. The squares add up to 1. */
  vector(text: string): Map<string, number> {
    const vector = new Map<string, number>();
    for (const term of this.#termsOf(text))
      if ((this.#textsWith.get(term) ?? 0) >= this.#fewest) vector.set(term, (vector.get(term) ?? 0) + 1);
    let squares = 0;
    for (const [term, count] of vector) {
      const weight = (1 + Math.log(count)) * (1 + Math.log((1 + this.#texts) / (1 + (this.#textsWith.get(term) ?? 0))));
      vector.set(term, weight);
      squares += weight ** 2;
    }
    for (const [term, weight] of vector) vector.set(term, weight / Math.sqrt(squares));
    return vector;
  }
}
