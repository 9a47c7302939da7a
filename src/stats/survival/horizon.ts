import { at } from "../../core/at.ts";
import { CENSORED, EVENT, momentsOf, type Outcome } from "./outcome.ts";

/** 1 with the event by the horizon; 0 if followed past it or with a competing event first; -1 if that is not known. */
export function classOf({ time, status }: Outcome, horizon: number): 1 | 0 | -1 {
  return time > horizon ? 0 : status === EVENT ? 1 : status === CENSORED ? -1 : 0;
}

/**
 * Gives each patient's weight at the horizon: one over the chance of staying uncensored until their class was known,
 * or 0 if it never was. Events leave before the censorings of the same time. `counts` says how often each patient is
 * in a resample.
 */
export function censoringWeights(
  outcomes: readonly Outcome[],
  horizon: number,
): (counts: ArrayLike<number>) => Float64Array {
  const early = momentsOf(outcomes).filter(({ time }) => time <= horizon);
  const late = [...outcomes.keys()].filter((i) => at(outcomes, i).time > horizon);
  const isCensored = outcomes.map(({ status }) => status === CENSORED);
  return (counts) => {
    const weights = new Float64Array(outcomes.length);
    let [uncensored, left] = [1, 0];
    for (let i = 0; i < counts.length; i++) left += counts[i] ?? 0;
    for (const { members } of early) {
      let censored = 0;
      for (const i of members) {
        const count = counts[i] ?? 0;
        if (isCensored[i]) censored += count;
        else if (count > 0) {
          weights[i] = count / uncensored;
          left -= count;
        }
      }
      if (censored > 0) uncensored *= 1 - censored / left;
      left -= censored;
    }
    for (const i of late) weights[i] = (counts[i] ?? 0) / uncensored || 0;
    return weights;
  };
}
