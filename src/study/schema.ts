import * as z from "zod";
import { oneOrMore } from "../core/schema.ts";
import { reasoningShape } from "../reasoning/methods.ts";
import { classify } from "../tasks/classify/classify.ts";
import { classifyMethods } from "../tasks/classify/methods/index.ts";
import { classifyShape } from "../tasks/classify/options.ts";
import { extract } from "../tasks/extract/extract.ts";
import { extractMethods } from "../tasks/extract/methods/index.ts";
import { extractShape } from "../tasks/extract/options.ts";
import { fill } from "../tasks/form/fill.ts";
import { fillMethods } from "../tasks/form/methods/index.ts";
import { fillShape } from "../tasks/form/options.ts";
import { prognoseMethods } from "../tasks/prognose/methods/index.ts";
import { prognoseShape } from "../tasks/prognose/options.ts";
import { prognose } from "../tasks/prognose/prognose.ts";
import type { TaskKind } from "../tasks/task.ts";

// This is the one place that knows the tasks by name.
export const taskShapes = { classify: classifyShape, extract: extractShape, fill: fillShape, prognose: prognoseShape };
export const tasks: Readonly<Record<Dataset["task"], TaskKind<Dataset>>> = { classify, extract, fill, prognose };

const everyMethod = { ...classifyMethods, ...extractMethods, ...fillMethods, ...prognoseMethods };
const methodNames = Object.keys(everyMethod) as (keyof typeof everyMethod)[];

const datasetSchema = z.discriminatedUnion("task", [
  z.strictObject(classifyShape),
  z.strictObject(extractShape),
  z.strictObject(fillShape),
  z.strictObject(prognoseShape),
]);
export type Dataset = z.output<typeof datasetSchema>;
export type DatasetInput = z.input<typeof datasetSchema>;

export const commonShape = {
  title: z.string().optional().describe("The report's heading."),
  models: z
    .union([z.array(z.string()), z.string().transform((model) => [model])])
    .optional()
    .describe(
      "Presets, hf:owner/repo[/file.gguf][#revision], paths, or http://host:port/v1#name. By default the pools' models, or smollm3.",
    ),
  methods: oneOrMore(z.enum(methodNames))
    .optional()
    .describe("Each model runs those that suit it, or its default if none does."),
  blend: z
    .string()
    .optional()
    .describe("An encoder, whose scores are fused with those of the methods verify and complete."),
  pools: z
    .record(z.string(), oneOrMore(z.string()))
    .default({})
    .describe("Named sets of models whose agreement is measured."),
  ...reasoningShape,
  seed: z.int().default(42).describe("Seeds the sample, the sampled chains, the random baseline and the bootstrap."),
  resamples: z.int().min(100).max(100_000).default(1000).describe("The bootstrap's number of resamples."),
  threads: z.int().min(1).optional().describe("CPU threads for a model. By default, one for each core."),
  context: z.int().min(32).default(8192).describe("The most tokens in a language model's prompt and answer."),
  concurrency: z
    .int()
    .min(1)
    .max(4096)
    .optional()
    .describe("Requests to a server at once. By default 8 for each replica."),
  timeout: z.coerce
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe("Seconds to wait for a server's reply. By default 600."),
  retries: z.int().min(0).max(100).optional().describe("Further tries of a request that a server fails. By default 7."),
  out: z.string().optional().describe("The output folder."),
};

export const oneDataset = z.discriminatedUnion("task", [
  z.strictObject({ ...classifyShape, ...commonShape }),
  z.strictObject({ ...extractShape, ...commonShape }),
  z.strictObject({ ...fillShape, ...commonShape }),
  z.strictObject({ ...prognoseShape, ...commonShape }),
]);
export const manyDatasets = z.strictObject({ datasets: z.array(datasetSchema).min(1), ...commonShape });

/** A validated experiment. Flags and study files both become this. */
export type Study = z.output<typeof manyDatasets>;

/** A study as it is written: one data set's keys at the top, or a list under `datasets`. */
export type StudyInput = z.input<typeof oneDataset> | z.input<typeof manyDatasets>;

export function studyJsonSchema(): object {
  const schema = z.toJSONSchema(z.union([oneDataset, manyDatasets]), { io: "input", target: "draft-7", reused: "ref" });
  return { title: "coldread study", ...schema };
}
