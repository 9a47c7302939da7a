import { typeOf } from "../../fields/types.ts";
import type { Gold } from "../../review/people.ts";
import { primaryPair, type System } from "../../scoring/comparison.ts";
import { askersOf, descriptionOf } from "../method.ts";
import { takeGold } from "../take-gold.ts";
import type { Task, TaskContext, TaskKind } from "../task.ts";
import { decide } from "./decide/decide.ts";
import { evaluate } from "./evaluate.ts";
import type { Design } from "./evaluation/measure.ts";
import { datasetFiles } from "./export/dataset.ts";
import { dataTables } from "./export/layout.ts";
import { redcapFile } from "./export/redcap.ts";
import { fieldsOf, redcapOf } from "./form.ts";
import { countQuery, rowQuery } from "./groups.ts";
import { fillMethods } from "./methods/index.ts";
import type { FillOptions } from "./options.ts";
import { answerColumns, recordsOf } from "./outputs.ts";
import { prepare } from "./prepare.ts";
import { reviewOf } from "./review.ts";
import type { Input, Plan, Prediction } from "./types.ts";

function planForm({ form, excerpt, data }: FillOptions): Plan {
  const fields = fieldsOf(form);
  const queries = fields.flatMap((field) => {
    const { row, starts, counts, question } = field;
    const plain = typeOf(field).queries({ ...field, question: row?.question ?? question }, data["date-order"]);
    return plain.map((query) => ({
      field,
      query: row ? rowQuery(query, row, starts) : counts ? countQuery(query, starts) : query,
    }));
  });
  return { fields, queries, excerpt };
}

function create(options: FillOptions, context: TaskContext): Task<Input, Gold, Prediction> {
  const { arms } = context;
  const plan = planForm(options);
  const askers = askersOf<Plan, Input>(fillMethods, (arm) => ({ ...plan, ...arm.options }), arms);
  const systems: System[] = [
    ...arms.map(({ name }): System => ({ name, role: "model" })),
    { name: "baseline:lexical", role: "baseline" },
    { name: "baseline:majority", role: "baseline" },
  ];
  const primary = primaryPair(options.primary, systems);
  const design: Design = {
    options,
    context,
    fields: plan.fields,
    systems,
    primary,
    metric: "accuracy",
    metricName: "accuracy",
    lead: primary?.find((i) => i < arms.length) ?? 0,
    lexical: arms.length,
    described: descriptionOf(askers),
  };
  return {
    askers,
    shown: plan.queries.length,
    given: [],
    decide: (rows) => decide(rows, plan, arms),
    records: (row) => recordsOf(row, design),
    table: answerColumns(design),
    review: reviewOf(design),
    dataFiles(rows) {
      const [tables, redcap] = [dataTables(plan.fields, rows), redcapOf(options.form)];
      return [...datasetFiles(tables), ...(redcap ? [redcapFile(redcap.id, tables)] : [])];
    },
    fields: ["fields", "group"],
    flags: {},
    evaluate: (rows) => evaluate(rows, design),
  };
}

export const fill: TaskKind<FillOptions> = {
  methods: fillMethods,
  givenArms: () => [],
  prepare,
  fieldsOf: ({ form }) => fieldsOf(form),
  takeGold: ({ form, by, data }, items, log) =>
    takeGold(fieldsOf(form), { data: { ...data, id: by ?? data.id } }, items, log),
  wordings: (_, { prefix }) => [{ options: prefix ? { prefix } : undefined }],
  variants: () => [undefined],
  create,
};
