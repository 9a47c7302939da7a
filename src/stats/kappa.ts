import type { Scale, Statistic, Term } from "./bootstrap.ts";
import { type Column, mapColumn } from "./column.ts";
import { hiddenShare } from "./intervals.ts";

export const KAPPA_UNDEFINED = "Both raters always give the same one label, so agreement beyond chance is undefined.";

/** Unweighted Cohen's kappa of two raters' categories, and their raw agreement. An item that is null is left out. */
export function cohenKappa(
  items: Column<readonly [a: number, b: number] | null>,
  categories: number,
): Statistic<"kappa" | "agreement"> {
  const terms = mapColumn(items, (pair): Term[] =>
    pair === null
      ? []
      : [
          [0, 1],
          [1, Number(pair[0] === pair[1])],
          [2 + 2 * pair[0], 1],
          [3 + 2 * pair[1], 1],
        ],
  );
  function chanceOf(sums: Float64Array): number {
    let chance = 0;
    for (let slot = 2; slot < sums.length; slot += 2) chance += (sums[slot] ?? 0) * (sums[slot + 1] ?? 0);
    return chance;
  }
  function values(sums: Float64Array): { kappa: number; agreement: number } {
    const [n = 0, agreeing = 0] = sums;
    const chance = chanceOf(sums);
    return { kappa: (n * agreeing - chance) / (n * n - chance), agreement: agreeing / n };
  }
  function scales(observed: Float64Array): Record<"kappa" | "agreement", Scale> {
    const [n = 0] = observed;
    return { kappa: beyondChance(values(observed).kappa, n, chanceOf(observed) / n ** 2), agreement: { size: n } };
  }
  return { terms, slots: 2 + 2 * categories, values, scales };
}

/**
 * The scale of agreement beyond chance on `n` items, where chance would agree on the share `chance`. One disagreement
 * costs one over the number that chance would give, and one agreement on a rare label adds 1 + `chance` to that number.
 */
export function beyondChance(value: number, n: number, chance: number): Scale {
  const expected = n * (1 - chance);
  return { size: 2 * expected, floor: -1, gain: (1 - value) * hiddenShare(expected / (1 + chance)) };
}
