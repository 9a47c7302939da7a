import * as z from "zod";
import type { LanguageModel } from "../../core/model.ts";
import { chooseOptions, type Decoder, MORE_MARKS, STOP_MARKS } from "../choose-options.ts";
import { account, messagesOf, plainTextOf } from "./chat.ts";
import type { Server } from "./dialect.ts";

/** The server gave no odds, as it doesn't for a token that is half a character. */
export class NoOdds extends Error {}

const tokenized = z.object({ tokens: z.array(z.number()) });
const templated = z.object({ prompt: z.string() });
const completed = z.object({
  model: z.string().nullish(),
  tokens_evaluated: z.number(),
  completion_probabilities: z
    .array(z.object({ top_probs: z.array(z.object({ id: z.number(), prob: z.number() })) }))
    .optional(),
});

/** Raises the allowed tokens above all others without changing their odds against each other. */
const LIFT = 100;
const MARK = "\uE000";

/**
 * llama-server's own routes give the odds of any tokens, so it chooses as a local model does, with every probability.
 * Under a grammar alone, greedy decoding spells labels with unusual tokens, and often ends at another one.
 */
export function tokenChoice(server: Server): LanguageModel["choose"] {
  const { connection, address, dialect } = server;
  const post = <T>(route: string, body: object, shape: z.ZodType<T>): Promise<T> =>
    connection.request(`../${route}`, { model: address.model, ...body }, shape);
  const template = async (messages: object): Promise<string> =>
    (await post("apply-template", { messages, ...dialect.fields }, templated)).prompt;
  const known = new Map<string, number[]>();
  /** After other text, since some vocabularies put a space before the first. */
  async function tokenize(text: string, special = false): Promise<number[]> {
    const tokensOf = async (content: string): Promise<number[]> =>
      (await post("tokenize", { content, parse_special: special }, tokenized)).tokens;
    const tokens = known.get(text) ?? (await tokensOf(`a${text}`)).slice((await tokensOf("a")).length);
    known.set(text, tokens);
    return tokens;
  }
  async function firstTokens(texts: readonly string[], special = false): Promise<number[]> {
    return (await Promise.all(texts.map((text) => tokenize(text, special)))).flatMap((tokens) => tokens.slice(0, 1));
  }
  let learnt: Promise<{ more: number[]; stop: number[]; build: string | undefined }> | undefined;
  async function learn(): NonNullable<typeof learnt> {
    const closing = (await template([{ role: "user", content: MARK }])).split(MARK)[1] ?? "";
    const { eos_token: end = "", build_info: build } = await connection.request(
      `../props?model=${encodeURIComponent(address.model)}`,
      undefined,
      z.object({ eos_token: z.string().optional(), build_info: z.string().optional() }),
    );
    const stop = [...(await firstTokens([end, closing], true)), ...(await firstTokens(STOP_MARKS))];
    return { more: await firstTokens(MORE_MARKS), stop: [...new Set(stop)], build };
  }

  return async (prompt, options, count, spent) => {
    learnt ??= learn();
    const { build, ...marks } = await learnt.catch((error: unknown) => {
      learnt = undefined;
      throw error;
    });
    const text = prompt.aside ? plainTextOf(prompt) : await template(messagesOf(prompt, true));
    const decoder: Decoder<number> = {
      ...marks,
      tokenize: (option) => tokenize(` ${option}`),
      async begin() {},
      async odds(answer, allowed) {
        const sampling = {
          n_predict: 1,
          samplers: ["top_k"],
          top_k: allowed.length,
          temperature: 1,
          logit_bias: allowed.map((token) => [token, LIFT]),
        };
        const result = await post(
          "completion",
          {
            prompt: [text, ...answer],
            ...sampling,
            n_probs: allowed.length,
            post_sampling_probs: true,
            response_fields: Object.keys(completed.shape),
          },
          completed,
        );
        const usage = { prompt_tokens: result.tokens_evaluated - answer.length };
        if (answer.length === 0 || spent?.read === 0)
          account(server, { model: result.model, system_fingerprint: build, usage }, spent);
        const listed = result.completion_probabilities?.[0]?.top_probs;
        if (listed === undefined) throw new NoOdds();
        return allowed.map((token) => listed.find(({ id }) => id === token)?.prob ?? 0);
      },
    };
    const choices = await chooseOptions(decoder, options, count);
    for (const { option, chosen } of choices)
      if (spent && chosen) spent.written += (await decoder.tokenize(option)).length;
    return choices;
  };
}
