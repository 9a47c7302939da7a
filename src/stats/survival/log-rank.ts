import { at } from "../../core/at.ts";
import { chiSquareP } from "../tails.ts";
import { EVENT, momentsOf, type Outcome } from "./outcome.ts";

/** The log-rank test of group 1 against group 0. Undefined if no event happened while both were at risk. */
export function logRank(
  outcomes: readonly Outcome[],
  groups: readonly number[],
): { chiSquare: number; p: number } | undefined {
  let own = groups.filter((group) => group === 1).length;
  let [excess, variance] = [0, 0];
  for (const { members, atRisk, events } of momentsOf(outcomes)) {
    const leaving = members.filter((i) => groups[i] === 1);
    const share = own / atRisk;
    excess += leaving.filter((i) => at(outcomes, i).status === EVENT).length - events * share;
    if (atRisk > 1) variance += (events * share * (1 - share) * (atRisk - events)) / (atRisk - 1);
    own -= leaving.length;
  }
  return variance > 0 ? { chiSquare: excess ** 2 / variance, p: chiSquareP(excess ** 2 / variance, 1) } : undefined;
}
