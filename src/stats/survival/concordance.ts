import { at } from "../../core/at.ts";
import type { Estimate } from "../../core/estimate.ts";
import { tiesOf } from "../auc.ts";
import { effectiveSize, scoreInterval } from "../intervals.ts";
import { EVENT, momentsOf, type Outcome } from "./outcome.ts";

/** Counts the ranks added so far that lie below any rank, in logarithmic time: a Fenwick tree. */
class Ranks {
  readonly #tree: Int32Array;
  total = 0;

  constructor(size: number) {
    this.#tree = new Int32Array(size + 1);
  }

  add(rank: number): void {
    this.total += 1;
    for (let i = rank + 1; i < this.#tree.length; i += i & -i) this.#tree[i] = at(this.#tree, i) + 1;
  }

  /** An equal rank counts half. */
  below(rank: number): number {
    let count = 0;
    for (const end of [rank, rank + 1]) for (let i = end; i > 0; i -= i & -i) count += at(this.#tree, i) / 2;
    return count;
  }
}

/**
 * Harrell's C, with the infinitesimal jackknife's error. Two events at one time are not compared, and a censoring at
 * an event's time counts as later. NaN if no pair can be compared.
 */
export function concordance(outcomes: readonly Outcome[], risks: readonly number[]): { value: number; error: number } {
  const ranks = risks.map(() => 0);
  for (const [rank, run] of tiesOf(risks).entries()) for (const i of run) ranks[i] = rank;
  const stages = momentsOf(outcomes).map(({ members }) => ({
    failing: members.filter((i) => at(outcomes, i).status === EVENT),
    others: members.filter((i) => at(outcomes, i).status !== EVENT),
  }));
  // For each patient, the pairs that they are in and how many of those are in the right order.
  const [pairs, right] = [risks.map(() => 0), risks.map(() => 0)];
  const [later, earlier] = [new Ranks(risks.length), new Ranks(risks.length)];
  for (const { failing, others } of stages.toReversed()) {
    for (const i of others) later.add(at(ranks, i));
    for (const i of failing) [pairs[i], right[i]] = [later.total, later.below(at(ranks, i))];
    for (const i of failing) later.add(at(ranks, i));
  }
  function count(i: number): void {
    pairs[i] = at(pairs, i) + earlier.total;
    right[i] = at(right, i) + earlier.total - earlier.below(at(ranks, i));
  }
  for (const { failing, others } of stages) {
    failing.forEach(count);
    for (const i of failing) earlier.add(at(ranks, i));
    others.forEach(count);
  }
  const total = pairs.reduce((sum, own) => sum + own, 0) / 2;
  const value = right.reduce((sum, own) => sum + own, 0) / 2 / total;
  return { value, error: Math.sqrt(pairs.reduce((sum, own, i) => sum + (at(right, i) - value * own) ** 2, 0)) / total };
}

/**
 * Harrell's C with its interval. An event weighs as many pairs as there are patients who outlast it, and one that is
 * ranked at random loses half of them, so the size is twice the events' effective number.
 */
export function concordanceIndex(outcomes: readonly Outcome[], risks: readonly number[]): Estimate {
  const { value, error } = concordance(outcomes, risks);
  const pairs = momentsOf(outcomes).flatMap(({ atRisk, events }) => Array<number>(events).fill(atRisk - events));
  const events = effectiveSize(pairs);
  const variance = events > 1 ? (error ** 2 * events) / (events - 1) : Number.NaN;
  return scoreInterval(
    { value, variance, size: Math.min(outcomes.length, 2 * events) },
    "No pair of patients can be compared.",
  );
}
