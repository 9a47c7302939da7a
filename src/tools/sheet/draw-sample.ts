import { lotOf } from "../../core/hash.ts";
import type { Draw, RecordedSample } from "../../review/judgement.ts";

export interface Wanted {
  readonly seed: number;
  /** How many items to add. */
  readonly more: number;
  /** Half of them come from among these. */
  readonly positives?: readonly string[] | undefined;
}

export const NO_SAMPLE: RecordedSample = { offered: [], draws: [] };

/** Adds the items with the lowest lots to those of an earlier sheet, and records how. */
export function drawSample(
  ids: readonly string[],
  earlier: RecordedSample,
  { seed, more, positives }: Wanted,
): RecordedSample {
  const offered = new Set(earlier.offered);
  function draw(pool: readonly string[], count: number): Draw[] {
    const lots = pool.map((id) => ({ id, lot: lotOf(seed, id) })).sort((a, b) => a.lot - b.lot);
    const taken = lots.filter(({ id }) => !offered.has(id)).slice(0, count);
    for (const { id } of taken) offered.add(id);
    const bound = taken.length < count ? 1 : taken.at(-1)?.lot;
    return bound === undefined ? [] : [{ seed, bound }];
  }
  const total = offered.size + more;
  // The plain part goes first, as it has to be random by itself. It also makes up for any positives that are lacking.
  const draws = draw(ids, positives ? Math.ceil(more / 2) : more);
  if (positives) {
    draws.push(...draw(positives, total - offered.size).map((own) => ({ ...own, among: [...positives] })));
    draws.push(...draw(ids, total - offered.size));
  }
  return { offered: [...offered], draws: [...earlier.draws, ...draws] };
}
