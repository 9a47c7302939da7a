// The test of Callaghan and Müller-Hansen (2020) for when to stop screening.
import { logChoose } from "./factorials.ts";

/** P(X ≤ `most`), where X counts the marked ones among `drawn` of `total`. */
function hypergeometricUpTo(most: number, total: number, marked: number, drawn: number): number {
  const others = total - marked;
  if (most < drawn - others) return 0;
  // Terms are summed away from the mode, so the upper tail is taken as the lower one of those that are not marked.
  if (most * total > drawn * marked)
    return most >= drawn ? 1 : 1 - hypergeometricUpTo(drawn - most - 1, total, others, drawn);
  let [sum, term] = [0, Math.exp(logChoose(marked, most) + logChoose(others, drawn - most) - logChoose(total, drawn))];
  for (let hits = most; term > sum * Number.EPSILON; hits--) {
    sum += term;
    term *= (hits * (others - drawn + hits)) / ((marked - hits + 1) * (drawn - hits + 1));
  }
  return sum;
}

/** The fewest includes that have to be left for the recall to be under its target. */
export const fewestMissed = (found: number, recall: number): number => Math.floor(found / recall + 1e-9) + 1 - found;

/**
 * The p-value for the recall being under its target. `included` are the decisions in their order, of `total` records.
 * Only the last `fresh` of them were drawn while all of the unscreened records were there to draw.
 */
export function stoppingP(
  included: readonly boolean[],
  total: number,
  recall: number,
  fresh = included.length,
): number {
  const left = total - included.length;
  const missed = fewestMissed(included.filter(Boolean).length, recall);
  if (missed > left) return 0;
  let [least, hits] = [1, 0];
  for (let last = 1; last <= fresh; last++) {
    hits += Number(included[included.length - last]);
    // Among the stretches that have so many includes, the longest has the least p.
    if (last === fresh || included[included.length - last - 1])
      least = Math.min(least, hypergeometricUpTo(hits, left + last, missed + hits, last));
  }
  return least;
}
