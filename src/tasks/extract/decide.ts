import type { Answer, Arm, Row } from "../../core/item.ts";
import type { Entrant } from "../contest/contest.ts";
import { type ExtractOptions, givenNames } from "./options.ts";
import { RandomSpans } from "./random-baseline.ts";
import { type Gold, type Input, inOrder, type PredictedRow, type Prediction, type Value } from "./types.ts";

/** In the order in which a row holds their predictions. */
export function systemsOf(options: ExtractOptions, arms: readonly Arm[]): Entrant[] {
  const baselines = [...(options.dictionary === undefined ? [] : ["dictionary"]), "random"];
  return [
    ...arms.map(({ name }): Entrant => ({ name, role: "model" })),
    ...givenNames(options).map((name): Entrant => ({ name, role: "column" })),
    ...baselines.map((name): Entrant => ({ name: `baseline:${name}`, role: "baseline" })),
  ];
}

/** Gold reaches the random baseline, which needs its rate and lengths, and nothing else. */
export function* decide(
  rows: () => Iterable<Row<Input, Gold, readonly Answer<Value>[]>>,
  types: readonly string[],
  seed: number,
): Iterable<PredictedRow> {
  const random = new RandomSpans();
  for (const { item } of rows()) random.add(item);
  for (const { item, arms } of rows()) {
    const { given = [], terms } = item.input;
    const others = [...given, ...(terms ? [terms] : []), random.guess(item, types, seed)].map(
      (entities): Prediction =>
        entities ? { status: "ok", entities } : { status: "invalid", reason: "There is no answer for this item." },
    );
    yield { item, arms: [...arms.map(merged), ...others] };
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
