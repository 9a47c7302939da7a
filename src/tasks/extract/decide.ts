import type { Answer, AnsweredItem, Arm } from "../../core/item.ts";
import type { System } from "../comparison/comparison.ts";
import type { TaskContext } from "../task.ts";
import { type ExtractOptions, givenNames } from "./options.ts";
import { RandomSpans } from "./random-baseline.ts";
import { type Gold, type Input, inOrder, type PredictedRow, type Prediction, type Value } from "./types.ts";

/** In the order in which a row holds their predictions. */
export function systemsOf(options: ExtractOptions, arms: readonly Arm[]): System[] {
  const baselines = [...(options.dictionary === undefined ? [] : ["dictionary"]), "random"];
  return [
    ...arms.map(({ name }): System => ({ name, role: "model" })),
    ...givenNames(options).map((name): System => ({ name, role: "column" })),
    ...baselines.map((name): System => ({ name: `baseline:${name}`, role: "baseline" })),
  ];
}

/** Gold reaches the random baseline, which needs its rate and lengths, and nothing else. */
export function* decide(
  rows: () => Iterable<AnsweredItem<Input, Gold, Value>>,
  types: readonly string[],
  { seed, arms }: TaskContext,
): Iterable<PredictedRow> {
  const random = new RandomSpans();
  for (const { item } of rows()) random.add(item);
  for (const { item, answers } of rows()) {
    const { given = [], terms } = item.input;
    const others = [...given, ...(terms ? [terms] : []), random.guess(item, types, seed)].map(
      (entities): Prediction =>
        entities ? { status: "ok", entities } : { status: "invalid", reason: "There is no answer for this item." },
    );
    yield { item, arms: [...arms.map((_, place) => merged(answers(place))), ...others] };
  }
}

/** A text fails if any of its chunks does, since a part of its entities would pass for all of them. */
function merged(answers: readonly Answer<Value>[]): Prediction {
  const values = answers.flatMap((answer) => (answer.status === "ok" ? [answer.value] : []));
  const unanswered = answers.filter((answer) => answer.status !== "ok");
  return (
    unanswered.find(({ status }) => status === "failed") ??
    unanswered[0] ?? {
      status: "ok",
      entities: inOrder(values.flatMap(({ entities }) => entities)),
      looped: values.some(({ looped }) => looped),
      rejected: values.flatMap(({ rejected = [] }) => rejected),
      transcripts: values.flatMap(({ transcript }) => transcript ?? []),
    }
  );
}
