import { at } from "../../core/at.ts";
import type { Answer, AnsweredItem, PredictionRecord } from "../../core/item.ts";
import type { Listener } from "../../core/listener.ts";
import type { Gold } from "../../review/people.ts";
import { tierOf } from "../labels/label-set.ts";
import { blendedArm, methodOf } from "../method.ts";
import { classifyMethods } from "./methods/index.ts";
import type { Cosines } from "./methods/similarity.ts";
import { blendRule } from "./rules/blend-rule.ts";
import { blindRule } from "./rules/blind-baselines.ts";
import { fromColumn } from "./rules/choices.ts";
import { tfidfRule } from "./rules/tfidf.ts";
import type { ClassifySystem } from "./systems.ts";
import type { ClassifyMethod, Example, Input, Plan, Planner, PredictedRow, Prediction, ScoredRow } from "./types.ts";
import { goldLabels } from "./types.ts";

type Stored = AnsweredItem<Input, Gold>;

const rowOf = <Value>({ item }: Stored, value: Value): ScoredRow<Value> => ({
  id: item.id,
  text: item.input.text,
  value,
});

/** Only a method that learns is shown items' gold. The blind baselines are handed the labels alone, for their counts. */
export function* decide(
  stored: () => Iterable<Stored>,
  planOf: Planner,
  systems: readonly ClassifySystem[],
  progress: Listener["progress"],
): Iterable<PredictedRow> {
  const plan = planOf();
  const { options, set, count } = plan;
  function* texts(): Iterable<ScoredRow<undefined>> {
    for (const row of stored()) yield rowOf(row, undefined);
  }
  function* gold(): Iterable<readonly string[]> {
    for (const { item } of stored()) yield* [goldLabels(item)].filter((labels) => labels !== undefined);
  }

  function fit(system: ClassifySystem): (row: Stored) => Prediction {
    const tier = tierOf(set, system.tier);
    if (system.role === "column") {
      const blank = options["allow-none"] || options["blank-gold"] === "no-label" ? [] : null;
      return ({ item }) => fromColumn(item.input.given?.[system.index] ?? blank, tier, count);
    }
    if (system.role === "baseline") {
      const { rule } = system;
      const predict =
        rule === "tfidf" || rule === "words"
          ? (rule === "tfidf" ? tfidfRule : blendRule)(options, tier).fit(texts)
          : blindRule(rule, plan).fit(texts, gold);
      return (row) => predict(rowOf(row, undefined));
    }
    if (system.arm.kept !== undefined) return (row) => readRecord(row.kept?.(system.index));
    return fitArm(stored, planOf(system.arm), system, systems, progress);
  }

  const predictors = systems.map(fit);
  for (const row of stored()) yield { item: row.item, arms: predictors.map((predict) => predict(row)) };
}

/** The prediction that a line of predictions.jsonl was written from. */
function readRecord(record: PredictionRecord | undefined): Prediction {
  if (record?.status !== "ok") return { status: "failed", reason: record?.reason ?? "The store has no prediction." };
  const { labels, scores, via } = record as PredictionRecord & { labels: string[]; scores: object; via?: string[] };
  return { status: "ok", labels, scores: new Map(Object.entries(scores)), via };
}

type ArmSystem = ClassifySystem & { readonly role: "model" };

function fitArm(
  stored: () => Iterable<Stored>,
  plan: Plan,
  { arm, index, tier }: ArmSystem,
  systems: readonly ClassifySystem[],
  progress: Listener["progress"],
): (row: Stored) => Prediction {
  const method = methodOf<ClassifyMethod>(classifyMethods, arm);
  const models = systems.filter((other): other is ArmSystem => other.role === "model");
  const blended = blendedArm(
    models.map((other) => other.arm),
    plan.blend,
  );
  const encoder = models.find((other) => other.arm === blended);

  /** An answer as its rule sees it. A blended one needs the encoder's too. */
  function scored(row: Stored, answer = at(row.answers(index), 0)): Answer<ScoredRow<unknown>> {
    if (answer.status !== "ok") return answer;
    if (method.isOutdated?.(answer.value)) return { status: "failed", reason: "The model has yet to read it again." };
    const other = method.blends && encoder ? (at(row.answers(encoder.index), 0) as Answer<Cosines>) : undefined;
    if (other && other.status !== "ok") return other;
    return { status: "ok", value: { ...rowOf(row, answer.value), cosines: other?.value.cosines[tier - 1] } };
  }
  function* answered(): Iterable<ScoredRow<unknown>> {
    for (const row of stored()) {
      const answer = scored(row);
      if (answer.status === "ok") yield answer.value;
    }
  }
  function* examples(): Iterable<Example<unknown>> {
    for (const row of stored()) {
      const labels = goldLabels(row.item);
      const answer = labels && scored(row);
      if (answer?.status === "ok" && labels) yield { row: answer.value, labels };
    }
  }
  const predict = method.rule(plan, tierOf(plan.set, tier)).fit(answered, method.learns && examples, progress);
  function predictionOf(answer: Answer<ScoredRow<unknown>>): Prediction {
    if (answer.status === "ok") return predict(answer.value);
    return answer.status === "invalid"
      ? { ...answer, status: "invalid", unknown: [] }
      : { ...answer, status: "failed" };
  }
  return (row) => {
    const [own, [retest]] = [predictionOf(scored(row)), row.retested(index)];
    const reversed = retest && predictionOf(scored(row, retest));
    return own.status === "ok" && reversed?.status === "ok" ? { ...own, reversed: reversed.labels } : own;
  };
}
