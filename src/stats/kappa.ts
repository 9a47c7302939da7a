import type { Statistic, Term } from "./bootstrap.ts";
import { type Column, mapColumn } from "./column.ts";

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
  function values(sums: Float64Array): { kappa: number; agreement: number } {
    const [n = 0, agreeing = 0] = sums;
    let chance = 0;
    for (let slot = 2; slot < sums.length; slot += 2) chance += (sums[slot] ?? 0) * (sums[slot + 1] ?? 0);
    return { kappa: (n * agreeing - chance) / (n * n - chance), agreement: agreeing / n };
  }
  return { terms, slots: 2 + 2 * categories, values };
}
