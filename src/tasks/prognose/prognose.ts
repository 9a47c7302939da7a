import { at } from "../../core/at.ts";
import { InputError } from "../../core/errors.ts";
import type { Arm, PredictionRecord } from "../../core/item.ts";
import { transcriptFields } from "../../reasoning/describe.ts";
import { methods } from "../../reasoning/methods.ts";
import { contenders } from "../contest/contest.ts";
import type { Setting, Task, TaskKind } from "../task.ts";
import { answer, promptsOf, type Question, questionsOf } from "./ask.ts";
import { decide } from "./decide.ts";
import { evaluate } from "./evaluation/evaluate.ts";
import { nameOf, type PrognoseOptions } from "./options.ts";
import { planOf, setsOf } from "./plan.ts";
import { prepare } from "./reading/prepare.ts";
import type { Gold, Input, PredictedRow, Prediction, Value } from "./types.ts";

const givenArms = ({ pred }: PrognoseOptions): string[] => pred.map(nameOf);

function create(options: PrognoseOptions, setting: Setting): Task<Input, Gold, Question, Value, Prediction> {
  const plan = planOf(options, setting.arms);
  const setOf = (arm: Arm): number | undefined => plan.systems.find(({ name }) => name === arm.name)?.set;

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
          recalibrated_risk: options.recalibrate ? chance?.all : undefined,
          ...observed,
          ...transcriptFields(transcript && [transcript]),
        };
      }),
    );
  }

  return {
    questions: (input, arm) => questionsOf(plan, input, setOf(arm), arm.technique),
    shown: plan.endpoints.length,
    prompts: promptsOf,
    given: givenArms(options),
    answer,
    decide: (rows) => decide(rows, plan, setting.arms),
    records,
    fields: [
      ...["endpoint", "risk", "score", "rationale", "flagged"],
      ...(options.explain ? ["influence"] : []),
      ...(options.recalibrate ? ["recalibrated_risk"] : []),
      ...["group", "outcome", "days", "outcome_note"],
    ],
    evaluate: (rows) => evaluate(rows, plan, setting),
  };
}

export const prognose: TaskKind<PrognoseOptions> = {
  methods: { encoder: [], language: methods },
  givenArms,
  prepare,
  async rejoin() {
    throw new InputError(
      "Outcomes come from the cohort's own table. Add them there, and run the study again; no answer is computed twice.",
    );
  },
  variants: (options) => [
    ...(options.variables.length + options.notes.length > 0 || setsOf(options).length === 0 ? [undefined] : []),
    ...setsOf(options).map(({ name }) => name),
  ],
  create,
};
