// A finished review, screened again in our order.
import { at } from "../../core/at.ts";
import { STOPPING_P } from "../../review/screening.ts";
import { stoppingP } from "../../stats/stopping.ts";
import type { Lesson, Ranking } from "./ranking.ts";

/** The records in the order shown, after the known ones. `reveal` gives a record's decision once it is. */
export function replay(ranking: Ranking, known: readonly number[], reveal: (row: number) => boolean): Lesson[] {
  const lessons = known.map((row) => ({ row, isIncluded: true }));
  for (let [row] = ranking.next(lessons, 1); row !== undefined; [row] = ranking.next(lessons, 1))
    lessons.push({ row, isIncluded: reveal(row) });
  return lessons.slice(known.length);
}

/** After how many records the test first lets a reviewer stop. */
function stopAt(included: readonly boolean[], recall: number): number {
  const sofar: boolean[] = [];
  for (const own of included) if (sofar.push(own) && stoppingP(sofar, included.length, recall) < STOPPING_P) break;
  return sofar.length;
}

export function foundAfterEach(included: readonly boolean[]): number[] {
  const found: number[] = [];
  for (const own of included) found.push((found.at(-1) ?? 0) + Number(own));
  return found;
}

/** WSS@95 and the loss are as ASReview defines them. */
export function replayFigures(included: readonly boolean[], recall: number) {
  const found = foundAfterEach(included);
  const [records, includes, stop] = [included.length, found.at(-1) ?? 0, stopAt(included, recall)];
  const needed = 1 + found.findIndex((count) => count >= Math.ceil(0.95 * includes - 1e-9));
  const area = found.reduce((total, count) => total + count, 0);
  return {
    wss_95: (records - needed) / records - 0.05,
    loss: (includes * (records - (includes - 1) / 2) - area) / (includes * (records - includes)),
    recall_at_10: (found[Math.floor(records / 10) - 1] ?? 0) / includes,
    stop_at: stop,
    recall_at_stop: at(found, stop - 1) / includes,
    saving_at_stop: 1 - stop / records,
  };
}
