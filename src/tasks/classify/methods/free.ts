import { type LanguageHandle, NO_OPTION, type Prompt } from "../../../core/model.ts";
import { fold } from "../../../core/words.ts";
import { fromLabels, invalid } from "../rules/choices.ts";
import { type ClassifyMethod, tierFor } from "../types.ts";
import { replyParser } from "./parse-reply.ts";
import { describePrompt, promptMaker } from "./prompts.ts";

/** How many labels a list of any length has room for. */
const USUAL_LIST = 4;

export const free: ClassifyMethod<{ method: "free"; prompt: Prompt; maxTokens: number }, { reply: string }> = {
  kind: "language",
  listsLabels: true,
  questions(plan, arm) {
    const { options, count } = plan;
    const { labels, names } = tierFor(plan, arm);
    const prompt = promptMaker(options, labels, count, false);
    // Room for the longest labels at three bytes a token, and for a few words around them.
    const sizes = names.map((name) => Math.ceil(Buffer.byteLength(name) / 3) + 2).sort((a, b) => b - a);
    const maxTokens = sizes.slice(0, "top" in count ? count.top : USUAL_LIST).reduce((sum, size) => sum + size, 16);
    return ({ text }) => [{ method: "free", prompt: prompt(text), maxTokens }];
  },
  prompts: ({ prompt }) => [prompt],
  answer: async ({ prompt, maxTokens }, { model }: LanguageHandle) => ({
    reply: await model.write(prompt, { maxTokens, temperature: 0, whole: true }),
  }),
  rule: ({ count }, tier) => ({
    fit() {
      const parse = replyParser(tier);
      return ({ value: { reply } }) => {
        const { labels, unknown } = parse(reply);
        const declined =
          labels.length === 0 && unknown.length === 1 && [NO_OPTION, "none"].includes(fold(unknown.join()));
        if (declined && "least" in count && count.least === 0) return { status: "ok", labels: [], reply };
        if (unknown.length > 0 || labels.length === 0) return { ...invalid(unknown), reply };
        return { ...fromLabels(labels, tier, count), reply };
      };
    },
  }),
  describe: ({ options }) => [
    describePrompt(options),
    "Under free, the model wrote greedily with no constraint, and a reply that named anything outside the labels was invalid.",
  ],
};
