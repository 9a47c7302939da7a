import type { LanguageModel, Prompt } from "../core/model.ts";

/** The likeliest first. */
export type Probabilities = readonly (readonly [option: string, probability: number])[];

/** Each option's probability of being the model's one answer. */
export async function askProbabilities(
  model: LanguageModel,
  prompt: Prompt,
  options: readonly string[],
  { json, forks }: { json?: true; forks: number },
): Promise<Probabilities> {
  const choices = await model.choose(prompt, options, { min: 1, max: 1, json, rough: { owners: options, forks } });
  // A server may give no probabilities, and then what it chose has them all.
  return choices
    .map(({ option, probability, chosen }) => [option, probability ?? Number(chosen)] as const)
    .sort((a, b) => b[1] - a[1]);
}
