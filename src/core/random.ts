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
