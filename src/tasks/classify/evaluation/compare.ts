import { at } from "../../../core/at.ts";
import type { Estimate, Metric } from "../../../core/evaluation.ts";
import { counted } from "../../../core/words.ts";
import { differenceOf, type Sampled } from "../../../stats/bootstrap.ts";
import { differenceInterval, differenceP, simultaneousMultiplier } from "../../../stats/differences.ts";
import { isExact, type LabelSets } from "../../../stats/f1.ts";
import { holm } from "../../../stats/holm.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../../../stats/intervals.ts";
import { mcnemarExact } from "../../../stats/mcnemar.ts";
import { type Headline, headlineMetrics, headlineOf } from "../options.ts";
import type { Scored } from "./score-systems.ts";
import type { Design } from "./tally.ts";

/** The bootstrap is too sure of a difference that rests on fewer items than this. */
export const FEWEST_DIFFERING = 10;

export type Standing = "better" | "worse" | "unclear";

/** Two systems on the headline metric: `a` minus `b`. */
export interface Comparison {
  readonly a: number;
  readonly b: number;
  /** Why the bootstrap can't judge this pair, if it can't. */
  readonly few: string | undefined;
  readonly difference: Estimate;
  /** With an interval that holds for all the comparisons at once. */
  readonly simultaneous: Estimate;
  /** How `a` stands against `b`: had this pair been planned, and as one of the family. */
  readonly alone: Standing;
  readonly inFamily: Standing;
}

const boundOf = (metric: Headline): number => (metric === "kappa" ? 2 : 1);

/** Compares every arm with every other arm and with every baseline. These pairs are the family. */
export function compareSystems(
  scored: readonly Scored[],
  design: Design,
  scope: string,
): { comparisons: Comparison[]; metrics: Metric[] } {
  const headline = headlineOf(design.options);
  const n = at(scored, 0).sets.codes.length;
  const single = scored.every(({ sets }) =>
    sets.values.every(({ gold, predicted }) => gold.length < 2 && (predicted?.length ?? 0) < 2),
  );
  const outcomes = outcomesOf(scored, headline);
  const tests = familyOf(design).map(([a, b]) => {
    const difference = (metric: Headline): Sampled =>
      differenceOf(at(scored, a).sampled[metric], at(scored, b).sampled[metric]);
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
      if (!single || (headline !== "micro_f1" && headline !== "accuracy")) return resampled;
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
    const between = { arm: at(scored, a).name, versus: at(scored, b).name, n };
    const planned = design.primary && i === 0 ? "The planned comparison. " : "";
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
      ...headlineMetrics.map((metric) => ({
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
function familyOf({ systems, primary }: Design): (readonly [number, number])[] {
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

/** For each system and item, a number for what the metric sees of the answer. Its lowest bit is an exact match. */
function outcomesOf(scored: readonly Scored[], metric: Headline): Int32Array[] {
  function seen({ gold, predicted }: LabelSets, first: number): string {
    if (metric === "accuracy") return "";
    if (metric === "kappa") return String(first);
    const labels = predicted ?? [];
    return metric === "micro_f1"
      ? `${labels.filter((label) => gold.includes(label)).length} of ${labels.length}`
      : labels.toSorted().join();
  }
  const numbers = new Map<string, number>();
  return scored.map(({ sets, firsts }) => {
    const byCode = sets.values.map((item, code) => {
      const key = seen(item, at(firsts.values, code)[1]);
      numbers.set(key, numbers.get(key) ?? numbers.size);
      return 2 * (numbers.get(key) ?? 0) + Number(isExact(item));
    });
    return sets.codes.map((code) => byCode[code] ?? 0);
  });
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
