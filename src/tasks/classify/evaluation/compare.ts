import { at } from "../../../core/at.ts";
import type { Estimate, Metric } from "../../../core/evaluation.ts";
import { counted } from "../../../core/words.ts";
import { differenceOf } from "../../../stats/bootstrap.ts";
import { differenceInterval, differenceP, simultaneousMultiplier } from "../../../stats/differences.ts";
import { isExact } from "../../../stats/f1.ts";
import { holm } from "../../../stats/holm.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../../../stats/intervals.ts";
import { mcnemarExact } from "../../../stats/mcnemar.ts";
import { type Headline, headlineMetrics } from "../options.ts";
import type { Scored } from "./score-systems.ts";
import type { Design } from "./tally.ts";

/** The bootstrap is too sure of a difference that rests on fewer items than this. */
export const FEWEST_DIFFERING = 10;

/** Two systems on the headline metric: `a` minus `b`. */
export interface Comparison {
  readonly a: number;
  readonly b: number;
  /** The items on which one does better than the other. */
  readonly differing: number;
  readonly difference: Estimate;
  /** With an interval that holds for all the comparisons at once. */
  readonly simultaneous: Estimate;
}

export function headlineOf({ options }: Design): Headline {
  return options.primary?.metric ?? options.metric;
}

/** Compares every arm with every other arm and with every baseline. These pairs are the family. */
export function compareSystems(
  scored: readonly Scored[],
  design: Design,
  scope: string,
): { comparisons: Comparison[]; metrics: Metric[] } {
  const headline = headlineOf(design);
  const n = at(scored, 0).sets.codes.length;
  const pairs = design.systems.flatMap(({ role }, a) =>
    role === "baseline" ? [] : scored.slice(a + 1).map((_, i) => [a, a + 1 + i] as const),
  );
  const { primary } = design;
  const isPrimary = (a: number, b: number): boolean => primary?.includes(a) === true && primary.includes(b);
  // The planned comparison keeps the direction that it was planned in.
  const family = [...(primary ? [primary] : []), ...pairs.filter(([a, b]) => !isPrimary(a, b))];
  const outcomes = scored.map(outcomesOf);
  const single = scored.every(({ sets }) =>
    sets.values.every(({ gold, predicted }) => gold.length < 2 && (predicted?.length ?? 0) < 2),
  );

  const tests = family.map(([a, b]) => {
    const difference = (metric: Headline): ReturnType<typeof differenceOf> =>
      differenceOf(at(scored, a).sampled[metric], at(scored, b).sampled[metric]);
    const { differing, onlyA, onlyB } = discordance(at(outcomes, a), at(outcomes, b));
    const few = tooFew(n, differing);
    const p = few ? undefined : differenceP(difference(headline));
    return { a, b, difference, differing, few, p, mcnemar: single ? mcnemarExact(onlyA, onlyB) : undefined, onlyA, onlyB };
  });
  const multiplier = simultaneousMultiplier(tests.map(({ difference }) => difference(headline)));
  const bound = (metric: Headline): number => (metric === "kappa" ? 2 : 1);
  const comparisons = tests.map(({ a, b, differing, difference }) => ({
    a,
    b,
    differing,
    difference: differenceInterval(difference(headline), bound(headline)),
    simultaneous: differenceInterval(difference(headline), bound(headline), multiplier),
  }));

  const ps = tests.map(({ p }) => p);
  const mcnemars = tests.map(({ mcnemar }) => mcnemar);
  const [adjusted, adjustedMcnemars] = [holm(ps), holm(mcnemars)];
  const sizeOf = (values: readonly (number | undefined)[]): string =>
    counted(values.filter((p) => p !== undefined).length, "pair");
  const [pFamily, mcnemarFamily] = [
    `the ${headline} tests of ${sizeOf(ps)} of arms ${scope}`,
    `the McNemar tests of ${sizeOf(mcnemars)} of arms ${scope}`,
  ];
  const metrics = tests.flatMap(({ a, b, difference, few, p, mcnemar, onlyA, onlyB }, i): Metric[] => {
    
    const row = (metric: string, estimate: Estimate, note?: string): Metric => ({
      arm: at(scored, a).name,
      versus: at(scored, b).name,
      metric,
      estimate,
      n,
      note,
    });
    const pValue = (value: number | undefined): Estimate =>
      value === undefined
        ? { defined: false, reason: few ?? "The difference is the same in every resample." }
        : { defined: true, value };
    const planned = isPrimary(a, b) ? "The planned comparison. " : "";
    return [
      ...headlineMetrics.map((metric) =>
        row(`${metric}_difference`, differenceInterval(difference(metric), bound(metric)), few),
      ),
      row(
        `${headline}_difference_simultaneous`,
        at(comparisons, i).simultaneous,
        few ?? `Holds for ${counted(tests.length, "pair")} of arms ${scope} at once.`,
      ),
      row(`${headline}_p`, pValue(p), `${planned}Not adjusted. Family: ${pFamily}.`),
      row(`${headline}_p_holm`, pValue(adjusted[i]), `Holm-adjusted. Family: ${pFamily}.`),
      ...(single
        ? [
            row(
              "mcnemar_p",
              pValue(mcnemar),
              `${planned}Exact, from ${onlyA} and ${onlyB} items that only one got right. Not adjusted. Family: ${mcnemarFamily}.`,
            ),
            row("mcnemar_p_holm", pValue(adjustedMcnemars[i]), `Holm-adjusted. Family: ${mcnemarFamily}.`),
          ]
        : []),
    ];
  });
  return { comparisons, metrics };
}

function tooFew(items: number, differing: number): string | undefined {
  if (items < FEWEST_FOR_BOOTSTRAP) return `With under ${FEWEST_FOR_BOOTSTRAP} items, the bootstrap can't tell two arms apart.`;
  return differing < FEWEST_DIFFERING ? `The arms differ on only ${counted(differing, "item")}, too few for the bootstrap.` : undefined;
}

/** For each item, a number that stands for its hits, its extra labels and (lowest bit) whether it is exactly right. */
function outcomesOf({ sets }: Scored): Float64Array {
  const byCode = sets.values.map((item) => {
    const hits = item.predicted?.filter((label) => item.gold.includes(label)).length ?? 0;
    const extra = hits === 0 ? 0 : (item.predicted?.length ?? 0) - hits;
    return 2 * (hits + 100_000 * extra) + Number(isExact(item));
  });
  return Float64Array.from(sets.codes, (code) => byCode[code] ?? 0);
}

function discordance(a: Float64Array, b: Float64Array): { differing: number; onlyA: number; onlyB: number } {
  let [differing, onlyA, onlyB] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    if (a[i] === b[i]) continue;
    const balance = ((a[i] ?? 0) % 2) - ((b[i] ?? 0) % 2);
    differing += 1;
    onlyA += Number(balance > 0);
    onlyB += Number(balance < 0);
  }
  return { differing, onlyA, onlyB };
}
