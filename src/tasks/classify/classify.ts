import { at } from "../../core/at.ts";
import type { Arm, PredictionRecord } from "../../core/item.ts";
import { reasoningFlags, transcriptFields } from "../../reasoning/describe.ts";
import type { Gold } from "../../review/people.ts";
import { primaryPair } from "../../scoring/comparison.ts";
import { tierOf } from "../labels/label-set.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import { type Asker, askersOf, descriptionOf, methodOf } from "../method.ts";
import type { Task, TaskContext, TaskKind } from "../task.ts";
import { answerColumns } from "./answer-columns.ts";
import { wordingsOf } from "./arm-options.ts";
import { decide } from "./decide.ts";
import { evaluate, figuresOf } from "./evaluate.ts";
import type { Design } from "./evaluation/coded-labels.ts";
import { fieldsOf, takeGold } from "./gold.ts";
import { classifyMethods } from "./methods/index.ts";
import type { ClassifyOptions } from "./options.ts";
import { prepare } from "./prepare.ts";
import { reviewOf } from "./review.ts";
import { leadOf, systemsOf, variantsOf } from "./systems.ts";
import {
  type ClassifyMethod,
  goldLabels,
  type Input,
  type Planner,
  type PredictedRow,
  type Prediction,
  plannerOf,
} from "./types.ts";

function askersFor(planOf: Planner, arms: readonly Arm[]): Asker<Input>[] {
  const normalised = ({ text }: Input): Input => ({ text: text.normalize("NFC") });
  return askersOf(classifyMethods, planOf, arms).map((asker, place) => {
    const method = methodOf<ClassifyMethod>(classifyMethods, at(arms, place));
    const plan = planOf(at(arms, place));
    const backwards = { ...plan, set: { ...plan.set, labels: plan.set.labels.toReversed() } };
    const reversed = method.listsLabels && method.questions(backwards, at(arms, place));
    return {
      ...asker,
      questions: (input) => asker.questions(normalised(input)),
      ...(reversed && { retest: (input: Input) => reversed(normalised(input)) }),
    };
  });
}

function create(options: ClassifyOptions, context: TaskContext): Task<Input, Gold, Prediction> {
  const set = parseLabels(options.labels);
  const { isScored } = context.judged;
  const systems = systemsOf(options, context.arms, isScored);
  const primary = isScored ? primaryPair(options.primary, systems) : undefined;
  const planOf = plannerOf(options, { set, seed: context.seed, blend: context.blend });
  const askers = askersFor(planOf, context.arms);

  const design: Design = {
    options,
    context,
    systems,
    primary,
    lead: leadOf(systems, primary),
    labels: tierOf(set, 1).names,
    source: set.source,
    described: descriptionOf(askers),
  };

  function records({ item, arms }: PredictedRow): PredictionRecord[] {
    return systems.flatMap(({ name, role }, i): PredictionRecord[] => {
      if (role === "baseline") return [];
      const said = at(arms, i);
      const [{ id, group }, gold] = [item, goldLabels(item)];
      if (said.status !== "ok") return [{ id, arm: name, ...said, labels: [], scores: {}, group, gold }];
      // Spelt out, since a spread costs a second in every half million lines.
      const { status, labels, via, reply, transcript } = said;
      const scores = said.scores ? Object.fromEntries(said.scores) : {};
      const record = { id, arm: name, status, labels, scores, via, reply, group, gold };
      return [transcript ? { ...record, ...transcriptFields([transcript]) } : record];
    });
  }

  return {
    askers,
    given: options.pred ?? [],
    decide: (rows, progress) => decide(rows, planOf, systems, progress),
    records,
    table: answerColumns(design),
    review: reviewOf(design, tierOf(set, 1).labels),
    figures: (rows) => figuresOf(rows, design),
    fields: ["labels", "scores", "gold", "group", "via", "reply"],
    flags: reasoningFlags,
    evaluate: (rows) => evaluate(rows, design),
  };
}

export const classify: TaskKind<ClassifyOptions> = {
  methods: classifyMethods,
  preferredMethod: ({ lead }) => (lead === undefined ? undefined : "complete"),
  givenArms: ({ pred = [] }) => pred.flatMap((name) => [name, ...name.split(",")]),
  prepare,
  fieldsOf,
  takeGold,
  wordings: (options, model, method) =>
    wordingsOf(options, model, methodOf<ClassifyMethod>(classifyMethods, { method })),
  variants: variantsOf,
  create,
};
