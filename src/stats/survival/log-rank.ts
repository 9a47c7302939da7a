import { Matrix } from "ml-matrix";
import { at } from "../../core/at.ts";
import { inner, solverOf } from "../linear.ts";
import { chiSquareP } from "../tails.ts";
import { EVENT, momentsOf, type Outcome } from "./outcome.ts";

/**
 * The log-rank test of groups that are numbered from 0. As in R, a group that was never at risk of an event takes no
 * part. Undefined if no event happened while two were at risk.
 */
export function logRank(
  outcomes: readonly Outcome[],
  groups: readonly number[],
): { chiSquare: number; degrees: number; p: number } | undefined {
  const count = groups.reduce((most, group) => Math.max(most, group + 1), 1);
  const left = Array.from({ length: count }, (_, g) => groups.filter((group) => group === g).length);
  const [excess, variance] = [left.map(() => 0), Matrix.zeros(count, count)];
  for (const { members, atRisk, events } of momentsOf(outcomes)) {
    const shares = left.map((own) => own / atRisk);
    const spread = atRisk > 1 ? (events * (atRisk - events)) / (atRisk - 1) : 0;
    for (const [g, share] of events > 0 ? shares.entries() : []) {
      excess[g] = at(excess, g) - events * share;
      for (const [h, other] of shares.entries())
        variance.set(g, h, variance.get(g, h) + spread * share * (Number(g === h) - other));
    }
    for (const i of members) {
      const g = at(groups, i);
      excess[g] = at(excess, g) + Number(at(outcomes, i).status === EVENT);
      left[g] = at(left, g) - 1;
    }
  }
  // The excesses add up to 0, so one of them says nothing new.
  const free = [...left.keys()].filter((g) => variance.get(g, g) > 0).slice(1);
  const solve = free.length > 0 ? solverOf(variance.selection(free, free)) : undefined;
  if (solve === undefined) return undefined;
  const own = free.map((g) => at(excess, g));
  const chiSquare = inner(own, solve(own));
  return { chiSquare, degrees: free.length, p: chiSquareP(chiSquare, free.length) };
}
