import { at } from "../../core/at.ts";
import type { EditableFiles, PredictionRecord } from "../../core/item.ts";
import { reasoningFlags, transcriptFields } from "../../reasoning/describe.ts";
import { type ComparisonPlan, contenders, primaryPair } from "../../scoring/comparison.ts";
import { parseLabels } from "../labels/parse-labels.ts";
import { askersOf, descriptionOf } from "../method.ts";
import type { Task, TaskContext, TaskKind } from "../task.ts";
import { bratConfiguration, bratTypes, standoff } from "./brat.ts";
import { decide, systemsOf } from "./decide.ts";
import { evaluate } from "./evaluate.ts";
import { JOINING, joinedArms } from "./join-dictionary.ts";
import { loggedGold, takeGold } from "./logged-gold.ts";
import { extractMethods } from "./methods/index.ts";
import { type ExtractOptions, givenNames, metricNames } from "./options.ts";
import { prepare } from "./prepare.ts";
import { reviewOf, termsByType } from "./review.ts";
import type { Gold, Input, PredictedRow, Prediction } from "./types.ts";

function create(options: ExtractOptions, context: TaskContext): Task<Input, Gold, Prediction> {
  const { labels, source } = parseLabels(options.types);
  const types = labels.map(({ name }) => name);
  const systems = systemsOf(options, context.arms);
  const metric = options.primary?.metric ?? options.metric;
  const rules: ComparisonPlan = {
    systems,
    primary: primaryPair(options.primary, systems),
    metric,
    metricName: metricNames[metric],
  };
  const askers = askersOf(extractMethods, () => ({ options, labels }), context.arms);
  const described = [...descriptionOf(askers), ...(joinedArms(options, context.arms).length > 0 ? [JOINING] : [])];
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
    return systems.flatMap(({ name: folder, role }, i) => {
      if (role !== "model") return [];
      const said = at(arms, i);
      // A text that failed is there to be annotated too, or scoring against the corrections would skip it.
      const entities = said.status === "ok" ? said.entities : [];
      const own = { stem: id, contents: { txt: input.text, ann: standoff([...input.text], entities, names) } };
      return [configuration, own].map((group) => ({ kind: "brat", folder, ...group }));
    });
  }

  return {
    askers,
    given: givenNames(options),
    decide: (rows) => decide(rows, { options, types }, context),
    records,
    table: {
      names: contenders(rules).flatMap((i, _, { length }) =>
        types.map((type) => (length > 1 ? `${type}: ${at(systems, i).name}` : type)),
      ),
      cells: ({ item, arms }) =>
        contenders(rules).flatMap((i) => {
          const said = at(arms, i);
          return termsByType(item.input.text, said.status === "ok" ? said.entities : [], types).map((terms) =>
            terms.join("; "),
          );
        }),
    },
    review: reviewOf(contenders(rules).map((i) => at(systems, i).name)[0], types),
    files,
    fields: ["entities", "looped", "group"],
    flags: {
      ...reasoningFlags,
      rejected:
        "Items with entities that are no slice of the text, which were set aside and don't count against precision",
    },
    evaluate: (rows) => evaluate(rows, { ...rules, options, context, types, source, described }),
  };
}

export const extract: TaskKind<ExtractOptions> = {
  methods: extractMethods,
  // Asked for a whole text's terms at once, this model often repeats itself without end.
  preferredMethod: (_, model) => (model === "smollm3" ? "sentences" : undefined),
  folders: ["brat"],
  givenArms: givenNames,
  prepare,
  fieldsOf: () => [],
  takeGold,
  loggedGold,
  variants: () => [undefined],
  create,
};
