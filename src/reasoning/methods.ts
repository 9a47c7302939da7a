import { z } from "zod";
import type { Arm } from "../core/item.ts";

/** The methods that any task offers a language model, the default first. */
export const methods = ["direct", "cot", "sc-cot", "cot-rag", "sc-cot-rag"] as const;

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

export const retrieves = (method: string): boolean => method.endsWith("-rag");

/** A method's technique: none for one that doesn't reason, and one for each index for one that retrieves. */
export function techniquesOf(
  method: string,
  { chains, temperature, seed, passages, "chain-tokens": tokens }: Settings,
  indexes: readonly { readonly name: string; readonly digest: string }[],
): Pick<Arm, "technique" | "index">[] {
  if (!method.includes("cot")) return [{}];
  const technique = { tokens, sampling: method.startsWith("sc-") ? { chains, temperature, seed } : undefined };
  if (!retrieves(method)) return [{ technique }];
  return indexes.map(({ name, digest }) => ({
    index: name,
    technique: { ...technique, retrieval: { index: digest, passages } },
  }));
}
