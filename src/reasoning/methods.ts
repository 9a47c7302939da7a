import { z } from "zod";
import type { Arm } from "../core/item.ts";
import type { Technique } from "../core/model.ts";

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

export const reasoningShape = {
  chains: z.int().min(2).max(100).default(5).describe("How many chains of thought sc-cot samples."),
  "chain-tokens": z.int().min(1).default(256).describe("The most tokens in a chain of thought."),
  temperature: z.coerce.number().min(0.01).max(2).default(0.7).describe("The temperature at which sc-cot samples."),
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

/** A method's technique: none for one that doesn't reason, and one for each index for one that retrieves. */
export function techniquesOf(
  reasoning: Reasoning | undefined,
  { chains, temperature, seed, passages, "chain-tokens": tokens }: Settings,
  indexes: readonly { readonly name: string; readonly digest: string }[],
): Pick<Arm, "technique" | "index">[] {
  if (reasoning === undefined) return [{}];
  const technique = { tokens, sampling: reasoning.votes ? { chains, temperature, seed } : undefined };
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
