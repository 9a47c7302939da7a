// A statistic, and how it is written for a reader.

/** A statistic with its 95% interval, or the reason that it has no value. Counts and p-values have no interval. */
export type Estimate =
  | {
      readonly defined: true;
      readonly value: number;
      readonly low?: number | undefined;
      readonly high?: number | undefined;
      readonly note?: string | undefined;
    }
  | { readonly defined: false; readonly reason: string };

export function decimal(value: number, digits = 2): string {
  return value
    .toFixed(digits)
    .replace(/^-(?=0\.0*$)/, "")
    .replace("-", "−");
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** `0.62 (0.56 to 0.68)`. */
export function estimateText(estimate: Estimate, digits = 2): string {
  if (!estimate.defined) return "undefined";
  const { value, low, high } = estimate;
  const interval =
    low === undefined || high === undefined ? "" : ` (${decimal(low, digits)} to ${decimal(high, digits)})`;
  return decimal(value, digits) + interval;
}

/** A ratio gets more decimals where two would show nothing of its interval. */
export function ratioText(ratio: Estimate): string {
  const width = ratio.defined ? (ratio.high ?? 1) - (ratio.low ?? 0) : 1;
  return estimateText(ratio, Math.min(6, Math.max(2, Math.ceil(0.5 - Math.log10(width)))));
}

/** `9.6% (6.1% to 14%)`. A share gets a decimal only where it is small. */
export function shareText(share: Estimate): string {
  if (!share.defined) return "undefined";
  const [value, low, high] = [share.value, share.low, share.high].map((part) => {
    const isRound = part === undefined || part === 0 || part === 1 || (part >= 0.0995 && part < 0.995);
    return part === undefined
      ? undefined
      : `${decimal(100 * part, isRound ? 0 : part < 0.001 || part > 0.999 ? 2 : 1)}%`;
  });
  return low === undefined || high === undefined || share.low === share.high
    ? `${value}`
    : `${value} (${low} to ${high})`;
}

export function pText(p: Estimate): string {
  return !p.defined ? "–" : p.value < 0.001 ? "<0.001" : p.value.toFixed(3);
}

export const pClause = (p: Estimate): string => `p = ${pText(p)}`.replace("= <", "< ");
