import * as z from "zod";
import { oneOrMore, word } from "../../core/schema.ts";
import { datasetShape, primarySchema } from "../options.ts";

export const metricNames = { typed_f1: "typed F1", span_f1: "span F1", overlap_f1: "overlap F1" } as const;
export const headlineMetrics = ["typed_f1", "span_f1", "overlap_f1"] as const;

const given = z.strictObject({
  name: word,
  column: word.optional(),
  file: z.string().optional(),
  arm: word.optional().describe("Where the file holds several arms."),
});
/** Where one arm's entities are, if they were found elsewhere. */
export type Given = z.output<typeof given>;

export const extractShape = {
  task: z.literal("extract"),
  ...datasetShape,
  types: z
    .union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())])
    .optional()
    .meta({
      title: "What to mark",
      description: "A comma list, a file, or the types themselves, with descriptions. By default, those in the gold.",
    }),
  guidelines: z.string().optional().describe("Annotation guidelines for the prompt, or the file that they are in."),
  chunk: z
    .int()
    .min(100)
    .max(4000)
    .default(1500)
    .describe("The most characters of a text that are asked about at once."),
  longest: z.int().min(1).max(60).default(12).describe("The most words in an entity."),
  dictionary: z.string().optional().describe("A term list or an annotated file, for the dictionary baseline."),
  pred: oneOrMore(z.union([word, given]))
    .optional()
    .describe("Columns or files of entities that were found elsewhere."),
  metric: z.enum(headlineMetrics).default("typed_f1").describe("The score that the verdict rests on."),
  primary: primarySchema(headlineMetrics),
};

export type ExtractOptions = z.output<z.ZodObject<typeof extractShape>>;

export function givenNames({ pred = [] }: ExtractOptions): string[] {
  return pred.map((source) => (typeof source === "string" ? source : source.name));
}
