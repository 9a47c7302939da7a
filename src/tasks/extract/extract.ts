import { at } from "../../core/at.ts";
import type { EditableFiles, PredictionRecord } from "../../core/item.ts";
import { transcriptFields } from "../../reasoning/describe.ts";
import { methods } from "../../reasoning/methods.ts";
import { contenders, primaryPair, type Rules } from "../contest/contest.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import type { Setting, Task, TaskKind } from "../task.ts";
import { answer, promptsOf, type Question, questionMaker } from "./ask.ts";
import { bratConfiguration, bratTypes, standoff } from "./brat.ts";
import { decide, systemsOf } from "./decide.ts";
import { evaluate } from "./evaluation/evaluate.ts";
import { type ExtractOptions, givenNames, metricNames } from "./options.ts";
import { prepare, rejoin } from "./prepare.ts";
import type { Gold, Input, PredictedRow, Prediction, Value } from "./types.ts";

function create(options: ExtractOptions, setting: Setting): Task<Input, Gold, Question, Value, Prediction> {
  const { labels, source } = parseLabels(options.types);
  const types = labels.map(({ name }) => name);
  const systems = systemsOf(options, setting.arms);
  const metric = options.primary?.metric ?? options.metric;
  const rules: Rules = {
    systems,
    primary: primaryPair(options.primary, systems),
    metric,
    metricName: metricNames[metric],
  };
  const questionsOf = questionMaker(options, labels);
  const names = bratTypes(types);
  const configuration = { stem: "annotation", contents: { conf: bratConfiguration(names) } };

  function records({ item, arms }: PredictedRow): PredictionRecord[] {
    const points = [...item.input.text];
    return contenders(rules).map((i) => {
      const said = at(arms, i);
      const about = { id: item.id, arm: at(systems, i).name };
      if (said.status !== "ok") return { ...about, ...said, entities: [], group: item.group };
      const entities = said.entities.map(({ start, end, ...rest }) => ({
        start,
        end,
        text: points.slice(start, end).join(""),
        ...rest,
      }));
      return {
        ...about,
        status: "ok",
        entities,
        looped: said.looped || undefined,
        rejected: said.rejected?.length ? said.rejected : undefined,
        group: item.group,
        ...transcriptFields(said.transcripts),
      };
    });
  }

  function files({ item: { id, input }, arms }: PredictedRow): EditableFiles[] {
    return setting.arms.flatMap(({ name: folder }, i) => {
      const said = at(arms, i);
      // A text that failed is there to be annotated too, or scoring against the corrections would skip it.
      const entities = said.status === "ok" ? said.entities : [];
      const own = { stem: id, contents: { txt: input.text, ann: standoff([...input.text], entities, names) } };
      return [configuration, own].map((group) => ({ kind: "brat", folder, ...group }));
    });
  }

  return {
    questions: ({ text }, arm) => questionsOf(text, arm.technique),
    prompts: promptsOf,
    given: givenNames(options),
    answer,
    decide: (rows) => decide(rows, types, setting.seed),
    records,
    files,
    fields: ["entities", "looped", "group"],
    evaluate: (rows) => evaluate(rows, { ...rules, options, setting, types, source }),
  };
}

export const extract: TaskKind<ExtractOptions> = {
  methods: { encoder: [], language: methods },
  givenArms: givenNames,
  prepare,
  rejoin,
  variants: () => [undefined],
  create,
};
