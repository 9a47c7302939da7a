import type { Estimate } from "../core/estimate.ts";
import { grouped } from "../core/grouped.ts";
import { Z } from "./intervals.ts";
import { type Stratum, sumOver } from "./prevalence.ts";
import { twoSidedP } from "./tails.ts";

/** A stratum's items of one time. */
export type Period = Stratum & { readonly time: number };

interface Part extends Period {
  /** Its positives, going by its whole stratum, and what its own checked items add to those. */
  readonly expected: number;
  readonly correction: number;
  /** How many other items a checked one stands for, and the variance of one item's truth. */
  readonly unchecked: number;
  readonly doubt: number;
}

function partsOf(stratum: readonly Period[]): Part[] {
  const totalOf = (count: keyof Stratum): number => sumOver(stratum, (period) => period[count]);
  const [share, standsFor] = [totalOf("positive") / totalOf("checked"), totalOf("items") / totalOf("checked")];
  // A sample that shows no error doesn't prove that there is none, so one of each kind is imagined.
  const doubted = (totalOf("positive") + 1) / (totalOf("checked") + 2);
  return stratum.map((period) => ({
    ...period,
    expected: period.items * share,
    correction: standsFor * (period.positive - period.checked * share),
    unchecked: standsFor - 1,
    doubt: doubted * (1 - doubted),
  }));
}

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

  const parts = strata.flatMap(partsOf);
  const share = sumOver(parts, ({ expected }) => expected) / total;
  const value = sumOver(parts, ({ time, expected, correction }) => leverage(time) * (expected + correction));
  const bySample = sumOver([...grouped(parts, ({ time }) => time)], ([time, own]) => {
    // Were the share steady, the model would have to be wrong at least as often as its share strays at that time.
    const stray = Math.abs(sumOver(own, ({ expected }) => expected) / sumOver(own, ({ items }) => items) - share);
    const ifSteady = sumOver(own, ({ items, unchecked }) => items * unchecked * stray * (1 - stray));
    const asSampled = sumOver(own, ({ items, unchecked, doubt }) => items * unchecked * doubt);
    return leverage(time) ** 2 * Math.max(ifSteady, asSampled);
  });
  const error = Math.sqrt((share * (1 - share)) / spread + bySample);
  if (!(error > 0) || !Number.isFinite(value + error)) return undefined;
  return {
    slope: { defined: true, value, low: value - Z * error, high: value + Z * error },
    p: twoSidedP(value / error),
  };
}
