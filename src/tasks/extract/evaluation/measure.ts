import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/estimate.ts";
import type { Metric } from "../../../core/evaluation.ts";
import { seededRandom } from "../../../core/random.ts";
import { compareSystems } from "../../../scoring/compare.ts";
import { contenders, type PairResult } from "../../../scoring/comparison.ts";
import { blankUnanswered, UNANSWERED, withoutScores } from "../../../scoring/failures.ts";
import { bootstrap, observedSums, type Score, type Term } from "../../../stats/bootstrap.ts";
import { columnOf } from "../../../stats/column.ts";
import { scoreInterval, wilson } from "../../../stats/intervals.ts";
import { matchings, spanScores, typeCounts, typeScore } from "../../../stats/spans.ts";
import { headlineMetrics } from "../options.ts";
import type { CodedSpans, Design } from "./coded-spans.ts";

const SCORES = ["f1", "precision", "recall"] as const;

export interface Measured {
  /** How many of the items have gold. */
  readonly n: number;
  /** Each system's scores by name; empty if no item has gold. */
  readonly scores: readonly Readonly<Record<string, Score>>[];
  readonly pairs: readonly PairResult[];
  readonly metrics: readonly Metric[];
}

/** Every metric of these items. Resamples draw whole documents, since the entities of one are not independent. */
export function measure(coded: CodedSpans, design: Design, items: readonly number[], scope: string): Measured {
  const { systems, types, context } = design;
  const rates = contenders(design).flatMap((i) =>
    (["invalid", "failed", "looped"] as const).map((ending): Metric => {
      const count = items.filter((item) => at(coded.endings, i)[item] === ending).length;
      const n = items.length;
      return { arm: at(systems, i).name, metric: `${ending}_rate`, estimate: wilson(count, n), n };
    }),
  );
  const rated = items.filter((item) => at(at(coded.codes, 0), item) >= 0);
  const n = rated.length;
  if (n === 0) return { n, scores: [], pairs: [], metrics: rates };

  const statistics = coded.codes.map((codes) => {
    const codeOf = (item: number): number => at(codes, at(rated, item));
    const terms = columnOf(n, codeOf, (item) => at(coded.terms, codeOf(item)));
    return spanScores(terms, types.length);
  });
  const drawn = bootstrap(statistics, context.resamples, seededRandom("bootstrap", context.seed, context.place));
  const isSilent = (i: number): boolean => rated.every((item) => at(coded.endings, i)[item] === "failed");
  const scores = statistics.map((statistic, i) => (isSilent(i) ? withoutScores(drawn(statistic)) : drawn(statistic)));

  const own = statistics.flatMap((statistic, i): Metric[] => {
    const { name: arm } = at(systems, i);
    const sums = observedSums(statistic);
    function estimate(name: string, score: (typeof SCORES)[number]): Estimate {
      const sampled = at(scores, i)[name];
      if (sampled && sampled.size !== 0) return scoreInterval(sampled, UNANSWERED);
      const cause = {
        f1: "Never predicted and never in the gold",
        precision: "Never predicted",
        recall: "Never in the gold",
      }[score];
      return { defined: true, value: 0, note: `${cause}; 0/0 counts as 0.` };
    }
    return [
      ...matchings.flatMap((matching) =>
        SCORES.map((score) => ({
          arm,
          metric: `${matching}_${score}`,
          estimate: estimate(`${matching}_${score}`, score),
          n,
        })),
      ),
      ...types.flatMap((label, type) =>
        SCORES.map((score) => ({
          arm,
          label,
          metric: score,
          estimate: estimate(typeScore(score, type), score),
          n: typeCounts(sums, type)[score === "precision" ? "predicted" : "gold"],
        })),
      ),
    ];
  });

  const group = matchings.findIndex((matching) => design.metric === `${matching}_f1`);
  const numbers = new Map<string, number>();
  function outcomeOf(terms: readonly Term[]): number {
    const key = terms.filter(([slot]) => Math.floor(slot / 3) === group).join();
    numbers.set(key, numbers.get(key) ?? numbers.size);
    return numbers.get(key) ?? 0;
  }
  const outcomes = statistics.map(({ terms: { codes, values } }) => {
    const byCode = values.map(outcomeOf);
    return { kinds: codes.map((code) => at(byCode, code)) };
  });
  const { pairs, metrics: differences } = compareSystems({ scores, metrics: headlineMetrics, outcomes }, design, scope);
  return { n, scores, pairs, metrics: blankUnanswered([...own, ...rates, ...differences]) };
}
