import * as z from "zod";
import { InvalidReply } from "../../core/errors.ts";
import type { Prompt, Sampling, Tokens } from "../../core/model.ts";
import { dialects, type Server } from "./dialect.ts";
import { checkFits } from "./lm-studio.ts";
import { checkNotCut } from "./ollama.ts";
import { checkSize, sizeOf, textOf } from "./prompt-size.ts";
import { adaptiveSender, OutOfTokens } from "./rejections.ts";

const likely = z.object({ token: z.string(), logprob: z.number().nullable() });
const step = likely.extend({ top_logprobs: z.array(likely).nullish() });
export type Step = z.output<typeof step>;

export const reported = {
  model: z.string().nullish(),
  system_fingerprint: z.string().nullish(),
  usage: z
    .object({
      prompt_tokens: z.number().nullish(),
      completion_tokens: z.number().nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: z.number().nullish() }).nullish(),
    })
    .nullish(),
};

const text = z.string().nullish();
const choice = z.object({
  finish_reason: text,
  message: z.object({ content: text, refusal: text, reasoning: text, reasoning_content: text }),
  logprobs: z
    .object({ content: z.array(step) })
    .nullish()
    .catch(undefined),
});
const completion = z.object({ ...reported, choices: z.tuple([choice], z.unknown()) });

export interface Reply {
  /** Without the model's thoughts. */
  readonly text: string;
  readonly steps: readonly Step[];
  /** Whether it ran into its limit of tokens. */
  readonly cut: boolean;
}

/** What a model gets on top of its answer's tokens, once it has shown that it thinks whatever it is told. */
const THINKING = 4096;

/** Servers read these in a user's text as the end of a turn. A space of no width keeps them text. */
const defused = (text: string): string =>
  text.replace(/<(?=\||\/?s>|(start|end)_of_turn>)|\[(?=\/?INST\])/g, "$&\u200b");

export const plainTextOf = (prompt: Prompt): string => defused(textOf(prompt));

export function messagesOf(
  { fixed, item, tail = "", lead = "" }: Prompt,
  prefills: boolean,
): { role: string; content: string }[] {
  const user = { role: "user", content: defused(fixed + item + tail) };
  if (prefills) return lead === "" ? [user] : [user, { role: "assistant", content: defused(lead) }];
  // What the model has said so far becomes a turn of its own. A bare cue such as "Label:" is not needed.
  const cut = lead.trimEnd().lastIndexOf("\n");
  if (cut < 0) return [user];
  return [
    user,
    { role: "assistant", content: defused(lead.slice(0, cut).trimEnd()) },
    { role: "user", content: `Now give only what follows "${lead.slice(cut).trim()}"` },
  ];
}

export function account(
  { weights }: Server,
  { model, system_fingerprint, usage }: z.output<z.ZodObject<typeof reported>>,
  spent?: Tokens,
): void {
  if (spent === undefined) return;
  spent.read += usage?.prompt_tokens ?? 0;
  spent.written += usage?.completion_tokens ?? 0;
  spent.version = [model, weights, system_fingerprint].filter(Boolean).join(", ") || undefined;
}

export type Chat = (prompt: Prompt, sampling: Sampling, fields: object, spent?: Tokens) => Promise<Reply>;

/** One chat completion. It learns whether the model thinks. */
export function chatWith(server: Server, context: number): Chat {
  const { dialect, address } = server;
  const send = adaptiveSender(server, completion);
  let thinking = 0;

  async function tokensIn(prompt: Prompt): Promise<number> {
    const { usage } = await send({ model: address.model, messages: messagesOf(prompt, false), ...dialect.fields }, 1);
    return usage?.prompt_tokens ?? 0;
  }

  return async function chat(prompt, sampling, fields, spent): Promise<Reply> {
    const { maxTokens, temperature, seed, topK, topP } = sampling;
    checkSize(sizeOf(prompt), maxTokens, context);
    const prefills = dialect.prefill !== undefined && Boolean(prompt.lead);
    const body = {
      model: address.model,
      messages: messagesOf(prompt, prefills),
      temperature,
      ...(seed !== undefined && { seed }),
      ...(topP !== undefined && { top_p: topP }),
      ...(topK !== undefined && dialect.topK?.(topK)),
      ...dialect.fields,
      ...(prefills && dialect.prefill),
      ...fields,
    };
    const allowance = thinking;
    const room = maxTokens + (allowance && Math.min(allowance, context - sizeOf(prompt) - maxTokens));
    function withRoomToThink(): Promise<Reply> {
      if (allowance > 0)
        throw new Error(`The reply was cut off: the model was still thinking after ${THINKING} tokens.`);
      thinking = THINKING;
      return chat(prompt, sampling, fields, spent);
    }
    const result = await send(body, room).catch((error: unknown) =>
      error instanceof OutOfTokens ? undefined : Promise.reject(error),
    );
    if (result === undefined) return withRoomToThink();
    account(server, result, spent);
    const [{ message, finish_reason: ending, logprobs }] = result.choices;
    if (dialect === dialects.ollama) {
      const used = { read: result.usage?.prompt_tokens ?? 0, written: result.usage?.completion_tokens ?? 0 };
      await checkNotCut(server, { prompt, used, context }, tokensIn);
    }
    if (dialect === dialects.lmStudio) await checkFits(server, prompt, result.usage?.completion_tokens ?? maxTokens);
    if (message.refusal || ending === "content_filter")
      throw new InvalidReply(
        message.refusal ? "The model refused to answer." : "The server's content filter refused the answer.",
        message.refusal ?? "",
      );

    const [content, lead] = [message.content ?? "", defused(prompt.lead ?? "")];
    const said =
      prefills && dialect === dialects.llama && content.startsWith(lead) ? content.slice(lead.length) : content;
    const text = said.replace(/^\s*<think>.*?(<\/think>\s*|$)/s, "");
    const thought =
      text !== said ||
      Boolean(
        message.reasoning || message.reasoning_content || result.usage?.completion_tokens_details?.reasoning_tokens,
      );
    const cut = ending === "length";
    if (cut && thought && (allowance === 0 || text.trim() === "")) return withRoomToThink();
    return { text, steps: logprobs?.content ?? [], cut };
  };
}
