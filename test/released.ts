import { fractionOf } from "../src/core/hash.ts";
import { quoteForm } from "../src/core/quotes.ts";
import { scripted, wordEncoder } from "./scripted.ts";

/** Not `x ** 3`, whose last bit differs between versions of Node.js. */
const cube = (x) => x * x * x;

/** A language model whose answers follow from its prompt alone, so that another prompt shows as another answer. */
const hasher = () =>
  scripted("language", () => ({
    model: {
      async choose(prompt, options, { min, max }) {
        const weights = options.map((option) => ({ option, weight: cube(fractionOf(JSON.stringify(prompt), option)) }));
        const total = weights.reduce((sum, { weight }) => sum + weight, 0);
        return weights
          .sort((a, b) => b.weight - a.weight)
          .map(({ option, weight }, rank) => ({
            option,
            probability: weight / total,
            chosen: rank < min || (rank < max && weight / total > 0.3),
          }));
      },
      async quote(prompt, wanted) {
        const words = wanted.passage.match(/[a-z]{6,}/g) ?? [];
        const quoted = words.filter((word) => fractionOf(JSON.stringify(prompt), word) < 0.6);
        const { find } = quoteForm(wanted);
        return { spans: quoted.flatMap((word) => find(word, wanted.types.at(0), 1) ?? []), looped: false };
      },
      write: async (prompt, { seed = 0 }) => ["lung", "skin", "Aged 99"][Math.floor(3 * fractionOf(prompt.item, seed))],
      fits: async () => true,
    },
  }));

/** The models that the runs in `fixtures/released` were made with. */
export const releasedModels = () => ({ words: wordEncoder(), lm: hasher() });
