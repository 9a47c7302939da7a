import { at } from "../../../core/at.ts";
import type { Arm } from "../../../core/item.ts";
import {
  type LanguageHandle,
  type LanguageModel,
  type Prompt,
  probabilitiesOf,
  type Wanted,
} from "../../../core/model.ts";
import { fromChoice } from "../rules/choices.ts";
import { type Chosen, type ClassifyMethod, type Plan, tierFor } from "../types.ts";
import { describePrompt, LONGEST_LIST, promptMaker } from "./prompts.ts";

export interface Choosing {
  readonly options: readonly string[];
  readonly count: Wanted;
  /** For a model that may give no probabilities to rank by: how many Tier-I labels are wanted, and each option's. */
  readonly ranking?: { readonly top: number; readonly roots: readonly (readonly string[])[] };
}

export const LEAD = "Label:";

export const direct: ClassifyMethod<Choosing & { method: "direct"; prompt: Prompt }, Chosen> = {
  kind: "language",
  listsLabels: true,
  questions(plan, arm) {
    const { prompt, choosing } = choiceOf(plan, arm);
    return ({ text }) => [{ method: "direct", prompt: { ...prompt(text), lead: LEAD }, ...choosing }];
  },
  prompts: ({ prompt }) => [prompt],
  answer: (question, { model }: LanguageHandle) => choose(model, question.prompt, question),
  rule: ({ count }, tier) => ({ fit: () => (row) => fromChoice(row.value, tier, count) }),
  describe: ({ options }) => [
    describePrompt(options),
    `Under direct, decoding was constrained to the labels, and ${options.multi ? "the model listed them greedily until it ended the list" : "the most probable were taken"}.`,
  ],
};

/** The prompt that lists an arm's labels, and the choice that it asks for. */
export function choiceOf(plan: Plan, arm: Arm): { prompt(text: string): Prompt; choosing: Choosing } {
  const { options, count } = plan;
  const { level, labels, names, roots } = tierFor(plan, arm);
  const reasons = arm.technique !== undefined;
  if (!("top" in count)) {
    const wanted = { min: count.least, max: Math.min(names.length, LONGEST_LIST) };
    return { prompt: promptMaker(options, labels, count, reasons), choosing: { options: names, count: wanted } };
  }
  // A ranking is read from the probabilities of the first label, so the model is asked for one whatever `top` is.
  const groups = !arm.served && level > 1 && { groups: names.map(roots) };
  const ranking = arm.served && count.top > 1 && { ranking: { top: count.top, roots: names.map(roots) } };
  return {
    prompt: promptMaker(options, labels, { top: 1 }, reasons),
    choosing: { options: names, count: { min: 1, max: 1, ...groups }, ...ranking },
  };
}

/** Where probabilities are lacking, a ranking comes from asking again with the labels so far ruled out. */
export async function choose(
  model: LanguageModel,
  prompt: Prompt,
  { options, count, ranking }: Choosing,
): Promise<Chosen> {
  const choices = await model.choose(prompt, options, count);
  const probabilities = probabilitiesOf(choices);
  const chosen = choices.filter(({ chosen }) => chosen).map(({ option }) => option);
  while (ranking && probabilities.length < options.length) {
    const covered = new Set(chosen.flatMap((option) => at(ranking.roots, options.indexOf(option))));
    const left = options.filter((_, i) => at(ranking.roots, i).some((root) => !covered.has(root)));
    if (covered.size >= ranking.top || left.length === 0) break;
    chosen.push(at(await model.choose(prompt, left, count), 0).option);
  }
  return {
    probabilities,
    chosen,
    ...(count.groups === undefined && probabilities.length < options.length && { partial: true }),
  };
}
