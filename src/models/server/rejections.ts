// What a server's refusals mean, and which of them can be got round.
import type * as z from "zod";
import { InputError, InvalidReply } from "../../core/errors.ts";
import { Rejection } from "./connection.ts";
import type { Server } from "./dialect.ts";

/** Not "context" alone, which is also how OpenAI points into a schema. */
const TOO_LONG =
  /context.(length|size|window|limit)|(exceeds?|beyond|over|longer than)\b.{0,40}\bcontext|too (long|large)|input length|too many tokens/i;
const ABOUT_SCHEMA = /schema|response_format/i;
const isTooLong = ({ status, message }: Rejection): boolean =>
  status === 413 || (TOO_LONG.test(message) && !ABOUT_SCHEMA.test(message));

/** Fields that a server or a model may not take, and that an answer can do without. Each is dropped with its kin. */
const OPTIONAL: readonly { readonly named: RegExp; readonly fields: readonly [string, ...string[]] }[] = [
  { named: ABOUT_SCHEMA, fields: ["response_format"] },
  { named: /logprobs/, fields: ["logprobs", "top_logprobs"] },
  ...["temperature", "top_p", "top_k", "min_p", "seed", "reasoning_effort", "chat_template_kwargs"].map((field) => ({
    named: new RegExp(field),
    fields: [field] as const,
  })),
];
/** Where a server won't list 20 tokens at each step, it mostly lists this many. */
const FEWER_LOGPROBS = 5;

/** OpenAI's reasoning models answer with an error, and not a cut reply, when their thoughts use up the limit. */
export class OutOfTokens extends Error {}

/** Puts a rejection in plain words. One that every item would get stops the run. */
export function explained(error: unknown, { address }: Server): unknown {
  if (!(error instanceof Rejection)) return error;
  const { status, message } = error;
  if (/content.?(filter|management|policy)/i.test(message))
    return new InvalidReply(`The server's content filter refused it: ${message}.`, "");
  if (isTooLong(error)) return new Error(`The prompt is too long for the server: ${message}.`);
  if (
    [403, 404, 405, 501].includes(status) ||
    /model.*(not.found|not exist|unknown)|(invalid|unknown|no such) model/i.test(message)
  )
    return new InputError(
      `The server at ${address.replicas.join()} won't run the model ${address.model}: ${message}. Check the address, the name and the key.`,
    );
  return new Error(`The server turned the request down: ${message}.`);
}

type Body = Readonly<Record<string, unknown>>;

/** Sends chats with a limit of tokens, and learns from refusals how this server wants them. */
export function adaptiveSender<Reply>(
  server: Server,
  shape: z.ZodType<Reply>,
): (body: Body, tokens: number) => Promise<Reply> {
  const { connection, address, listener } = server;
  const refused = new Set<string>();
  let { limit } = server.dialect;
  let mostLogprobs = Number.POSITIVE_INFINITY;

  /** Whether the request is worth sending again, now that this has been learnt. */
  function learns(message: string, sent: Body): boolean {
    if ("max_tokens" in sent && message.includes("max_completion_tokens")) {
      limit = "max_completion_tokens";
      return true;
    }
    if (Number(sent.top_logprobs) > FEWER_LOGPROBS && /top_logprobs|logprobs.*\d/.test(message)) {
      mostLogprobs = FEWER_LOGPROBS;
      return true;
    }
    const { fields } = OPTIONAL.find(({ named, fields }) => fields[0] in sent && named.test(message)) ?? {};
    if (fields === undefined) return false;
    if (!refused.has(fields[0]))
      listener.notice(
        `The server doesn't take ${fields[0]} for ${address.model}, which is asked without it. It said: ${message}.`,
      );
    for (const field of fields) refused.add(field);
    return true;
  }

  return async function send(body, tokens): Promise<Reply> {
    const capped = typeof body.top_logprobs === "number" && { top_logprobs: Math.min(body.top_logprobs, mostLogprobs) };
    const fields = Object.entries({ ...body, ...capped, [limit]: tokens });
    const sent = Object.fromEntries(fields.filter(([name]) => !refused.has(name)));
    try {
      return await connection.request("chat/completions", sent, shape);
    } catch (error) {
      if (!(error instanceof Rejection) || error.status === 404 || isTooLong(error)) throw explained(error, server);
      if (/output limit was reached/i.test(error.message)) throw new OutOfTokens(error.message);
      // The message opens with the status, which is no limit of the server's.
      if (!learns(error.message.replace(/^\d+ /, ""), sent)) throw explained(error, server);
      return send(body, tokens);
    }
  };
}
