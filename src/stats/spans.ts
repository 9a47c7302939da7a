import { type Scale, type Statistic, sizeOf, type Term } from "./bootstrap.ts";
import type { Column } from "./column.ts";

/** End excluded. A type is its place among the types; one past the last stands for any other. */
export type TypedSpan = readonly [start: number, end: number, type: number];

export const matchings = ["typed", "span", "overlap"] as const;

// Each matching, and after them each type, has three sums: matches, predicted spans and gold spans.
const TYPES_FROM = matchings.length;

/** What one document adds to the sums. Its spans are sets, so one that is listed twice counts once. */
export function spanTerms(gold: readonly TypedSpan[], predicted: readonly TypedSpan[]): Term[] {
  const distinct = (spans: readonly TypedSpan[]): TypedSpan[] => [
    ...new Map(spans.map((span) => [span.join(), span])).values(),
  ];
  const untyped = (spans: readonly TypedSpan[]): TypedSpan[] => distinct(spans.map(([start, end]) => [start, end, 0]));
  const exact = (a: readonly TypedSpan[], b: readonly TypedSpan[]): number =>
    a.length + b.length - distinct([...a, ...b]).length;
  const terms = (group: number, match: typeof exact, a: readonly TypedSpan[], b: readonly TypedSpan[]): Term[] =>
    [match(a, b), b.length, a.length].map((amount, i) => [3 * group + i, amount]);
  const [truth, said] = [distinct(gold), distinct(predicted)];
  const types = [...new Set([...truth, ...said].map((span) => span[2]))].sort((a, b) => a - b);
  const ofType = (spans: readonly TypedSpan[], type: number): TypedSpan[] => spans.filter((span) => span[2] === type);
  return [
    ...terms(0, exact, truth, said),
    ...terms(1, exact, untyped(truth), untyped(said)),
    ...terms(2, overlapping, truth, said),
    ...types.flatMap((type) => terms(TYPES_FROM + type, exact, ofType(truth, type), ofType(said, type))),
  ].filter(([, amount]) => amount > 0);
}

/**
 * The most pairs of a gold and a predicted span of one type that overlap, each span in one pair at most. The span that
 * ends first is paired with the partner that ends first, which leaves the most for the others.
 */
function overlapping(gold: readonly TypedSpan[], predicted: readonly TypedSpan[]): number {
  const open = [gold, predicted]
    .flatMap((spans, side) => spans.map((span) => ({ span, side })))
    .sort((a, b) => a.span[1] - b.span[1]);
  let pairs = 0;
  for (let first = open.shift(); first !== undefined; first = open.shift()) {
    const {
      span: [start, end, type],
      side,
    } = first;
    const partner = open.findIndex(
      ({ span, side: other }) => other !== side && span[2] === type && span[0] < end && start < span[1],
    );
    if (partner >= 0) pairs += open.splice(partner, 1).length;
  }
  return pairs;
}

/** The name of a score of one type, among `spanScores`' values. */
export const typeScore = (score: string, type: number): string => `${score} ${type}`;

export function typeCounts(sums: Float64Array, type: number): { predicted: number; gold: number } {
  return { predicted: sums[3 * (TYPES_FROM + type) + 1] ?? 0, gold: sums[3 * (TYPES_FROM + type) + 2] ?? 0 };
}

/** Micro precision, recall and F1 under each matching, such as `typed_f1`, and each type's. 0/0 counts as 0. */
export function spanScores(terms: Column<readonly Term[]>, types: number): Statistic {
  const namers = [
    ...matchings.map((matching) => (score: string) => `${matching}_${score}`),
    ...Array.from({ length: types }, (_, type) => (score: string) => typeScore(score, type)),
  ];
  const names = namers.map((name) => [name("f1"), name("precision"), name("recall")] as const);
  function values(sums: Float64Array, observed: Float64Array): Record<string, number> {
    const result: Record<string, number> = {};
    // A resample that happens to lack a rare type says nothing of it.
    const ratio = (top: number, bottom: number): number =>
      bottom > 0 ? top / bottom : sums === observed ? 0 : Number.NaN;
    for (const [group, [f1, precision, recall]] of names.entries()) {
      const [hits = 0, predicted = 0, gold = 0] = sums.subarray(3 * group, 3 * group + 3);
      const [, everPredicted, everGold] = observed.subarray(3 * group, 3 * group + 3);
      result[f1] = everPredicted || everGold ? ratio(2 * hits, predicted + gold) : 0;
      result[precision] = everPredicted ? ratio(hits, predicted) : 0;
      result[recall] = everGold ? ratio(hits, gold) : 0;
    }
    return result;
  }
  function scales(): Record<string, Scale> {
    const over = (...slots: number[]): Scale => ({ size: sizeOf(terms, (slot) => Number(slots.includes(slot))) });
    const entries = names.flatMap(([f1, precision, recall], group) => {
      const [predicted, gold] = [3 * group + 1, 3 * group + 2];
      return [
        [f1, over(predicted, gold)],
        [precision, over(predicted)],
        [recall, over(gold)],
      ];
    });
    return Object.fromEntries(entries);
  }
  return { terms, slots: 3 * (TYPES_FROM + types + 1), values, scales };
}
