import * as z from "zod";
import { word } from "../../core/schema.ts";
import { datasetShape } from "../options.ts";
import { prognoseShape } from "../prognose/options.ts";

/** The keys with which a cohort is read, as for a prognosis. */
export const cohortShape = z.object(prognoseShape).pick({
  variables: true,
  endpoints: true,
  time: true,
  horizon: true,
  "time-unit": true,
  events: true,
  competing: true,
  including: true,
  censoring: true,
  "feature-sets": true,
  "feature-where": true,
  "feature-id": true,
  scans: true,
  units: true,
}).shape;

export const fitShape = {
  task: z.literal("fit"),
  ...datasetShape,
  ...cohortShape,
  variables: cohortShape.variables.describe("The columns that are the model's terms."),
  references: z.record(z.string(), word).default({}).meta({
    title: "Reference levels",
    description: "The level that a variable's others are set against, as in Sex=male. By default the first.",
  }),
  select: z
    .int()
    .min(1)
    .optional()
    .describe("The most features in the model. By default, as many as leave ten events for each term."),
  bootstrap: z.int().min(20).default(200).describe("The resamples that correct the C-index."),
};

export type FitOptions = z.output<z.ZodObject<typeof fitShape>>;
