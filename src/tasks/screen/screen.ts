// Screening for a systematic review. No model decides anything: it only orders the records for people.
import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import { NO_TABLE } from "../../core/review.ts";
import { DECISION } from "../../fields/decision.ts";
import type { Gold } from "../../review/people.ts";
import { askersOf } from "../method.ts";
import { takeGold } from "../take-gold.ts";
import type { Task, TaskContext, TaskKind } from "../task.ts";
import { evaluate } from "./evaluate.ts";
import { evaluateReplay } from "./evaluate-replay.ts";
import { meaningIn, screenMethods } from "./methods.ts";
import type { ScreenOptions } from "./options.ts";
import { outcomeOf, reasonsOf } from "./outcome.ts";
import { prepare } from "./prepare.ts";
import type { Input, Meaning } from "./types.ts";

function create(options: ScreenOptions, { arms }: TaskContext): Task<Input, Gold, Meaning | undefined> {
  if (arms.length !== 1)
    throw new InputError("Screening takes one encoder, such as minilm, or the model none.", ["models"]);
  const [arm, isReplay] = [at(arms, 0), options.simulate !== undefined];
  return {
    askers: askersOf<ScreenOptions, Input>(screenMethods, () => options, arms),
    given: [],
    *decide(rows) {
      for (const { item, answers } of rows()) yield { item, arms: [isReplay ? meaningIn(answers(0)) : undefined] };
    },
    records: ({ item }) => [{ id: item.id, arm: arm.name, status: "ok", decision: outcomeOf(item) }],
    table: { names: ["decision", "reason"], cells: ({ item }) => [outcomeOf(item), reasonsOf(item).join("; ")] },
    // The page has no table of the records, which would show one reviewer what the other said.
    review: NO_TABLE,
    fields: ["decision"],
    flags: {},
    evaluate: (rows, { people, flow = { sources: [], removed: [] } }) =>
      isReplay
        ? evaluateReplay(rows, arm, options)
        : evaluate(rows, people, flow, options, arm.kind === "encoder" ? arm.model : undefined),
  };
}

export const screen: TaskKind<ScreenOptions> = {
  methods: screenMethods,
  defaultModel: "minilm",
  givenArms: () => [],
  prepare,
  fieldsOf: () => [DECISION],
  takeGold: ({ data }, items, log) => takeGold([DECISION], { data }, items, log),
  variants: () => [undefined],
  create,
};
