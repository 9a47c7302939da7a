// How far the experts agree with each other, on any field.

import { at } from "../core/at.ts";
import type { TableBlock } from "../core/blocks.ts";
import type { Metric } from "../core/evaluation.ts";
import type { Field } from "../fields/field.ts";
import { isSame } from "../fields/types.ts";
import { keyOf } from "../fields/values.ts";
import { blindIn, type Gold } from "../review/people.ts";
import { spreadsOf } from "../stats/bootstrap.ts";
import { columnOf } from "../stats/column.ts";
import { scoreInterval, wilson } from "../stats/intervals.ts";
import { cohenKappa, KAPPA_UNDEFINED } from "../stats/kappa.ts";

export const expertName = (name: string): string => `expert:${name}`;

/** Each pair, on the items that both have judged. A field with choices has a kappa too. */
export function expertsAgreement(
  items: readonly { readonly gold: Gold | undefined }[],
  field: Field,
  experts: readonly string[],
): Metric[] {
  return experts.flatMap((second, i) =>
    experts.slice(0, i).flatMap((first): Metric[] => {
      const pairs = items.flatMap((item) => {
        const [a, b] = [blindIn(item, field.name, first), blindIn(item, field.name, second)];
        return a === undefined || b === undefined ? [] : [[a, b] as const];
      });
      const about = { arm: expertName(first), versus: expertName(second), label: field.name, n: pairs.length };
      const same = wilson(pairs.filter(([a, b]) => isSame(field, a, b)).length, pairs.length);
      if (field.choices.length === 0 || pairs.length === 0) return [{ ...about, metric: "agreement", estimate: same }];
      const categories = [...new Set(pairs.flat().map(keyOf))];
      const codesOf = (item: number): [number, number] => {
        const [a, b] = at(pairs, item);
        return [categories.indexOf(keyOf(a)), categories.indexOf(keyOf(b))];
      };
      const kappa = spreadsOf(
        cohenKappa(
          columnOf(pairs.length, (item) => codesOf(item).join(), codesOf),
          categories.length,
        ),
      ).kappa;
      return [
        { ...about, metric: "agreement", estimate: same },
        { ...about, metric: "kappa", estimate: scoreInterval(kappa, KAPPA_UNDEFINED) },
      ];
    }),
  );
}

export function agreementTable(metrics: readonly Metric[]): TableBlock[] {
  const rows = metrics
    .filter(({ metric, n }) => metric === "agreement" && n > 0)
    .map(({ arm, versus = "", label = "", estimate, n }) => {
      const kappa = metrics.find(
        (own) => own.metric === "kappa" && own.arm === arm && own.versus === versus && own.label === label,
      );
      return [label, arm, versus, estimate, kappa?.estimate ?? "–", n];
    });
  const caption =
    "How far they agree with each other shows what can be asked of a model. It is from before any conflict was settled.";
  const head = ["Field", "Expert", "Against", "Agreement", "Cohen's kappa", "Items"];
  return rows.length > 0 ? [{ kind: "table", title: "Agreement between the experts", caption, head, rows }] : [];
}
