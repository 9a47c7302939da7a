import { at } from "../../core/at.ts";
import type { Answer, AnsweredItem, Arm } from "../../core/item.ts";
import type { System } from "../../scoring/comparison.ts";
import { methodOf } from "../method.ts";
import type { TaskContext } from "../task.ts";
import { joinedArms, joinedName, withMatches } from "./join-dictionary.ts";
import { extractMethods } from "./methods/index.ts";
import { type ExtractOptions, givenNames } from "./options.ts";
import { RandomSpans } from "./random-baseline.ts";
import type { AnsweredText, ExtractMethod, Gold, Input, PredictedRow, Prediction } from "./types.ts";

type Row = AnsweredItem<Input, Gold>;
type Unanswered = Exclude<Answer, { status: "ok" }>;

/** In the order in which a row holds their predictions. */
export function systemsOf(options: ExtractOptions, arms: readonly Arm[]): System[] {
  const baselines = [...(options.dictionary === undefined ? [] : ["dictionary"]), "random"];
  return [
    ...arms.map(({ name }): System => ({ name, role: "model" })),
    ...joinedArms(options, arms).map((arm): System => ({ name: joinedName(arm), role: "model" })),
    ...givenNames(options).map((name): System => ({ name, role: "column" })),
    ...baselines.map((name): System => ({ name: `baseline:${name}`, role: "baseline" })),
  ];
}

/** Gold reaches the random baseline, which needs its rate and lengths, and nothing else. */
export function* decide(
  rows: () => Iterable<Row>,
  { options, types }: { options: ExtractOptions; types: readonly string[] },
  { seed, arms }: TaskContext,
): Iterable<PredictedRow> {
  const random = new RandomSpans();
  for (const { item } of rows()) random.add(item);
  const joinedPlaces = joinedArms(options, arms).map((arm) => arms.indexOf(arm));
  const predictors = arms.map((arm, place) => predictorOf(arm, place, rows));
  for (const row of rows()) {
    const { item } = row;
    const { given = [], terms } = item.input;
    const own = predictors.map((predict) => predict(row));
    const joined = joinedPlaces.map((place) => withMatches(at(own, place), terms ?? []));
    const others = [...given, ...(terms ? [terms] : []), random.guess(item, types, seed)].map(
      (entities): Prediction =>
        entities ? { status: "ok", entities } : { status: "invalid", reason: "There is no answer for this item." },
    );
    yield { item, arms: [...own, ...joined, ...others] };
  }
}

/** Fits the rule of the arm in this place, and gives what predicts for an item. */
function predictorOf(arm: Arm, place: number, rows: () => Iterable<Row>): (row: Row) => Prediction {
  function answered({ item, answers }: Row): AnsweredText<unknown> | Unanswered {
    const all = answers(place);
    const unanswered = all.filter((answer) => answer.status !== "ok");
    const values = all.flatMap((answer) => (answer.status === "ok" ? [answer.value] : []));
    // A text fails if any of its parts does, since some of its entities would pass for all of them.
    return unanswered.find(({ status }) => status === "failed") ?? unanswered[0] ?? { text: item.input.text, values };
  }
  const predict = methodOf<ExtractMethod>(extractMethods, arm).rule.fit(function* () {
    for (const row of rows()) {
      const text = answered(row);
      if ("values" in text) yield text;
    }
  });
  return (row) => {
    const text = answered(row);
    return "values" in text ? { status: "ok", ...predict(text) } : text;
  };
}
