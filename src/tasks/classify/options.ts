import * as z from "zod";
import { oneOrMore, word } from "../../core/schema.ts";
import { labelsShape } from "../labels/options.ts";
import { datasetShape, primarySchema } from "../options.ts";
import { promptSchema } from "../templates.ts";

export const headlineMetrics = ["micro_f1", "macro_f1", "weighted_f1", "accuracy", "kappa"] as const;
export type Headline = (typeof headlineMetrics)[number];

const style = z.enum(["blend", "sentences", "plain"]);
export type Style = z.output<typeof style>;
const similarity = z.union([style, z.array(style).min(1)]).optional();
const lead = z.string().trim().min(1).optional();

const modelOptions = z.strictObject({
  top: labelsShape.top,
  similarity,
  prefix: z.string().optional(),
  question: z.string().optional(),
  lead,
});

export const classifyShape = {
  task: z.literal("classify"),
  ...datasetShape,
  ...labelsShape,
  question: z.string().optional().describe("What is being asked of each text."),
  lead: lead.meta({
    title: "Sentence that a label ends",
    description: 'For complete, the sentence that a label ends: "The cancer studied is".',
  }),
  prompt: promptSchema.describe(
    "A template that holds {text}, or the file that it is in. Each of several makes an arm.",
  ),
  tiers: oneOrMore(z.int().min(1)).default([1]).describe("The tiers to predict at. Each is rolled up to the first."),
  similarity: similarity.describe(
    "blend, the default, fuses words with vectors. plain is the whole text against each name. Each of several makes an arm.",
  ),
  prefix: z
    .string()
    .optional()
    .describe("What an encoder reads before each text and label. By default, what its makers say."),
  "model-options": z
    .record(z.string(), modelOptions)
    .optional()
    .describe("Options for one model, for a pool, for encoders or for language-models."),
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

/** The most labels that any model ranks. */
export const largestTop = ({ top = 1, "model-options": own = {} }: ClassifyOptions): number =>
  Math.max(top, ...Object.values(own).map((options) => options.top ?? 1));

/** The score that the verdict rests on. */
export function headlineOf(options: ClassifyOptions): Headline {
  return options.primary?.metric ?? options.metric;
}

export const floorOf = (metric: string): 0 | -1 => (metric === "kappa" ? -1 : 0);
