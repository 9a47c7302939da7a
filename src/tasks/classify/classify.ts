import { at } from "../../core/at.ts";
import type { PredictionRecord } from "../../core/item.ts";
import { transcriptFields } from "../../reasoning/describe.ts";
import { methods } from "../../reasoning/methods.ts";
import { primaryPair } from "../contest/contest.ts";
import { tierOf } from "../labels/label-set.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import type { Setting, Task, TaskKind } from "../task.ts";
import { answer, promptsOf, type Question, questionMakers } from "./ask.ts";
import { decide } from "./decide.ts";
import { evaluate } from "./evaluation/evaluate.ts";
import type { ClassifyOptions } from "./options.ts";
import { prepare } from "./prepare.ts";
import { rejoin } from "./rejoin.ts";
import { systemsOf, variantsOf } from "./systems.ts";
import type { Gold, Input, PredictedRow, Prediction, Value } from "./types.ts";

function create(options: ClassifyOptions, setting: Setting): Task<Input, Gold, Question, Value, Prediction> {
  const set = parseLabels(options.labels);
  const systems = systemsOf(options, setting.arms);
  const primary = primaryPair(options.primary, systems);
  const makers = questionMakers(options, set, setting.arms);

  function records({ item, arms }: PredictedRow): PredictionRecord[] {
    return systems.flatMap(({ name, role }, i): PredictionRecord[] => {
      if (role === "baseline") return [];
      const said = at(arms, i);
      const [{ id, group }, gold] = [item, item.gold?.labels ?? undefined];
      if (said.status !== "ok") return [{ id, arm: name, ...said, labels: [], scores: {}, group, gold }];
      // Spelt out, since a spread costs a second in every half million lines.
      const { status, labels, via, reply, transcript } = said;
      const record = {
        id,
        arm: name,
        status,
        labels,
        scores: said.scores ? Object.fromEntries(said.scores) : {},
        via,
        reply,
        group,
        gold,
      };
      return [transcript ? { ...record, ...transcriptFields([transcript]) } : record];
    });
  }

  return {
    questions: ({ text }, arm) => [makers.get(arm.name)?.(text.normalize("NFC")) ?? []].flat(),
    prompts: promptsOf,
    given: options.pred ?? [],
    answer,
    decide: (rows) => decide(rows, options, { set, systems, seed: setting.seed }),
    records,
    fields: ["labels", "scores", "gold", "group", "via", "reply"],
    evaluate: (rows) =>
      evaluate(rows, { options, setting, systems, primary, labels: tierOf(set, 1).names, source: set.source }),
  };
}

export const classify: TaskKind<ClassifyOptions> = {
  methods: { encoder: ["similarity"], language: [...methods, "free"] },
  givenArms: ({ pred = [] }) => pred.flatMap((name) => [name, ...name.split(",")]),
  prepare,
  rejoin,
  variants: variantsOf,
  create,
};
