// The keys that hold for a whole study. The command reads these as it starts, so nothing heavy is imported.
import * as z from "zod";
import { oneOrMore } from "../core/schema.ts";

export const runningShape = {
  title: z.string().optional().meta({ title: "The study's name", description: "The report's heading." }),
  models: z
    .union([z.array(z.string()), z.string().transform((model) => [model])])
    .optional()
    .meta({
      title: "Model",
      takes: "name",
      description:
        "smollm3, minilm, another preset, a file, or a server as http://host:port/v1#name. Or hf:owner/repo[/file.gguf][#revision]. By default the pools' models, or smollm3.",
    }),
  methods: oneOrMore(z.string())
    .optional()
    .describe(
      "How a model is asked, such as direct, verify or cot. Each model runs those that suit it, or its default if none does.",
    ),
  blend: z
    .string()
    .optional()
    .describe("An encoder, whose scores are fused with those of the methods verify and complete."),
  pools: z
    .record(z.string(), oneOrMore(z.string()))
    .default({})
    .describe("Named sets of models whose agreement is measured."),
  threads: z.int().min(1).optional().describe("CPU threads for a model. By default, one for each core."),
  context: z.int().min(32).default(8192).describe("The most tokens in a language model's prompt and answer."),
  out: z.string().optional().meta({ takes: "folder", description: "The output folder. A run there is resumed." }),
};

export const scoringShape = {
  seed: z.int().default(42).describe("Seeds the sample, the sampled chains, the random baseline and the bootstrap."),
  resamples: z.int().min(100).max(100_000).default(1000).describe("The bootstrap's number of resamples."),
};

export const servingShape = {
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
};
