import * as z from "zod";
import { column, path } from "../../core/schema.ts";
import { datasetShape, primarySchema } from "../options.ts";

export const fillShape = {
  task: z.literal("fill"),
  ...datasetShape,
  form: z
    .union([path, z.record(z.string(), z.unknown())])
    .describe("A form's file, its fields, or a REDCap data dictionary. coldread init pathology gives one."),
  by: column.optional().meta({
    title: "Patient column",
    description: "The column that says whose a document is. A patient's documents make one row.",
  }),
  date: column.optional().meta({
    title: "Date of each document",
    description: "With by: the column that puts a patient's documents in order.",
  }),
  around: column.optional().meta({
    title: "Only documents around",
    description: "With date: a column of dates, such as the day of surgery. Only documents near it are read.",
  }),
  "days-before": z
    .int()
    .min(0)
    .optional()
    .meta({ title: "Days before", description: "How long before that day a document may be." }),
  "days-after": z.int().min(0).optional().meta({ title: "Days after", description: "How long after it." }),
  accession: column.optional().meta({
    title: "Report number",
    description: "With by: the column whose value an amended report shares with the one that it amends.",
  }),
  excerpt: z.int().min(500).default(10_000).describe("A model reads a longer document in parts of so many characters."),
  primary: primarySchema(["accuracy"]),
};

export type FillOptions = z.output<z.ZodObject<typeof fillShape>>;
