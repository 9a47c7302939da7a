import * as z from "zod";
import { word } from "../core/schema.ts";
import { dataSchema, selectionShape } from "../data/options.ts";

/** The keys that a data set has whatever its task. */
export const datasetShape = {
  name: word.optional().describe("The data set's name in the outputs. By default, its file's."),
  tags: z.record(z.string(), word).optional().describe("Such as language: es. Scores are averaged by each tag."),
  data: dataSchema,
  ...selectionShape,
};

export function primarySchema<const Metric extends string>(metrics: readonly Metric[]) {
  return z
    .strictObject({ arm: word.optional(), versus: word, metric: z.enum(metrics).optional() })
    .optional()
    .describe("The one comparison that was planned before the results were seen.");
}
