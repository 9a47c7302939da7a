import { at } from "../../../core/at.ts";
import type { Estimate } from "../../../core/estimate.ts";
import type { Metric } from "../../../core/evaluation.ts";
import { seededRandom } from "../../../core/random.ts";
import type { Field, Value } from "../../../fields/field.ts";
import { distance, isSame } from "../../../fields/types.ts";
import { keyOf } from "../../../fields/values.ts";
import { type Gold, goldIn } from "../../../review/people.ts";
import { compareSystems } from "../../../scoring/compare.ts";
import { type ComparisonPlan, contenders } from "../../../scoring/comparison.ts";
import { withConstantKappa } from "../../../scoring/constant-kappa.ts";
import { blankUnanswered } from "../../../scoring/failures.ts";
import { bootstrap, type Statistic, sizeOf, spreadsOf, type Term } from "../../../stats/bootstrap.ts";
import { columnOf, mapColumn } from "../../../stats/column.ts";
import { rightAmongSurest } from "../../../stats/coverage.ts";
import { setScores } from "../../../stats/f1.ts";
import { scoreInterval, wilson } from "../../../stats/intervals.ts";
import { cohenKappa, KAPPA_UNDEFINED } from "../../../stats/kappa.ts";
import { Moments } from "../../../stats/moments.ts";
import type { TaskContext } from "../../task.ts";
import type { FillOptions } from "../options.ts";
import type { Filled, FormField, Prediction } from "../types.ts";

export interface Design extends ComparisonPlan {
  readonly options: FillOptions;
  readonly context: TaskContext;
  readonly fields: readonly FormField[];
  /** The place of the system whose values are counted and exported, and that of the lexical baseline. */
  readonly lead: number;
  readonly lexical: number;
  readonly described: readonly string[];
}

/** What the evaluation keeps of an item: no text. */
export interface Kept {
  readonly group: string | undefined;
  readonly gold: Gold | undefined;
  readonly said: readonly Prediction[];
}

/** One field of one item, with the expert's value. `filled` is undefined where the model failed. */
export interface Scored {
  readonly gold: Value;
  readonly filled: Filled | undefined;
  readonly isRight: boolean;
}

export const filledBy = ({ said }: Kept, system: number, field: number): Filled | undefined => {
  const own = at(said, system);
  return own.status === "ok" ? own.fields[field] : undefined;
};

export function scoredIn(items: readonly Kept[], { fields }: Design, system: number, place: number): Scored[] {
  const field = at(fields, place);
  return items.flatMap((item) => {
    const [gold, filled] = [goldIn(item, field.name), filledBy(item, system, place)];
    return gold === undefined
      ? []
      : { gold, filled, isRight: filled !== undefined && isSame(field, filled.value, gold) };
  });
}

/** The share of the values that a person would check. */
export const CHECKED = 0.2;

export const surest = (scored: readonly Scored[]): ((count: number) => number) =>
  rightAmongSurest(
    scored.map(({ filled }) => filled?.score ?? -1),
    scored.map(({ isRight }) => isRight),
  );

type Row = Pick<Metric, "metric" | "estimate" | "n" | "note">;
const share = (metric: string, hits: number, n: number): Row => ({ metric, estimate: wilson(hits, n), n });

function fieldRows(field: Field, all: readonly (Filled | undefined)[], scored: readonly Scored[]): Row[] {
  const answered = all.filter((filled) => filled !== undefined).filter(({ moot }) => !moot);
  const shares = [share("not_stated_rate", answered.filter(({ value }) => value === null).length, answered.length)];
  const n = scored.length;
  if (n === 0) return shares;
  const stated = scored.filter(({ filled }) => filled && filled.value !== null);
  const unchecked = n - Math.round(CHECKED * n);
  const rightUnchecked = surest(scored)(unchecked);
  return [
    share("accuracy", scored.filter(({ isRight }) => isRight).length, n),
    share("accuracy_when_stated", stated.filter(({ isRight }) => isRight).length, stated.length),
    share("accuracy_of_surest_80", rightUnchecked, unchecked),
    {
      ...share("accuracy_after_checking", rightUnchecked + n - unchecked, n),
      note: "If a person put the least sure fifth right.",
    },
    ...shares,
    ...(field.choices.length > 0 ? choiceRows(field, scored) : errorRows(field, scored)),
  ];
}

function choiceRows({ type, choices }: Field, scored: readonly Scored[]): Row[] {
  const n = scored.length;
  const placesOf = (value: Value): number[] =>
    [value ?? []].flat().map((name) => choices.findIndex((choice) => choice.name === name));
  const sets = columnOf(
    n,
    (i) => `${keyOf(at(scored, i).gold)} ${at(scored, i).filled && keyOf(at(scored, i).filled?.value ?? null)}`,
    (i) => {
      const { gold, filled } = at(scored, i);
      return { gold: placesOf(gold), predicted: filled ? placesOf(filled.value) : null };
    },
  );
  const f1 = { metric: "macro_f1", estimate: scoreInterval(spreadsOf(setScores(sets, choices.length)).macro_f1), n };
  if (type === "choices") return [f1];
  // "Not stated" is a category, and so is a failure, which the expert never has.
  const pairs = mapColumn(
    sets,
    ({ gold, predicted }) =>
      [gold[0] ?? choices.length, predicted ? (predicted[0] ?? choices.length) : choices.length + 1] as const,
  );
  return [
    f1,
    {
      metric: "kappa",
      estimate: scoreInterval(spreadsOf(cohenKappa(pairs, choices.length + 2)).kappa, KAPPA_UNDEFINED),
      n,
    },
  ];
}

/** Errors are mostly 0 and now and then huge, so no interval of their mean can be trusted. */
function errorRows(field: Field, scored: readonly Scored[]): Row[] {
  const errors = scored.flatMap(({ gold, filled }) => distance(field, filled?.value ?? null, gold) ?? []);
  const estimate: Estimate = {
    defined: true,
    value: errors.reduce((moments, error) => moments.add(error), new Moments()).mean,
  };
  const note = `In ${field.type === "date" ? "days" : (field.unit ?? "its own unit")}, where both give a value.`;
  return errors.length > 0 ? [{ metric: "mean_absolute_error", estimate, n: errors.length, note }] : [];
}

/** The share of all the scored values that are right. Resamples draw whole items, since their fields are not independent. */
function accuracyOf(tallies: readonly (readonly [right: number, scored: number])[]): Statistic<"accuracy"> {
  const terms = columnOf(
    tallies.length,
    (i) => at(tallies, i).join(),
    (i): Term[] => at(tallies, i).map((amount, slot) => [slot, amount]),
  );
  return {
    terms,
    slots: 2,
    values: (sums) => ({ accuracy: at(sums, 0) / at(sums, 1) }),
    scales: () => ({ accuracy: { size: sizeOf(terms, (slot) => slot) } }),
  };
}

/** Compares the systems on some fields. */
function compareOn(items: readonly Kept[], design: Design, places: readonly number[], scope: string) {
  const { systems, fields, context } = design;
  const rated = items.filter((item) => places.some((place) => goldIn(item, at(fields, place).name) !== undefined));
  if (rated.length === 0) return { n: 0, scores: [], pairs: [], metrics: [] };
  const tallies = systems.map((_, system) =>
    rated.map((item) => {
      const own = places.flatMap((place) => scoredIn([item], design, system, place));
      return [own.filter(({ isRight }) => isRight).length, own.length] as const;
    }),
  );
  const statistics = tallies.map(accuracyOf);
  const scores = statistics.map(
    bootstrap(statistics, context.resamples, seededRandom("bootstrap", context.seed, context.place)),
  );
  const outcomes = tallies.map((own) => ({ kinds: Int32Array.from(own, ([right]) => right) }));
  return { n: rated.length, scores, ...compareSystems({ scores, metrics: ["accuracy"], outcomes }, design, scope) };
}

export function measure(items: readonly Kept[], design: Design, scope: string) {
  const { systems, fields } = design;
  const whole = compareOn(items, design, [...fields.keys()], scope);
  const rates = contenders(design).flatMap((i) =>
    (["invalid", "failed"] as const).map((status) => ({
      arm: at(systems, i).name,
      ...share(`${status}_rate`, items.filter(({ said }) => at(said, i).status === status).length, items.length),
    })),
  );
  const overall = whole.scores.map(({ accuracy }, i) => ({
    arm: at(systems, i).name,
    metric: "accuracy",
    estimate: scoreInterval(accuracy),
    n: whole.n,
  }));
  const byField = fields.flatMap((field, place): Metric[] =>
    [
      ...systems.slice(0, whole.n > 0 ? undefined : design.lexical + 1).flatMap(({ name: arm }, i) =>
        fieldRows(
          field,
          items.map((item) => filledBy(item, i, place)),
          scoredIn(items, design, i, place),
        ).map((row) => ({ arm, ...row })),
      ),
      ...compareOn(items, { ...design, primary: undefined }, [place], `for ${field.name} ${scope}`).metrics,
    ].map((row) => ({ ...row, label: field.name })),
  );
  return {
    ...whole,
    metrics: withConstantKappa(blankUnanswered([...overall, ...rates, ...byField, ...whole.metrics])),
  };
}
