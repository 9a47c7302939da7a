import * as z from "zod";
import { column, path, word } from "../../core/schema.ts";
import { datasetShape } from "../options.ts";

export const screenShape = {
  task: z.literal("screen"),
  ...datasetShape,
  criteria: path.meta({
    title: "Eligibility criteria",
    description: "The file that holds the review's criteria, or those themselves.",
  }),
  known: z
    .union([z.array(word), word])
    .default([])
    .meta({
      title: "Papers known to be included",
      description: "Their ids, DOIs, PMIDs or titles, or a file with one on each line.",
    }),
  recall: z
    .number()
    .min(0.5)
    .max(0.999, "it is a share: for 95%, write 0.95.")
    .default(0.95)
    .describe("The share of the includes that has to be found before screening stops."),
  simulate: column.optional().describe("Replays a finished review, whose decisions are in this column as 1 and 0."),
};

export type ScreenOptions = z.output<z.ZodObject<typeof screenShape>>;
