import { at } from "../core/at.ts";
import { tiesOf } from "./auc.ts";

/** Gives how many are right among the surest so many. Those that are equally sure share their right ones evenly. */
export function rightAmongSurest(scores: readonly number[], right: readonly boolean[]): (count: number) => number {
  const runs = tiesOf(scores)
    .toReversed()
    .map((run) => ({ size: run.length, right: run.filter((i) => at(right, i)).length }));
  return (count) => {
    let [left, total] = [count, 0];
    for (const run of runs) {
      total += (Math.min(left, run.size) * run.right) / run.size;
      left = Math.max(0, left - run.size);
    }
    return total;
  };
}
