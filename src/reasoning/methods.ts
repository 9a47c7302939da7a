import * as z from "zod";
import type { Arm } from "../core/item.ts";
import { type Nucleus, type Technique, USUAL_TOP_K, USUAL_TOP_P } from "../core/model.ts";

/** How a method reasons: whether several sampled chains vote, and whether passages are retrieved. */
export interface Reasoning {
  readonly votes: boolean;
  readonly retrieves: boolean;
}

/** The four methods that a task makes of its way to answer after a chain of thought. */
export function reasoningMethods<M extends object>(method: M) {
  const that = (reasoning: Reasoning): M & { reasoning: Reasoning } => ({ ...method, reasoning });
  return {
    cot: that({ votes: false, retrieves: false }),
    "sc-cot": that({ votes: true, retrieves: false }),
    "cot-rag": that({ votes: false, retrieves: true }),
    "sc-cot-rag": that({ votes: true, retrieves: true }),
  };
}

/** Sends no value, and leaves a local model with the usual one. */
const SERVERS_OWN = z.literal("server");

export const reasoningShape = {
  chains: z.int().min(2).max(100).default(5).describe("How many chains of thought sc-cot samples."),
  "chain-tokens": z.int().min(1).default(256).describe("The most tokens in a chain of thought."),
  temperature: z.coerce.number().min(0.01).max(2).default(0.7).describe("The temperature at which sc-cot samples."),
  "top-k": z
    .union([z.int().min(0), SERVERS_OWN])
    .default(USUAL_TOP_K)
    .describe("It samples among this many likeliest tokens, or all for 0."),
  "top-p": z
    .union([z.coerce.number().min(0.01).max(1), SERVERS_OWN])
    .default(USUAL_TOP_P)
    .describe("And among the likeliest that make up this share."),
  passages: z
    .union([z.int().min(1), z.literal("fit")])
    .default(3)
    .describe("How many passages the rag methods retrieve, or fit for as many as the context holds."),
  indexes: z
    .record(z.string(), z.string())
    .default({})
    .describe("Each index's name, with its folder. Each makes an arm."),
};

type Settings = z.output<z.ZodObject<typeof reasoningShape>> & { readonly seed: number };

/** A local model's usual values go unsaid, so that its questions are those from before they could be set. */
function nucleusOf(settings: Settings, served: boolean): Nucleus {
  const stated = (value: number | "server", usual: number): number | undefined =>
    value === "server" || (value === usual && !served) ? undefined : value;
  return { topK: stated(settings["top-k"], USUAL_TOP_K), topP: stated(settings["top-p"], USUAL_TOP_P) };
}

/** A method's technique: none for one that doesn't reason, and one for each index for one that retrieves. */
export function techniquesOf(
  reasoning: Reasoning | undefined,
  settings: Settings,
  indexes: readonly { readonly name: string; readonly digest: string }[],
  served: boolean,
): Pick<Arm, "technique" | "index">[] {
  if (reasoning === undefined) return [{}];
  const { chains, temperature, seed, passages, "chain-tokens": tokens } = settings;
  const sampling = { chains, temperature, seed, ...nucleusOf(settings, served) };
  const technique = { tokens, sampling: reasoning.votes ? sampling : undefined };
  if (!reasoning.retrieves) return [{ technique }];
  return indexes.map(({ name, digest }) => ({
    index: name,
    technique: { ...technique, retrieval: { index: digest, passages } },
  }));
}

export function techniqueOf({ name, technique }: Arm): Technique {
  if (technique === undefined) throw new TypeError(`${name} doesn't reason.`);
  return technique;
}
