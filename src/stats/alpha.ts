import type { Scale, Statistic, Term } from "./bootstrap.ts";
import { type Column, countWhere, mapColumn } from "./column.ts";
import { beyondChance } from "./kappa.ts";

export const ALPHA_UNDEFINED = "No item has two valid answers, or they are all the same one label.";

/** Nominal Krippendorff's alpha. An item has a category from each rater, or null where the rating is missing. */
export function krippendorffAlpha(items: Column<readonly (number | null)[]>, categories: number): Statistic<"alpha"> {
  // Slot 0 sums the observed disagreement, and the others count each category's pairable ratings.
  const terms = mapColumn(items, (ratings): Term[] => {
    const given = ratings.filter((rating) => rating !== null);
    if (given.length < 2) return [];
    const unlike = given.reduce((sum, a) => sum + given.filter((b) => b !== a).length, 0);
    return [[0, unlike / (given.length - 1)], ...given.map((rating): Term => [1 + rating, 1])];
  });
  function pairsOf(sums: Float64Array): { n: number; unlike: number } {
    let [n, alike] = [0, 0];
    for (const count of sums.subarray(1)) {
      n += count;
      alike += count * count;
    }
    return { n, unlike: n * n - alike };
  }
  function values(sums: Float64Array): { alpha: number } {
    const { n, unlike } = pairsOf(sums);
    return { alpha: 1 - ((n - 1) * (sums[0] ?? 0)) / unlike };
  }
  function scales(observed: Float64Array): { alpha: Scale } {
    const { n, unlike } = pairsOf(observed);
    const pairable = countWhere(terms, ({ length }) => length > 0);
    return { alpha: beyondChance(values(observed).alpha, pairable, 1 - unlike / n ** 2) };
  }
  return { terms, slots: 1 + categories, values, scales };
}
