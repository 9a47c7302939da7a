import { at } from "../../../core/at.ts";
import type { LanguageHandle, Prompt, Technique } from "../../../core/model.ts";
import { type Ask, deliberate, outlineOf, type Transcript } from "../../../reasoning/deliberate.ts";
import { describeTechnique } from "../../../reasoning/describe.ts";
import { techniqueOf } from "../../../reasoning/methods.ts";
import { fromChoice, fromVotes } from "../rules/choices.ts";
import type { Chosen, ClassifyMethod } from "../types.ts";
import { type Choosing, choiceOf, choose, LEAD } from "./direct.ts";
import { describePrompt } from "./prompts.ts";

type Question = Choosing & { method: "cot"; prompt: Prompt & Ask; technique: Technique; text: string };

export const cot: ClassifyMethod<Question, { chains: readonly Chosen[]; voted: boolean; transcript: Transcript }> = {
  kind: "language",
  listsLabels: true,
  questions(plan, arm) {
    const [{ prompt, choosing }, technique] = [choiceOf(plan, arm), techniqueOf(arm)];
    return ({ text }) => [
      { method: "cot", prompt: { tail: "", ...prompt(text), lead: LEAD }, ...choosing, technique, text },
    ];
  },
  prompts: ({ prompt, technique }) => [outlineOf(prompt, prompt, technique)],
  async answer(question, handle: LanguageHandle) {
    const { prompt, options, count, technique, text } = question;
    // No token is shorter than a byte.
    const sizes = options.map((option) => Buffer.byteLength(option) + 2).sort((a, b) => b - a);
    const room = sizes
      .slice(0, count.max)
      .reduce((sum, size) => sum + size, Buffer.byteLength(prompt.tail + prompt.lead) + 2);
    const { decide, transcript } = await deliberate(handle, technique, {
      opening: prompt,
      query: text,
      own: text,
      room,
    });
    const chains = await decide({
      about: "Label",
      ask: () => prompt,
      decode: (reasoned) => choose(handle.model, reasoned, question),
      show: ({ chosen }) => chosen.join("; ") || "(no label)",
    });
    return { chains, voted: technique.sampling !== undefined, transcript };
  },
  // Votes come after the store, as roll-up does.
  rule: ({ count }, tier) => ({
    fit:
      () =>
      ({ value }) => {
        const chains = value.chains.map((chain) => fromChoice(chain, tier, count));
        return { ...(value.voted ? fromVotes(chains, tier, count) : at(chains, 0)), transcript: value.transcript };
      },
  }),
  describe: ({ options }, arm) => [describePrompt(options), ...describeTechnique(arm)],
};
