import { at } from "../core/at.ts";
import type { Estimate } from "../core/estimate.ts";
import type { Metric } from "../core/evaluation.ts";
import { counted } from "../core/words.ts";
import type { Score } from "../stats/bootstrap.ts";
import { differenceInterval, differenceOf, differenceP, simultaneousMultiplier } from "../stats/differences.ts";
import { holm } from "../stats/holm.ts";
import { FEWEST_FOR_BOOTSTRAP } from "../stats/intervals.ts";
import { mcnemarExact } from "../stats/mcnemar.ts";
import type { ComparisonPlan, PairResult } from "./comparison.ts";
import { NO_SCORE } from "./failures.ts";
import type { Standing } from "./standing.ts";

/** The bootstrap is too sure of a difference that rests on fewer items than this. */
export const FEWEST_DIFFERING = 10;

/** One system's answer to each item. */
export interface Outcomes {
  /** Two systems have the same number for an item if the verdict's score can't tell their answers apart. */
  readonly kinds: Int32Array;
  /** 1 for an exact match, where there is such a thing. */
  readonly right?: Int32Array;
}

/** How each system did on the items that have gold. */
export interface Results {
  readonly scores: readonly Readonly<Record<string, Score>>[];
  /** Those of the scores whose differences are given. */
  readonly metrics: readonly string[];
  readonly outcomes: readonly Outcomes[];
  /** Where an item is just right or wrong: whether the exact test is only given, or also has a say in the verdict. */
  readonly mcnemar?: "reported" | "deciding" | undefined;
}

/** Compares every arm with every other arm and with every baseline. These pairs are the family. */
export function compareSystems(
  results: Results,
  rules: ComparisonPlan,
  scope: string,
): { pairs: PairResult[]; metrics: Metric[] } {
  const { scores, outcomes } = results;
  const headline = rules.metric;
  const n = at(outcomes, 0).kinds.length;
  const single = results.mcnemar !== undefined;
  const scoreOf = (system: number, metric: string): Score => at(scores, system)[metric] ?? NO_SCORE;
  const tests = familyOf(rules).map(([a, b]) => {
    const difference = (metric: string): Score => differenceOf(scoreOf(a, metric), scoreOf(b, metric));
    const { differing, onlyA, onlyB } = discordance(at(outcomes, a), at(outcomes, b));
    const few = tooFew(n, differing);
    const p = few ? undefined : differenceP(difference(headline));
    return { a, b, difference, few, p, onlyA, onlyB, mcnemar: single ? mcnemarExact(onlyA, onlyB) : undefined };
  });
  const multiplier = simultaneousMultiplier(tests.map(({ difference }) => difference(headline)));
  // A pair with no test stays in the family, so that the family's size doesn't depend on the results.
  const adjusted = holm(tests.map(({ p }) => p ?? 1));
  const adjustedMcnemars = holm(tests.map(({ mcnemar }) => mcnemar));

  const pairs = tests.map(({ a, b, few, difference: sampled, mcnemar = 1, onlyA, onlyB }, i): PairResult => {
    const difference = differenceInterval(sampled(headline));
    const simultaneous = differenceInterval(sampled(headline), multiplier);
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
    const [alone, inFamily] = [standing(difference, mcnemar), standing(simultaneous, adjustedMcnemars[i])];
    return { a, b, few, difference, simultaneous, alone, inFamily };
  });

  const family = `${counted(tests.length, "pair")} of models ${scope}`;
  const metrics = tests.flatMap(({ a, b, difference, few, p, mcnemar, onlyA, onlyB }, i): Metric[] => {
    const between = { arm: at(rules.systems, a).name, versus: at(rules.systems, b).name, n };
    const planned = rules.primary && i === 0 ? "The planned comparison. " : "";
    function pRows(name: string, raw: number | undefined, holm: number | undefined, basis = ""): Metric[] {
      const reason = few ?? "The difference is the same in every resample.";
      const estimateOf = (value = 1): Estimate =>
        raw === undefined ? { defined: false, reason } : { defined: true, value };
      const among = `Family: the ${name === "mcnemar" ? "McNemar" : name} tests of ${family}.`;
      const note = `${planned}${basis}Not adjusted. ${among}`;
      return [
        { ...between, metric: `${name}_p`, estimate: estimateOf(raw), note },
        { ...between, metric: `${name}_p_holm`, estimate: estimateOf(holm), note: `Holm-adjusted. ${among}` },
      ];
    }
    const basis = `Exact, from ${onlyA} and ${onlyB} items that only one got right. `;
    return [
      ...results.metrics.map((metric) => ({
        ...between,
        metric: `${metric}_difference`,
        estimate: differenceInterval(difference(metric)),
        note: few,
      })),
      {
        ...between,
        metric: `${headline}_difference_simultaneous`,
        estimate: at(pairs, i).simultaneous,
        note: few ?? `Holds for ${family} at once.`,
      },
      ...pRows(headline, p, adjusted[i]),
      ...(single ? pRows("mcnemar", mcnemar, adjustedMcnemars[i], basis) : []),
    ];
  });
  return { pairs, metrics };
}

/** The planned comparison comes first, in the direction that it was planned in. */
function familyOf({ systems, primary }: ComparisonPlan): (readonly [number, number])[] {
  const pairs = systems.flatMap(({ role }, a) =>
    role === "baseline" ? [] : systems.slice(a + 1).map((_, i) => [a, a + 1 + i] as const),
  );
  return primary ? [primary, ...pairs.filter((pair) => !pair.every((system) => primary.includes(system)))] : pairs;
}

function tooFew(items: number, differing: number): string | undefined {
  if (items < FEWEST_FOR_BOOTSTRAP)
    return `With under ${FEWEST_FOR_BOOTSTRAP} items, the bootstrap can't tell two models apart.`;
  return differing < FEWEST_DIFFERING
    ? `The models differ on only ${counted(differing, "item")}, too few for the bootstrap.`
    : undefined;
}

/** On how many items two systems differ, and how many of those only one got right. */
function discordance(a: Outcomes, b: Outcomes): { differing: number; onlyA: number; onlyB: number } {
  let [differing, onlyA, onlyB] = [0, 0, 0];
  for (let i = 0; i < a.kinds.length; i++) {
    const lead = (a.right?.[i] ?? 0) - (b.right?.[i] ?? 0);
    differing += Number(lead !== 0 || a.kinds[i] !== b.kinds[i]);
    onlyA += Number(lead > 0);
    onlyB += Number(lead < 0);
  }
  return { differing, onlyA, onlyB };
}
