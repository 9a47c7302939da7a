import * as z from "zod";
import { column, oneOrMore, path, word } from "../../core/schema.ts";
import { dataSchema } from "../../data/options.ts";
import { columnKey } from "../../data/table/table.ts";
import { scanTableShape } from "../../imaging/settings.ts";
import { datasetShape } from "../options.ts";
import { promptSchema } from "../templates.ts";
import { riskModelSchema } from "./risk-model.ts";

export const metricNames = { auc: "AUC", balanced_accuracy: "balanced accuracy" } as const;
export type HeadlineMetric = keyof typeof metricNames;
const headline = z.enum(["auc", "balanced_accuracy"]);

/** In days. */
export const UNITS = { days: 1, weeks: 7, months: 365.25 / 12, years: 365.25 } as const;
const unit = z.enum(["days", "weeks", "months", "years"]);

/** A map of keys, or just the value of one of them. */
function orJust<Shape extends z.ZodRawShape>(key: keyof Shape & string, shape: Shape) {
  const whole = z.strictObject(shape);
  return z.union([word.transform((value) => whole.parse({ [key]: value })), whole]);
}
const anyOf = <T extends z.ZodType>(member: T) => z.union([z.array(member), member.transform((one) => [one])]);
const blankable = z.union([word, z.null().transform(() => "")]);

const columnShape = {
  column,
  name: word.optional().describe("What prompts and the report call it."),
  map: z
    .record(z.string(), blankable)
    .optional()
    .describe('Replaces values. * stands for any text, and "" for a blank.'),
};

const variable = orJust("column", {
  ...columnShape,
  unit: word.optional(),
  type: z.enum(["number", "category"]).optional(),
  group: word.optional().describe("Under explain, the variables of a group are left out together."),
});
export type Variable = z.output<typeof variable>;

const riskColumn = orJust("column", {
  ...columnShape,
  reversed: z.boolean().optional().describe("For a baseline in which lower is riskier, such as a Karnofsky score."),
  threshold: z.coerce.number().optional().describe("For a baseline of numbers, the value at which high risk begins."),
});
export type RiskColumn = z.output<typeof riskColumn>;

export const eventsShape = {
  yes: oneOrMore(blankable).optional().meta({
    title: "Codes for an event",
    description: "The values that mean an event. By default 1, yes, dead and the like.",
  }),
  no: oneOrMore(blankable).optional().meta({ title: "Codes for no event", description: "The values that mean none." }),
};
const events = z
  .strictObject(eventsShape)
  .optional()
  .describe("The values of an event column that mean that the event happened, and that it didn't.");

const deathShape = {
  competing: word
    .optional()
    .meta({ title: "Competing event", description: "The endpoint, such as death, that competes with the event." }),
  including: word.optional().describe("The endpoint that counts as the event too."),
  censoring: word.optional().describe("The endpoint that censors."),
};

const endpointKeys = z.strictObject({
  event: word.optional().describe("The column that says whether the event happened."),
  time: word.optional().describe("The column with the time to the event or the end of follow-up, or with its date."),
  "first-of": z.record(z.string(), word).optional().describe("Event columns, each with the column of its date."),
  description: z.string().optional().describe("The event, as the prompt names it."),
  events,
  ...deathShape,
});
export type Endpoint = z.output<typeof endpointKeys>;

const endpoint = z.union([
  z
    .string()
    .regex(/^[^:]+:.+$/, "write it as EVENT_COLUMN:TIME_COLUMN.")
    .transform((text): Endpoint => {
      const cut = text.indexOf(":");
      return { event: text.slice(0, cut).trim(), time: text.slice(cut + 1).trim() };
    }),
  z.null().transform((): Endpoint => ({})),
  endpointKeys,
]);

const tableKeys = {
  file: z.string().min(1).describe("A table."),
  ...dataSchema.pick({ format: true, encoding: true, separator: true, sheet: true, "header-row": true, id: true })
    .shape,
};

const keptValues = z.record(z.string(), oneOrMore(word)).optional();

const shown = oneOrMore(word).optional().describe("The features that a model sees. By default all, up to 110.");

const featureSet = orJust("file", {
  ...tableKeys,
  where: keptValues.describe("Keeps rows that have one of these values."),
  missing: dataSchema.shape.missing,
  columns: oneOrMore(word).optional().describe("The features. By default, the columns with PyRadiomics' names."),
  shown,
});
export type FeatureSet = z.output<typeof featureSet>;

const scans = orJust("file", {
  ...tableKeys,
  sets: oneOrMore(word).optional().describe("Such as pre-intratumoral. By default, all that the scans give."),
  shown,
  ...scanTableShape,
});

export const timeShape = {
  start: column
    .optional()
    .meta({ title: "Start date", description: "The column with the date that time is counted from." }),
  last: column
    .optional()
    .meta({ title: "Last follow-up", description: "The column with the date of the last follow-up." }),
  origin: z.string().optional().describe("That start, as the prompt names it."),
  horizon: word
    .optional()
    .meta({ title: "Risk within", description: "When risk is judged, such as 18m or 90d. By default 5y." }),
  unit: unit.optional().meta({
    title: "Times are in",
    description: "The unit of the durations. By default, what their columns' names say, or days.",
  }),
  nonpositive: z.enum(["zero", "exclude", "error"]).default("zero").describe("For a time of zero or less."),
};

export const prognoseShape = {
  task: z.literal("prognose"),
  ...datasetShape,
  variables: anyOf(variable)
    .default([])
    .meta({ title: "What the model reads", description: "The columns that the models read." }),
  notes: anyOf(word).default([]).describe("Columns of free text that they read too."),
  background: z.string().optional().describe("What the prompt says of all the patients, such as their disease."),
  prompt: promptSchema.describe(
    "A template that holds {record}, or the file that it is in. Each of several makes an arm.",
  ),
  endpoints: z
    .union([
      z.record(z.string(), endpoint),
      z.array(word).transform((names) => Object.fromEntries(names.map((name): [string, Endpoint] => [name, {}]))),
    ])
    .optional()
    .meta({ title: "Outcomes", description: "Each endpoint's name, with its columns. Names alone have no outcomes." }),
  time: z.strictObject(timeShape).prefault({}),
  horizon: timeShape.horizon,
  "time-unit": timeShape.unit,
  events,
  ...deathShape,
  "feature-sets": z.record(z.string(), featureSet).default({}).describe("Tables of features. Each makes an arm."),
  "feature-where": keptValues.meta({
    title: "Features' rows to keep",
    description: "The where of each feature set that has none.",
  }),
  "feature-id": word
    .optional()
    .meta({ title: "Features' id column", description: "The id of each feature set that has none." }),
  "shown-features": shown.describe("The shown of each feature set, and of the scans, where they have none."),
  cox: z.boolean().optional().describe("Adds a penalised Cox baseline. By default, where a set has over 32 features."),
  scans: scans.optional().describe("A table of scans, whose radiomics are computed and become feature sets."),
  rationales: z
    .union([z.boolean(), z.int().min(0)])
    .default(true)
    .describe("False for none, or for how many of the first patients."),
  "rationale-tokens": z.int().min(1).default(200).describe("The most tokens in a rationale."),
  explain: z.boolean().default(false).describe("Also asks with each variable or group left out."),
  censored: z
    .enum(["weight", "drop", "low"])
    .default("weight")
    .describe("What is done about patients who were censored before the horizon."),
  adjust: anyOf(variable)
    .default([])
    .meta({ title: "Adjust for", description: "Covariates of the adjusted hazard ratio." }),
  units: z
    .record(z.string(), word)
    .optional()
    .describe("Columns' units. By default, those in the codebook.csv beside a dataset.csv."),
  reference: word.optional().describe("The group that the others' hazard ratios are against. By default the first."),
  baseline: riskColumn
    .optional()
    .meta({ title: "Known predictor", description: "A column, such as stage, that is a baseline by itself." }),
  "risk-model": z
    .union([path, riskModelSchema])
    .optional()
    .meta({ title: "Risk model", description: "A model.json that coldread fit wrote, which is applied unchanged." }),
  pred: anyOf(riskColumn).default([]).describe("Columns of risk calls that were made elsewhere."),
  score: anyOf(word).default([]).describe("Their columns of scores, in the same order. Higher is riskier."),
  calibrated: z.boolean().default(false).describe("Those scores are risks of the event by the horizon."),
  recalibrate: z.boolean().default(false).describe("Turns each arm's scores into risks, by cross-validation."),
  metric: headline.default("auc").describe("The score that the verdict rests on."),
  primary: z
    .strictObject({ endpoint: word.optional(), arm: word.optional(), versus: word, metric: headline.optional() })
    .optional()
    .describe("The one comparison that was planned before the results were seen."),
};

export type PrognoseOptions = z.output<z.ZodObject<typeof prognoseShape>>;

export const nameOf = ({ name, column }: Pick<Variable, "name" | "column">): string => name ?? column;

export const unitOf = ({ units = {} }: Pick<PrognoseOptions, "units">, column: string): string | undefined =>
  Object.entries(units).find(([name]) => columnKey(name) === columnKey(column))?.[1];

export const hasOutcomes = ({ event, "first-of": firstOf }: Endpoint): boolean => (event ?? firstOf) !== undefined;

/** Whether the study only compares the outcomes of a column's groups, with nothing for a model to read. */
export function isDescriptive(options: PrognoseOptions): boolean {
  const { variables, notes, pred, scans, baseline, data, endpoints = {} } = options;
  const inputs = variables.length + notes.length + pred.length + Object.keys(options["feature-sets"]).length;
  return (
    inputs === 0 &&
    !scans &&
    !options["risk-model"] &&
    (data.group ?? baseline) !== undefined &&
    Object.values(endpoints).some(hasOutcomes)
  );
}

export const NOTHING_TO_READ =
  "Name the columns that the model is to read, with `variables`. For survival by a column alone, give `endpoints` and `group`, and no model.";
