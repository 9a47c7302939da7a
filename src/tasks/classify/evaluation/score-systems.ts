import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/estimate.ts";
import type { Metric } from "../../../core/evaluation.ts";
import { seededRandom } from "../../../core/random.ts";
import { counted } from "../../../core/words.ts";
import { withConstantKappa } from "../../../scoring/constant-kappa.ts";
import { UNANSWERED, withoutScores } from "../../../scoring/failures.ts";
import { bootstrap, meanOf, type Score } from "../../../stats/bootstrap.ts";
import { type Column, columnOf, mapColumn } from "../../../stats/column.ts";
import { type LabelSets, labelScores, type SetScore, setScores } from "../../../stats/f1.ts";
import { scoreInterval } from "../../../stats/intervals.ts";
import { cohenKappa, KAPPA_UNDEFINED } from "../../../stats/kappa.ts";
import { type CodedLabels, type Design, FAILED, firstOf, matched } from "./coded-labels.ts";
import { averagedFamilies } from "./pools.ts";

/** One system against the gold. */
export interface Scored {
  readonly name: string;
  readonly sets: Column<LabelSets>;
  /** Has the same codes as `sets`. */
  readonly firsts: Column<readonly [gold: number, said: number]>;
  readonly sampled: Readonly<Record<SetScore | "kappa" | "agreement", Score>>;
}

export const FIRST_LABELS = "Where an item has several labels, the first is used.";

function estimateOf(score: Score, labels: number): Estimate {
  const estimate = scoreInterval(score, Number.isNaN(score.size) ? UNANSWERED : KAPPA_UNDEFINED);
  const unseen = Math.round((score.unseen ?? 0) * labels);
  const note = `${counted(unseen, "label")} with no gold item, which count as 0 in the mean and raise the upper limit.`;
  return estimate.defined && unseen > 0 ? { ...estimate, note } : estimate;
}

/** Scores every system on these items, all of which have gold. */
export function scoreSystems(
  coded: CodedLabels,
  design: Design,
  items: readonly number[],
): { scored: Scored[]; metrics: Metric[] } {
  const { labels, options, context } = design;
  const n = items.length;
  const jobs = design.systems.map(({ name }, i) => {
    const said = at(coded.systems, i);
    const pairOf = (i: number): [gold: number, said: number] => [at(coded.gold, at(items, i)), at(said, at(items, i))];
    const keyOf = (i: number): number =>
      at(coded.gold, at(items, i)) * (coded.lists.length + 4) + at(said, at(items, i));
    const pairs = columnOf(n, keyOf, pairOf);
    const sets = mapColumn(pairs, ([gold, said]) =>
      matched(at(coded.lists, gold), coded.lists[said] ?? null, options.match),
    );
    // An invalid answer is a category that the expert never uses, so it counts against the arm.
    const category = (code: number): number => firstOf(coded, code, labels.length) ?? labels.length + 1;
    const firsts = mapColumn(pairs, ([gold, said]) => [category(gold), category(said)] as const);
    return { name, sets, firsts, f1: setScores(sets, labels.length), kappa: cohenKappa(firsts, labels.length + 2) };
  });
  const drawn = bootstrap(
    jobs.flatMap(({ f1, kappa }) => [f1, kappa]),
    context.resamples,
    seededRandom("bootstrap", context.seed, context.place),
  );
  const scored = jobs.map(({ name, sets, firsts, f1, kappa }, i): Scored => {
    const isSilent = items.every((item) => at(coded.systems, i)[item] === FAILED);
    const sampled = { ...drawn(f1), ...drawn(kappa) };
    return { name, sets, firsts, sampled: isSilent ? withoutScores(sampled) : sampled };
  });

  const firstNote = coded.lists.some(({ length }) => length > 1) ? FIRST_LABELS : undefined;
  const metrics = jobs.flatMap(({ name: arm, f1 }, i): Metric[] => {
    const perLabel = labelScores(f1);
    const { sampled } = at(scored, i);
    return [
      ...Object.entries(sampled).map(([metric, sampled]) => ({
        arm,
        metric,
        estimate: estimateOf(sampled, labels.length),
        n,
        note: metric === "kappa" || metric === "agreement" ? firstNote : undefined,
      })),
      ...perLabel.flatMap((score, label) =>
        (["f1", "precision", "recall"] as const).map((metric) => ({
          arm,
          label: labels[label],
          metric,
          estimate: score[metric],
          n: metric === "precision" ? score.predicted : score.support,
        })),
      ),
    ];
  });

  for (const { name: arm, members } of averagedFamilies(design)) {
    for (const metric of ["micro_f1", "macro_f1", "weighted_f1", "accuracy", "kappa", "agreement"] as const) {
      const mean = meanOf(
        members.map((member) => at(scored, member).sampled[metric]),
        "same",
      );
      const note = `The mean over ${counted(members.length, "arm")}.`;
      metrics.push({ arm, metric, estimate: estimateOf(mean, labels.length), n, note });
    }
  }
  return { scored, metrics: withConstantKappa(metrics) };
}
