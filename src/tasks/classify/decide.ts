import { at } from "../../core/at.ts";
import type { AnsweredItem } from "../../core/item.ts";
import { tierOf } from "../labels/label-set.ts";
import { methodOf } from "../method.ts";
import { classifyMethods } from "./methods/index.ts";
import { blindRule } from "./rules/blind-baselines.ts";
import { fromColumn } from "./rules/choices.ts";
import { tfidfRule } from "./rules/tfidf.ts";
import type { ClassifySystem } from "./systems.ts";
import type { ClassifyMethod, Gold, Input, Plan, PredictedRow, Prediction, ScoredRow } from "./types.ts";

type Stored = AnsweredItem<Input, Gold>;

/** No rule is shown an item's gold. The blind baselines are handed the labels alone, since they need their counts. */
export function* decide(
  stored: () => Iterable<Stored>,
  plan: Plan,
  systems: readonly ClassifySystem[],
): Iterable<PredictedRow> {
  const { options, set, count } = plan;
  const rowOf = <Value>({ item }: Stored, value: Value): ScoredRow<Value> => ({
    id: item.id,
    text: item.input.text,
    value,
  });
  function* texts(): Iterable<ScoredRow<undefined>> {
    for (const row of stored()) yield rowOf(row, undefined);
  }
  function* gold(): Iterable<readonly string[]> {
    for (const { item } of stored()) if (item.gold?.labels) yield item.gold.labels;
  }

  function fit(system: ClassifySystem): (row: Stored) => Prediction {
    const tier = tierOf(set, system.tier);
    if (system.role === "column") {
      const blank = options["allow-none"] || options["blank-gold"] === "no-label" ? [] : null;
      return ({ item }) => fromColumn(item.input.given?.[system.index] ?? blank, tier, count);
    }
    if (system.role === "baseline") {
      const predict =
        system.rule === "tfidf" ? tfidfRule(plan, tier).fit(texts) : blindRule(system.rule, plan).fit(texts, gold);
      return (row) => predict(rowOf(row, undefined));
    }
    const answerOf = (row: Stored) => at(row.answers(system.index), 0);
    function* answered(): Iterable<ScoredRow<unknown>> {
      for (const row of stored()) {
        const answer = answerOf(row);
        if (answer.status === "ok") yield rowOf(row, answer.value);
      }
    }
    const predict = methodOf<ClassifyMethod>(classifyMethods, system.arm).rule(plan, tier).fit(answered);
    return (row) => {
      const answer = answerOf(row);
      if (answer.status === "ok") return predict(rowOf(row, answer.value));
      return answer.status === "invalid"
        ? { ...answer, status: "invalid", unknown: [] }
        : { ...answer, status: "failed" };
    };
  }

  const predictors = systems.map(fit);
  for (const row of stored()) yield { item: row.item, arms: predictors.map((predict) => predict(row)) };
}
