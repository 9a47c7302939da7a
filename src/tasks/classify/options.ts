import { z } from "zod";
import { oneOrMore, word } from "../../core/schema.ts";
import { labelsShape } from "../labels/options.ts";
import { datasetShape, primarySchema } from "../options.ts";

export const headlineMetrics = ["micro_f1", "macro_f1", "weighted_f1", "accuracy", "kappa"] as const;
export type Headline = (typeof headlineMetrics)[number];

export const classifyShape = {
  task: z.literal("classify"),
  ...datasetShape,
  ...labelsShape,
  question: z.string().optional().describe("What is being asked of each text."),
  lead: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('For complete, the sentence that a label ends: "The cancer studied is".'),
  prompt: z.string().optional().describe("A template that holds {text}, or the file that it is in."),
  tiers: oneOrMore(z.int().min(1)).default([1]).describe("The tiers to predict at. Each is rolled up to the first."),
  similarity: z
    .enum(["blend", "sentences", "plain"])
    .optional()
    .describe("blend, the default, fuses words with vectors. plain is the whole text against each name."),
  calibrate: z.boolean().optional().describe("Standardises each label's similarity over the data set."),
  threshold: z.coerce
    .number()
    .optional()
    .describe("With multi, the standard score above which a label applies. By default 1."),
  pred: oneOrMore(word).optional().describe("Columns of answers made elsewhere. Each is an arm."),
  match: z.enum(["sets", "first", "any"]).default("sets").describe("How predictions are matched with the gold."),
  "blank-gold": z.enum(["unscored", "no-label"]).default("unscored").describe("What a blank gold cell means."),
  metric: z.enum(headlineMetrics).default("micro_f1").describe("The score that the verdict rests on."),
  primary: primarySchema(headlineMetrics),
};

export type ClassifyOptions = z.output<z.ZodObject<typeof classifyShape>>;

/** How many labels an item gets. */
export type Count = { readonly top: number } | { readonly least: 0 | 1 };

export function countOf(options: ClassifyOptions): Count {
  return options.multi ? { least: options["allow-none"] ? 0 : 1 } : { top: options.top ?? 1 };
}

/** The score that the verdict rests on. */
export function headlineOf(options: ClassifyOptions): Headline {
  return options.primary?.metric ?? options.metric;
}

export const floorOf = (metric: string): 0 | -1 => (metric === "kappa" ? -1 : 0);
