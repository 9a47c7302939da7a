import { at } from "../../core/at.ts";
import type { Arm } from "../../core/item.ts";
import {
  type LanguageModel,
  type Prompt,
  probabilitiesOf,
  type Reader,
  type Technique,
  type Wanted,
} from "../../core/model.ts";
import { type Ask, deliberate, outlineOf } from "../../reasoning/deliberate.ts";
import { depthOf, type LabelSet, tierOf } from "../labels/label-set.ts";
import { type ClassifyOptions, countOf } from "./options.ts";
import { defaultQuestion, defaultTemplate, promptMaker } from "./prompts.ts";
import { cosinesOf, probesOf, type SimilarityQuestion } from "./similarity.ts";
import { tierOfArm } from "./systems.ts";
import type { Chosen, Value } from "./types.ts";

interface Choosing {
  readonly options: readonly string[];
  readonly count: Wanted;
  /** For a model that may give no probabilities to rank by: how many Tier-I labels are wanted, and each option's. */
  readonly ranking?: { readonly top: number; readonly roots: readonly (readonly string[])[] };
}

export type Question =
  | SimilarityQuestion
  | (Choosing & { readonly method: "direct"; readonly prompt: Prompt })
  | (Choosing & {
      readonly method: "cot";
      readonly prompt: Prompt & Ask;
      readonly technique: Technique;
      readonly text: string;
    })
  | { readonly method: "free"; readonly prompt: Prompt; readonly maxTokens: number };

/** The most labels in one list. It bounds the room that an answer needs in the context. */
const LONGEST_LIST = 20;
const LEAD = "Label:";

/** For each arm, the function that turns a text into its question. */
export function questionMakers(
  options: ClassifyOptions,
  set: LabelSet,
  arms: readonly Arm[],
): Map<string, (text: string) => Question> {
  const count = countOf(options);
  const style = options.similarity;
  const tiers = Array.from({ length: depthOf(set) }, (_, i) => probesOf(tierOf(set, i + 1).labels, style));

  function makerFor(arm: Arm): (text: string) => Question {
    if (arm.method === "similarity") return (text) => ({ method: "similarity", style, tiers, text });
    const { labels, names, roots } = tierOf(set, tierOfArm(arm));
    // A ranking is read from the probabilities of the first label, so a constrained arm is asked for one whatever `top` is.
    const asked = arm.method !== "free" && "top" in count ? { top: 1 } : count;
    const { technique } = arm;
    const prompt = promptMaker(
      options.prompt ?? defaultTemplate,
      options.question ?? defaultQuestion,
      labels,
      asked,
      technique !== undefined,
    );
    const most = "top" in asked ? asked.top : Math.min(names.length, LONGEST_LIST);
    if (arm.method === "free") {
      // Room for the longest labels at three bytes a token, and for a few words around them.
      const sizes = names.map((name) => Math.ceil(Buffer.byteLength(name) / 3) + 2).sort((a, b) => b - a);
      const maxTokens = sizes.slice(0, Math.min(most, "top" in asked ? most : 4)).reduce((sum, size) => sum + size, 16);
      return (text) => ({ method: "free", prompt: prompt(text), maxTokens });
    }
    const byBest = "top" in count && !arm.served && tierOfArm(arm) > 1;
    const range = { min: "top" in asked ? 1 : asked.least, max: most, ...(byBest && { groups: names.map(roots) }) };
    const ranks = arm.served && "top" in count && count.top > 1;
    const choosing = {
      options: names,
      count: range,
      ...(ranks && { ranking: { top: count.top, roots: names.map(roots) } }),
    };
    if (technique === undefined)
      return (text) => ({ method: "direct", prompt: { ...prompt(text), lead: LEAD }, ...choosing });
    return (text) => ({
      method: "cot",
      prompt: { tail: "", ...prompt(text), lead: LEAD },
      ...choosing,
      technique,
      text,
    });
  }
  return new Map(arms.map((arm) => [arm.name, makerFor(arm)]));
}

export async function answer(question: Question, reader: Reader): Promise<Value> {
  if (question.method === "similarity" && reader.kind === "encoder") {
    return { cosines: await cosinesOf(question, reader.encoder, reader.spent) };
  }
  if (question.method === "direct" && reader.kind === "language") {
    return choose(reader.model, question.prompt, question);
  }
  if (question.method === "cot" && reader.kind === "language") {
    const { prompt, options, count, technique, text } = question;
    // No token is shorter than a byte.
    const sizes = options.map((option) => Buffer.byteLength(option) + 2).sort((a, b) => b - a);
    const room = sizes
      .slice(0, count.max)
      .reduce((sum, size) => sum + size, Buffer.byteLength(prompt.tail + prompt.lead) + 2);
    const { decide, transcript } = await deliberate(reader, technique, {
      opening: prompt,
      query: text,
      own: text,
      room,
    });
    const chains = await decide({
      about: "Label",
      ask: () => prompt,
      decode: (reasoned) => choose(reader.model, reasoned, question),
      show: ({ chosen }) => chosen.join("; ") || "(no label)",
    });
    return { chains, voted: technique.sampling !== undefined, transcript };
  }
  if (question.method === "free" && reader.kind === "language") {
    return {
      reply: await reader.model.write(question.prompt, { maxTokens: question.maxTokens, temperature: 0, whole: true }),
    };
  }
  throw new TypeError(`The method ${question.method} doesn't suit this model.`);
}

/** Where probabilities are lacking, a ranking comes from asking again with the labels so far ruled out. */
async function choose(model: LanguageModel, prompt: Prompt, { options, count, ranking }: Choosing): Promise<Chosen> {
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

export function promptsOf(question: Question): Prompt[] {
  if (question.method === "similarity") return [];
  return [
    question.method === "cot" ? outlineOf(question.prompt, question.prompt, question.technique) : question.prompt,
  ];
}
