import * as z from "zod";
import { column, path } from "../../core/schema.ts";
import { datasetShape, primarySchema } from "../options.ts";

export const fillShape = {
  task: z.literal("fill"),
  ...datasetShape,
  form: z
    .union([path, z.record(z.string(), z.unknown())])
    .describe("A form's file, or its fields. coldread init pathology gives one."),
  by: column.optional().meta({
    title: "Patient column",
    description: "The column that says whose a document is. A patient's documents make one row.",
  }),
  excerpt: z.int().min(500).default(10_000).describe("A model reads a longer document in parts of so many characters."),
  primary: primarySchema(["accuracy"]),
};

export type FillOptions = z.output<z.ZodObject<typeof fillShape>>;
