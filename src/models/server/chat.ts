import { z } from "zod";
import { InputError, InvalidReply } from "../../core/errors.ts";
import type { Prompt, Sampling, Tokens } from "../../core/model.ts";
import { Rejection } from "./connection.ts";
import { dialects, type Server } from "./dialect.ts";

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
/** A chat template's own tokens, and its system message. */
const FRAME = 40;
/** Fields that a server or a model may not take, and that an answer can do without. */
const OPTIONAL = ["logprobs", "temperature", "seed", "reasoning_effort", "chat_template_kwargs", "response_format"];

/** There is no tokenizer here, so this errs on the long side: five letters are a token, and so is any other sign. */
export function estimatedTokens(text: string): number {
  let [count, letters] = [0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
    if (isLetter ? letters % 5 === 0 : code !== 32) count += 1;
    letters = isLetter ? letters + 1 : 0;
  }
  return count;
}

export const sizeOf = ({ fixed, item, tail = "", lead = "" }: Prompt): number =>
  FRAME + estimatedTokens(fixed + item + tail + lead);

export function checkSize(
  prompt: Prompt,
  answerTokens: number,
  context: number,
  advice = "Raise `context` if the server allows it",
): void {
  if (sizeOf(prompt) + answerTokens <= context) return;
  throw new Error(
    `The prompt is too long: it is about ${sizeOf(prompt)} tokens and the answer needs ${answerTokens}, but the context holds ${context}. ${advice}, or shorten the text.`,
  );
}

/** Servers read these in a user's text as the end of a turn. A space of no width keeps them text. */
const defused = (text: string): string =>
  text.replace(/<(?=\||\/?s>|(start|end)_of_turn>)|\[(?=\/?INST\])/g, "$&\u200b");

export const plainTextOf = ({ fixed, item, tail = "", lead = "" }: Prompt): string =>
  defused(fixed + item + tail + lead);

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

/** Puts a rejection in plain words. One that every item would get stops the run. */
export function explained(error: unknown, { address }: Server): unknown {
  if (!(error instanceof Rejection)) return error;
  const { status, message } = error;
  if (/content.?(filter|management|policy)/i.test(message))
    return new InvalidReply(`The server's content filter refused it: ${message}.`, "");
  if (status === 413 || /context|too (long|large)|input length/i.test(message))
    return new Error(`The prompt is too long for the server: ${message}.`);
  if (
    [403, 404, 405, 501].includes(status) ||
    /model.*(not.found|not exist|unknown)|(invalid|unknown|no such) model/i.test(message)
  )
    return new InputError(
      `The server at ${address.replicas.join()} won't run the model ${address.model}: ${message}. Check the address, the name and the key.`,
    );
  return new Error(`The server turned the request down: ${message}.`);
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

const running = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })) });

/** One chat completion. It learns which fields the server refuses, and whether the model thinks. */
export function chatWith(server: Server, context: number): Chat {
  const { connection, dialect, address, listener } = server;
  const refused = new Set<string>();
  let [thinking, { limit }] = [0, dialect];

  async function complete(body: Record<string, unknown>, tokens: number): Promise<z.output<typeof completion>> {
    const used = limit;
    const sent = Object.fromEntries(
      Object.entries({ ...body, [used]: tokens }).filter(([name]) => !refused.has(name.replace("top_", ""))),
    );
    try {
      return await connection.request("chat/completions", sent, completion);
    } catch (error) {
      const message =
        error instanceof Rejection && error.status !== 404 && !/context/i.test(error.message) ? error.message : "";
      const field = OPTIONAL.find(
        (name) => name in sent && message.replace("json_schema", "response_format").includes(name),
      );
      if (used === "max_tokens" && message.includes("max_completion_tokens")) limit = "max_completion_tokens";
      else if (field === undefined) throw explained(error, server);
      else if (!refused.has(field)) {
        refused.add(field);
        listener.notice(`The server doesn't take ${field} for ${address.model}, which is asked without it.`);
      }
      return complete(body, tokens);
    }
  }

  /** Ollama cuts a prompt to its own context in silence, and tells that size only once the model is loaded. */
  async function checkOllama(prompt: Prompt, answerTokens: number): Promise<void> {
    const { models } = await connection.request("../api/ps", undefined, running);
    const size = models.find(({ name }) =>
      [name, name.replace(/:latest$/, "")].includes(address.model),
    )?.context_length;
    checkSize(prompt, answerTokens, size ?? context, "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH");
  }

  return async function chat(prompt, sampling, fields, spent): Promise<Reply> {
    const { maxTokens, temperature, seed } = sampling;
    checkSize(prompt, maxTokens, context);
    const prefills = dialect.prefill !== undefined && Boolean(prompt.lead);
    const body = {
      model: address.model,
      messages: messagesOf(prompt, prefills),
      temperature,
      ...(seed !== undefined && { seed }),
      ...dialect.fields,
      ...(prefills && dialect.prefill),
      ...fields,
    };
    const allowance = thinking;
    const room = maxTokens + (allowance && Math.min(allowance, context - sizeOf(prompt) - maxTokens));
    const result = await complete(body, room);
    account(server, result, spent);
    const [{ message, finish_reason: ending, logprobs }] = result.choices;
    if (dialect === dialects.ollama) await checkOllama(prompt, result.usage?.completion_tokens ?? 0);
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
    if (cut && thought && allowance === 0) {
      thinking = THINKING;
      return chat(prompt, sampling, fields, spent);
    }
    if (cut && thought && text.trim() === "")
      throw new Error(`The reply was cut off: the model was still thinking after ${THINKING} tokens.`);
    return { text, steps: logprobs?.content ?? [], cut };
  };
}
