import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { fractionOf } from "./hash.ts";

/** Draws uniformly from [0, 1). */
export type Random = () => number;

/** The seed is hashed first, since near seeds give near first draws. */
export function seededRandom(...seed: readonly (string | number)[]): Random {
  const generator = xoroshiro128plus(Math.floor(fractionOf(...seed) * 2 ** 32) | 0);
  generator.jump();
  return () => (generator.next() >>> 0) / 2 ** 32;
}

/** The numbers below `length`, shuffled. */
export function orderOf(length: number, random: Random): Int32Array {
  const order = new Int32Array(length);
  for (let i = 0; i < length; i++) {
    const place = Math.floor(random() * (i + 1));
    order[i] = order[place] ?? 0;
    order[place] = i;
  }
  return order;
}
