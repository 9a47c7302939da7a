import { at } from "../../../core/at.ts";
import type { Outcomes, Results } from "../../../scoring/compare.ts";
import { isExact, type LabelSets } from "../../../stats/f1.ts";
import { type Headline, headlineMetrics } from "../options.ts";
import type { Scored } from "./score-systems.ts";

/** The systems' scores, as the comparisons need them. */
export function resultsOf(scored: readonly Scored[], headline: Headline): Results {
  const single = scored.every(({ sets }) =>
    sets.values.every(({ gold, predicted }) => gold.length < 2 && (predicted?.length ?? 0) < 2),
  );
  return {
    scores: scored.map(({ sampled }) => sampled),
    metrics: headlineMetrics,
    outcomes: outcomesOf(scored, headline),
    mcnemar: !single ? undefined : headline === "micro_f1" || headline === "accuracy" ? "deciding" : "reported",
  };
}

function outcomesOf(scored: readonly Scored[], metric: Headline): Outcomes[] {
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
      return numbers.get(key) ?? 0;
    });
    const exact = sets.values.map(isExact);
    return { kinds: sets.codes.map((code) => at(byCode, code)), right: sets.codes.map((code) => Number(exact[code])) };
  });
}
