import type { Estimate } from "../core/evaluation.ts";
import { Z } from "./intervals.ts";
import { type Stratum, sumOver } from "./prevalence.ts";
import { twoSidedP } from "./tails.ts";

/** A stratum's items of one time. */
export type Period = Stratum & { readonly time: number };

/**
 * The slope of the straight line through the true share over time, and its test. The model's labels give a slope, and
 * the expert's sample corrects it, so errors that grow with time don't pass for a trend. With every item checked, it is
 * the Cochran–Armitage test. Each stratum has to have a checked item. Undefined where nothing varies.
 */
export function correctedTrend(strata: readonly (readonly Period[])[]): { slope: Estimate; p: number } | undefined {
  const all = strata.flat();
  const total = sumOver(all, ({ items }) => items);
  const middle = sumOver(all, ({ items, time }) => items * time) / total;
  const spread = sumOver(all, ({ items, time }) => items * (time - middle) ** 2);
  /** What one item of that time weighs in the slope. */
  const leverage = (time: number): number => (time - middle) / spread;

  const parts = strata.map((periods) => {
    const [items, checked, positive] = (["items", "checked", "positive"] as const).map((count) =>
      sumOver(periods, (period) => period[count]),
    ) as [number, number, number];
    const [share, standsFor] = [positive / checked, items / checked];
    const positives = (period: Period): number =>
      period.items * share + standsFor * (period.positive - period.checked * share);
    // A sample that shows no error doesn't prove that there is none, so one of each kind is imagined.
    const doubted = (positive + 1) / (checked + 2);
    const squares = sumOver(periods, (period) => period.items * leverage(period.time) ** 2);
    return {
      positives: items * share,
      slope: sumOver(periods, (period) => leverage(period.time) * positives(period)),
      variance: (standsFor - 1) * doubted * (1 - doubted) * squares,
    };
  });
  const share = sumOver(parts, ({ positives }) => positives) / total;
  const value = sumOver(parts, ({ slope }) => slope);
  const error = Math.sqrt((share * (1 - share)) / spread + sumOver(parts, ({ variance }) => variance));
  if (!(error > 0) || !Number.isFinite(value + error)) return undefined;
  return {
    slope: { defined: true, value, low: value - Z * error, high: value + Z * error },
    p: twoSidedP(value / error),
  };
}
