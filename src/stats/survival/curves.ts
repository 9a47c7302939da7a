import type { Estimate } from "../../core/estimate.ts";
import { Z } from "../intervals.ts";
import { CENSORED, EVENT, momentsOf, type Outcome } from "./outcome.ts";

/** A curve's value from `time` on. What is undefined is NaN. */
export interface Step {
  readonly time: number;
  readonly value: number;
  readonly error: number;
  readonly low: number;
  readonly high: number;
  readonly censored: number;
}

/** The 95% log-log interval of a share. */
function logLog(value: number, error: number): { low: number; high: number } {
  if (error === 0) return { low: value, high: value };
  const stretch = Math.exp((Z * error) / (value * -Math.log(value)));
  return { low: value ** stretch, high: value ** (1 / stretch) };
}

/** Kaplan–Meier, with Greenwood's error. A competing event censors. */
export function kaplanMeier(outcomes: readonly Outcome[]): Step[] {
  let [value, sum] = [1, 0];
  return momentsOf(outcomes).map(({ time, atRisk, events, members }) => {
    value *= 1 - events / atRisk;
    sum += events / (atRisk * (atRisk - events));
    const error = value * Math.sqrt(sum);
    return { time, value, error, ...logLog(value, error), censored: members.length - events };
  });
}

/** Aalen–Johansen incidence of the event, with the infinitesimal jackknife's error. */
export function incidence(outcomes: readonly Outcome[]): Step[] {
  // The variance is a quadratic in the incidence so far, and these are its running coefficients.
  let [value, free, constant, linear, square] = [0, 1, 0, 0, 0];
  return momentsOf(outcomes).map(({ time, atRisk, events, competing, censored }) => {
    const [own, any] = [events / atRisk, (events + competing) / atRisk];
    value = Math.min(1, value + free * own);
    const [joint, spread] = any < 1 ? [(free * own) / atRisk, any / (atRisk * (1 - any))] : [0, 0];
    constant += (free ** 2 * own * (1 - own)) / atRisk + 2 * joint * value + spread * value ** 2;
    linear -= 2 * (joint + spread * value);
    square += spread;
    free *= 1 - any;
    const variance = constant + linear * value + square * value ** 2;
    const error = variance > 1e-15 ? Math.sqrt(variance) : 0;
    return { time, value, error, ...logLog(value, error), censored };
  });
}

/** A curve at one time. It is not known past the last follow-up, unless nobody was left. */
export function stepAt(steps: readonly Step[], time: number, start: 0 | 1): Estimate {
  const last = steps.at(-1);
  if (last === undefined || (last.time < time && last.censored > 0))
    return { defined: false, reason: "Nobody was followed that long." };
  const { value = start, low = start, high = start } = steps.findLast((step) => step.time <= time) ?? {};
  return low < high
    ? { defined: true, value, low, high }
    : { defined: true, value, note: "The curve has no interval at 0 or 1." };
}

/** Where a falling curve and its bounds reach a half. As in R, it is the middle of a stretch that rests just there. */
export function medianOf(steps: readonly Step[]): Record<"value" | "low" | "high", number | undefined> {
  const reach = (part: "value" | "low" | "high"): number | undefined => {
    const [from, to] = [1e-8, -1e-8].map((slack) => steps.find((step) => step[part] <= 0.5 + slack)?.time);
    return from === undefined ? undefined : (from + (to ?? steps.at(-1)?.time ?? from)) / 2;
  };
  return { value: reach("value"), low: reach("low"), high: reach("high") };
}

/** For reverse Kaplan–Meier, which measures follow-up. */
export function reversed(outcomes: readonly Outcome[]): Outcome[] {
  return outcomes.map(({ time, status }) => ({ time, status: status === CENSORED ? EVENT : CENSORED }));
}
