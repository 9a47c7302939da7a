import { at } from "../../../core/at.ts";
import type { Metric } from "../../../core/evaluation.ts";
import { expertName } from "../../../scoring/agreement.ts";
import { contenders } from "../../../scoring/comparison.ts";
import { ALPHA_UNDEFINED, krippendorffAlpha } from "../../../stats/alpha.ts";
import { spreadsOf } from "../../../stats/bootstrap.ts";
import { type Column, columnOf, countWhere, mapColumn } from "../../../stats/column.ts";
import { scoreInterval, wilson } from "../../../stats/intervals.ts";
import { cohenKappa, KAPPA_UNDEFINED } from "../../../stats/kappa.ts";
import { BLANK, type CodedLabels, type Design, FAILED, firstOf, INVALID } from "./coded-labels.ts";
import { poolsOf } from "./pools.ts";
import { FIRST_LABELS } from "./score-systems.ts";

export const EXPERTS = "experts";

export const expertNames = ({ context }: Design): string[] => context.judged.experts.map(expertName);

/** What needs no gold: how often each arm gives each label or no valid answer. */
export function describeAnswers(coded: CodedLabels, design: Design, items: readonly number[]): Metric[] {
  const n = items.length;
  const raters = contenders(design).map((i) => ({ arm: at(design.systems, i).name, codes: at(coded.systems, i) }));
  return [...raters, { arm: "gold", codes: coded.gold }].flatMap(({ arm, codes }): Metric[] => {
    const given = items.map((item) => at(codes, item));
    const countOf = (wanted: number): number => given.filter((code) => code === wanted).length;
    const counts = design.labels.map(() => 0);
    for (const code of given) for (const label of coded.lists[code] ?? []) counts[label] = at(counts, label) + 1;
    const rated = n - countOf(BLANK);
    const shares = design.labels.map((label, i): Metric => {
      return { arm, label, metric: "label_share", estimate: wilson(at(counts, i), rated), n: rated };
    });
    const rate = (metric: string, code: number): Metric => ({ arm, metric, estimate: wilson(countOf(code), n), n });
    if (codes !== coded.gold) return [rate("invalid_rate", INVALID), rate("failed_rate", FAILED), ...shares];
    const note = "Items that are predicted but not scored.";
    const blank: Metric = { arm, metric: "blank_gold", estimate: { defined: true, value: n - rated }, n, note };
    return rated === 0 ? [] : [blank, ...shares];
  });
}

/** Agreement between arms, within pools, and with and between the named experts, all on first labels. */
export function measureAgreement(coded: CodedLabels, design: Design, items: readonly number[]): Metric[] {
  const { labels, systems } = design;
  const note = coded.lists.some(({ length }) => length > 1) ? FIRST_LABELS : undefined;
  const firstsOf = (codes: readonly number[]): (number | null)[] =>
    items.map((item) => firstOf(coded, at(codes, item), labels.length));
  const arms = contenders(design).map((i) => ({ name: at(systems, i).name, firsts: firstsOf(at(coded.systems, i)) }));
  const experts = expertNames(design).map((name, i) => ({ name, firsts: firstsOf(at(coded.experts, i)) }));
  const together = (raters: typeof arms, { anyOrder = false } = {}): Column<(number | null)[]> => {
    const given = (item: number): (number | null)[] => raters.map(({ firsts }) => firsts[item] ?? null);
    // Where it doesn't matter who said what, sorting leaves far fewer kinds of item to work through.
    const ratings = anyOrder
      ? (item: number): (number | null)[] => given(item).sort((a, b) => (a ?? -1) - (b ?? -1))
      : given;
    return columnOf(items.length, (item) => ratings(item).join(), ratings);
  };

  // Two invalid answers don't agree.
  const metrics = arms.flatMap((a, i) =>
    arms.slice(i + 1).map((b): Metric => {
      const same = a.firsts.filter((label, item) => label !== null && label === b.firsts[item]).length;
      const n = items.length;
      return { arm: a.name, versus: b.name, metric: "agreement", estimate: wilson(same, n), n, note };
    }),
  );

  const panels = [
    ...poolsOf(design).map(({ name, members }) => ({ name, raters: members.map((i) => at(arms, i)) })),
    { name: EXPERTS, raters: experts },
  ]
    .filter(({ raters }) => raters.length > 1)
    .map(({ name, raters }) => ({ name, ratings: together(raters, { anyOrder: true }) }))
    .map((panel) => ({ ...panel, statistic: krippendorffAlpha(panel.ratings, labels.length + 1) }));
  // An expert's blank leaves the item out; an arm's invalid answer counts against it.
  const duos = experts.flatMap((expert, i) =>
    [...experts.slice(0, i), ...arms].map((other) => {
      const pairs = mapColumn(together([other, expert]), ([a = null, b = null]) =>
        b === null || (a === null && experts.includes(other)) ? null : ([a ?? labels.length + 1, b] as const),
      );
      return { arm: other.name, versus: expert.name, pairs, statistic: cohenKappa(pairs, labels.length + 2) };
    }),
  );

  for (const { name: arm, ratings, statistic } of panels) {
    const pairable = countWhere(ratings, (given) => given.filter((label) => label !== null).length > 1);
    const n = arm === EXPERTS ? countWhere(ratings, (given) => !given.includes(null)) : items.length;
    const unanimous = countWhere(ratings, (given) => given.every((label) => label !== null && label === given[0]));
    const alpha = scoreInterval(spreadsOf(statistic).alpha, ALPHA_UNDEFINED);
    metrics.push(
      { arm, metric: "alpha", estimate: alpha, n: pairable, note },
      { arm, metric: "consensus", estimate: wilson(unanimous, n), n, note },
    );
  }
  for (const { arm, versus, pairs, statistic } of duos) {
    const n = countWhere(pairs, (pair) => pair !== null);
    const kappa = scoreInterval(spreadsOf(statistic).kappa, n === 0 ? "No item has both ratings." : KAPPA_UNDEFINED);
    const same = countWhere(pairs, (pair) => pair !== null && pair[0] === pair[1]);
    const agreement = wilson(same, n);
    metrics.push(
      { arm, versus, metric: "kappa", estimate: kappa, n, note },
      { arm, versus, metric: "agreement", estimate: agreement, n, note },
    );
  }
  return metrics;
}
