import { at } from "../../core/at.ts";
import type { Estimate, Metric, Sampled } from "../../core/evaluation.ts";
import { counted } from "../../core/words.ts";
import { differenceOf } from "../../stats/bootstrap.ts";
import { differenceInterval, differenceP, simultaneousMultiplier } from "../../stats/differences.ts";
import { holm } from "../../stats/holm.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../../stats/intervals.ts";
import { mcnemarExact } from "../../stats/mcnemar.ts";
import type { Comparison, Rules, Standing } from "./contest.ts";

/** The bootstrap is too sure of a difference that rests on fewer items than this. */
export const FEWEST_DIFFERING = 10;

/** How each system did on the items that have gold. */
export interface Results {
  readonly scores: readonly Readonly<Record<string, Sampled>>[];
  /** Those of the scores whose differences are given. */
  readonly metrics: readonly string[];
  /** For each item, a number for what the verdict's score sees of the answer. It is odd for an exact match. */
  readonly outcomes: readonly Int32Array[];
  /** Where an item is just right or wrong: whether the exact test is only given, or also has a say in the verdict. */
  readonly mcnemar?: "reported" | "deciding" | undefined;
}

const boundOf = (metric: string): number => (metric === "kappa" ? 2 : 1);

/** Compares every arm with every other arm and with every baseline. These pairs are the family. */
export function compareSystems(
  results: Results,
  rules: Rules,
  scope: string,
): { comparisons: Comparison[]; metrics: Metric[] } {
  const { scores, outcomes } = results;
  const headline = rules.metric;
  const n = at(outcomes, 0).length;
  const single = results.mcnemar !== undefined;
  const scoreOf = (system: number, metric: string): Sampled =>
    at(scores, system)[metric] ?? { value: Number.NaN, draws: new Float64Array() };
  const tests = familyOf(rules).map(([a, b]) => {
    const difference = (metric: string): Sampled => differenceOf(scoreOf(a, metric), scoreOf(b, metric));
    const { differing, onlyA, onlyB } = discordance(at(outcomes, a), at(outcomes, b));
    const few = tooFew(n, differing);
    const p = few ? undefined : differenceP(difference(headline));
    return { a, b, difference, few, p, onlyA, onlyB, mcnemar: single ? mcnemarExact(onlyA, onlyB) : undefined };
  });
  const multiplier = simultaneousMultiplier(tests.map(({ difference }) => difference(headline)));
  // A pair with no test stays in the family, so that the family's size doesn't depend on the results.
  const adjusted = holm(tests.map(({ p }) => p ?? 1));
  const adjustedMcnemars = holm(tests.map(({ mcnemar }) => mcnemar));

  const comparisons = tests.map(({ a, b, few, difference: sampled, mcnemar = 1, onlyA, onlyB }, i): Comparison => {
    const difference = differenceInterval(sampled(headline), boundOf(headline));
    const simultaneous = differenceInterval(sampled(headline), boundOf(headline), multiplier);
    const exactly = (p = 1): Standing => (p >= 0.05 ? "unclear" : onlyA > onlyB ? "better" : "worse");
    function standing(interval: Estimate, exactP: number | undefined): Standing {
      const { value = 0, low = 0, high = 0 } = interval.defined ? interval : {};
      const resampled = few ? "unclear" : low > 0 ? "better" : high < 0 ? "worse" : "unclear";
      if (results.mcnemar !== "deciding") return resampled;
      // Here the score comes down to items right, so the exact test has a say. It also stops an arm from winning on
      // F1 by giving invalid answers in place of wrong ones.
      if (few) return value > 0 === onlyA > onlyB ? exactly(exactP) : "unclear";
      return exactly(mcnemar) === resampled ? resampled : "unclear";
    }
    return {
      a,
      b,
      few,
      difference,
      simultaneous,
      alone: standing(difference, mcnemar),
      inFamily: standing(simultaneous, adjustedMcnemars[i]),
    };
  });

  const pairs = `${counted(tests.length, "pair")} of arms ${scope}`;
  const metrics = tests.flatMap(({ a, b, difference, few, p, mcnemar, onlyA, onlyB }, i): Metric[] => {
    const between = { arm: at(rules.systems, a).name, versus: at(rules.systems, b).name, n };
    const planned = rules.primary && i === 0 ? "The planned comparison. " : "";
    function pRows(
      name: string,
      tested: string,
      raw: number | undefined,
      holm: number | undefined,
      basis = "",
    ): Metric[] {
      const reason = few ?? "The difference is the same in every resample.";
      const estimateOf = (value = 1): Estimate =>
        raw === undefined ? { defined: false, reason } : { defined: true, value };
      const family = `Family: the ${tested} tests of ${pairs}.`;
      return [
        {
          ...between,
          metric: `${name}_p`,
          estimate: estimateOf(raw),
          note: `${planned}${basis}Not adjusted. ${family}`,
        },
        { ...between, metric: `${name}_p_holm`, estimate: estimateOf(holm), note: `Holm-adjusted. ${family}` },
      ];
    }
    const basis = `Exact, from ${onlyA} and ${onlyB} items that only one got right. `;
    return [
      ...results.metrics.map((metric) => ({
        ...between,
        metric: `${metric}_difference`,
        estimate: differenceInterval(difference(metric), boundOf(metric)),
        note: few,
      })),
      {
        ...between,
        metric: `${headline}_difference_simultaneous`,
        estimate: at(comparisons, i).simultaneous,
        note: few ?? `Holds for ${pairs} at once.`,
      },
      ...pRows(headline, headline, p, adjusted[i]),
      ...(single ? pRows("mcnemar", "McNemar", mcnemar, adjustedMcnemars[i], basis) : []),
    ];
  });
  return { comparisons, metrics };
}

/** The planned comparison comes first, in the direction that it was planned in. */
function familyOf({ systems, primary }: Rules): (readonly [number, number])[] {
  const pairs = systems.flatMap(({ role }, a) =>
    role === "baseline" ? [] : systems.slice(a + 1).map((_, i) => [a, a + 1 + i] as const),
  );
  return primary ? [primary, ...pairs.filter((pair) => !pair.every((system) => primary.includes(system)))] : pairs;
}

function tooFew(items: number, differing: number): string | undefined {
  if (items < FEWEST_FOR_BOOTSTRAP)
    return `With under ${FEWEST_FOR_BOOTSTRAP} items, the bootstrap can't tell two arms apart.`;
  return differing < FEWEST_DIFFERING
    ? `The arms differ on only ${counted(differing, "item")}, too few for the bootstrap.`
    : undefined;
}

function discordance(a: Int32Array, b: Int32Array): { differing: number; onlyA: number; onlyB: number } {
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
