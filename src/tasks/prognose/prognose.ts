import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import type { AnsweredItem, PredictionRecord } from "../../core/item.ts";
import { reasoningFlags, transcriptFields } from "../../reasoning/describe.ts";
import { contenders } from "../../scoring/comparison.ts";
import { askersOf, descriptionOf } from "../method.ts";
import type { Task, TaskContext, TaskKind } from "../task.ts";
import { promptWordings } from "../templates.ts";
import { decide } from "./decide.ts";
import { evaluate } from "./evaluate.ts";
import { prognoseMethods } from "./methods/index.ts";
import { isDescriptive, NOTHING_TO_READ, nameOf, type PrognoseOptions } from "./options.ts";
import { isValidation, planOf, setsOf } from "./plan.ts";
import { prepare } from "./reading/prepare.ts";
import { reviewOf } from "./review.ts";
import { RISK_MODEL } from "./risk-model.ts";
import type { Gold, Input, PredictedRow, Prediction, Value } from "./types.ts";

const givenArms = (options: PrognoseOptions): string[] => [
  ...options.pred.map(nameOf),
  ...(isValidation(options) ? [RISK_MODEL] : []),
];

export function refuseGold(): never {
  throw new InputError(
    "Outcomes come from the cohort's own table. Add them there, and run the study again; no answer is computed twice.",
  );
}

function create(options: PrognoseOptions, context: TaskContext): Task<Input, Gold, Prediction> {
  if (context.arms.length > 0 && isDescriptive(options)) throw new InputError(NOTHING_TO_READ, ["variables"]);
  const plan = planOf(options, context.arms);
  const askers = askersOf(
    prognoseMethods,
    (arm) => ({ ...plan, options: { ...options, ...arm.options } }),
    context.arms,
  );

  function records({ item: { id, group, gold }, arms }: PredictedRow): PredictionRecord[] {
    return contenders(plan).flatMap((i) =>
      at(arms, i).map((said, e): PredictionRecord => {
        const { outcome, doubts = [] } = gold?.endpoints[e] ?? {};
        const about = { id, arm: at(plan.systems, i).name, endpoint: at(plan.endpoints, e).name };
        const observed = {
          group,
          outcome: outcome && (["censored", "event", "competing"] as const)[outcome.status],
          days: outcome?.time,
          outcome_note: doubts.map(({ kind, detail }) => `${kind}. ${detail}`).join(" ") || undefined,
        };
        if (said.status !== "ok") return { ...about, ...said, ...observed };
        const { status, risk, score, rationale, flagged, influence, chance, transcript } = said;
        return {
          ...about,
          status,
          risk,
          score,
          rationale,
          flagged: flagged?.map(({ start, end }) => rationale?.slice(start, end)),
          influence,
          predicted_risk: at(plan.systems, i).source === "fitted" ? chance?.all : undefined,
          recalibrated_risk: options.recalibrate ? chance?.all : undefined,
          ...observed,
          ...transcriptFields(transcript && [transcript]),
        };
      }),
    );
  }

  return {
    askers,
    shown: plan.endpoints.length,
    given: givenArms(options),
    decide: (rows: () => Iterable<AnsweredItem<Input, Gold, Value>>, progress) =>
      decide(rows, plan, context.arms, progress),
    records,
    table: {
      names: contenders(plan).flatMap((i, _, { length }) =>
        plan.endpoints.flatMap(({ name }) =>
          ["risk", "score"].map((part) => `${name} ${part}${length > 1 ? `: ${at(plan.systems, i).name}` : ""}`),
        ),
      ),
      cells: ({ arms }) =>
        contenders(plan).flatMap((i) =>
          at(arms, i).flatMap((said) => (said.status === "ok" ? [said.risk, said.score] : [undefined, undefined])),
        ),
    },
    review: reviewOf(contenders(plan).map((i) => at(plan.systems, i).name)[0], plan),
    fields: [
      ...["endpoint", "risk", "score", "rationale", "flagged"],
      ...(options.explain ? ["influence"] : []),
      ...(isValidation(options) ? ["predicted_risk"] : []),
      ...(options.recalibrate ? ["recalibrated_risk"] : []),
      ...["group", "outcome", "days", "outcome_note"],
    ],
    flags: reasoningFlags,
    evaluate: (rows) => evaluate(rows, plan, context, descriptionOf(askers)),
  };
}

export const prognose: TaskKind<PrognoseOptions> = {
  methods: prognoseMethods,
  givenArms,
  needsNoArm: isDescriptive,
  prepare,
  fieldsOf: () => [],
  takeGold: refuseGold,
  wordings: ({ prompt }) => promptWordings(prompt),
  variants: (options) => [
    ...(options.variables.length + options.notes.length > 0 || setsOf(options).length === 0 ? [undefined] : []),
    ...setsOf(options).map(({ name }) => name),
  ],
  create,
};
