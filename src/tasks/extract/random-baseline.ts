import { at } from "../../core/at.ts";
import { seededRandom } from "../../core/random.ts";
import { offsetsOf, unitsOf } from "../../core/units.ts";
import { type Entity, type ExtractItem, inOrder } from "./types.ts";

/** Guesses spans at the gold's rate and lengths, anywhere in a text, and gives each any of the types. */
export class RandomSpans {
  #words = 0;
  /** How many gold entities are this many words long. */
  readonly #lengths = new Map<number, number>();
  #entities = 0;

  add({ input: { text }, gold }: ExtractItem): void {
    if (gold === undefined) return;
    const words = wordSpans(text);
    this.#words += words.length;
    this.#entities += gold.length;
    for (const entity of gold) {
      const length = Math.max(1, words.filter(([start, end]) => start < entity.end && entity.start < end).length);
      this.#lengths.set(length, (this.#lengths.get(length) ?? 0) + 1);
    }
  }

  guess({ id, input: { text }, gold }: ExtractItem, types: readonly string[], seed: number): Entity[] {
    if (gold === undefined || this.#words === 0) return [];
    const random = seededRandom("random spans", seed, id);
    const words = wordSpans(text);
    const lengths = [...this.#lengths].sort(([a], [b]) => a - b);
    const count = Math.floor((words.length * this.#entities) / this.#words + random());
    const guesses = Array.from({ length: words.length > 0 ? count : 0 }, (): Entity => {
      let draw = random() * this.#entities;
      const [drawn = 1] =
        lengths.find(([, times]) => {
          draw -= times;
          return draw < 0;
        }) ?? [];
      const length = Math.min(drawn, words.length);
      const first = Math.floor(random() * (words.length - length + 1));
      return {
        start: at(words, first)[0],
        end: at(words, first + length - 1)[1],
        type: at(types, Math.floor(random() * types.length)),
      };
    });
    return inOrder(guesses);
  }
}

function wordSpans(text: string): [start: number, end: number][] {
  const { toPoints } = offsetsOf(text);
  return unitsOf(text).flatMap(({ start, end, isMark }) => (isMark ? [] : [[toPoints(start), toPoints(end)]]));
}
