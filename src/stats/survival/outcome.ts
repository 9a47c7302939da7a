import { at } from "../../core/at.ts";
import { tiesOf } from "../auc.ts";

export const [CENSORED, EVENT, COMPETING] = [0, 1, 2] as const;

export interface Outcome {
  readonly time: number;
  readonly status: 0 | 1 | 2;
}

/** A time at which someone's follow-up ends. */
export interface Moment {
  readonly time: number;
  /** Those whose follow-up ends now, by their places. They are still at risk. */
  readonly members: readonly number[];
  readonly atRisk: number;
  readonly events: number;
  readonly competing: number;
  readonly censored: number;
}

export function momentsOf(outcomes: readonly Outcome[]): Moment[] {
  let left = outcomes.length;
  return tiesOf(outcomes.map(({ time }) => time)).map((members) => {
    const count = (status: Outcome["status"]): number =>
      members.filter((i) => at(outcomes, i).status === status).length;
    left -= members.length;
    const { time } = at(outcomes, at(members, 0));
    return {
      time,
      members,
      atRisk: left + members.length,
      events: count(EVENT),
      competing: count(COMPETING),
      censored: count(CENSORED),
    };
  });
}

/** A patient whose event falls at this very time is at risk at it. */
export function atRiskAt(outcomes: readonly Outcome[], time: number): number {
  return outcomes.filter((outcome) => outcome.time >= time).length;
}
