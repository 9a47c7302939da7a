// Two things that Ollama does in silence: passing a request on to its cloud, and cutting a prompt.
import * as z from "zod";
import { InputError, OutsideError } from "../../core/errors.ts";
import type { Prompt, Tokens } from "../../core/model.ts";
import { type Address, whatWouldBeSent } from "./address.ts";
import { type Connection, Rejection } from "./connection.ts";
import { checkSize, safeSizeOf } from "./prompt-size.ts";

const tags = z.object({
  models: z.array(z.object({ name: z.string(), digest: z.string().nullish(), remote_host: z.string().nullish() })),
});
const running = z.object({ models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })) });

/** Ollama ignores case, its own registry's prefix, and the tag `latest`. */
const canonical = (name: string): string =>
  name.toLowerCase().replace(/^(registry\.ollama\.ai\/)?library\/|:latest$/g, "");
const isModel =
  ({ model }: Address) =>
  ({ name }: { name: string }): boolean =>
    canonical(name) === canonical(model);

/**
 * The start of the model's digest, or undefined if the server is not Ollama after all. A model that Ollama would pass
 * on is refused, whatever its name, before any text is sent. So is one that it fails to tell us about,
 * unless the route itself is turned down, as it is by other servers.
 */
export async function ollamaWeights(
  connection: Connection,
  address: Address,
  allowRemote: boolean,
): Promise<string | undefined> {
  const reply = await connection.request("../api/tags", undefined, z.unknown()).catch((error: unknown) => {
    if (error instanceof InputError || error instanceof OutsideError) throw error;
    if (error instanceof Rejection || allowRemote) return undefined;
    throw new OutsideError(
      `Ollama at ${address.replicas.join()} didn't say whether it runs ${address.model} itself, so no text was sent. Try again.`,
      { cause: error },
    );
  });
  const models = tags.safeParse(reply).data?.models;
  const own = models?.find(isModel(address));
  if (own?.remote_host && !allowRemote)
    throw new InputError(`${whatWouldBeSent(address, [own.remote_host])} If that is allowed, give \`allowRemote\`.`);
  return models && (own?.digest?.slice(0, 12) ?? "");
}

/** A cut leaves the whole context filled, or half of it. A lower count is of a short prompt, or is no full count. */
const LEAST_AFTER_CUT = 0.45;
const PADDING = "\n1 2 3 4";

/**
 * Ollama counts a prompt's tokens after it has cut it, and no estimate of ours holds for every language. So a prompt
 * that may have been cut is counted again with a little more text: if it was whole, the count goes up. Ollama tells the
 * size of its context only once the model is loaded, so all this comes after the reply.
 */
export async function checkNotCut(
  { connection, address }: { connection: Connection; address: Address },
  { prompt, used, context }: { prompt: Prompt; used: Tokens; context: number },
  count: (prompt: Prompt) => Promise<number>,
): Promise<void> {
  const { models } = await connection.request("../api/ps", undefined, running);
  const size = models.find(isModel(address))?.context_length ?? context;
  const advice = "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH";
  if (used.read < LEAST_AFTER_CUT * size) return checkSize(safeSizeOf(prompt), used.written, size, advice);
  const padded = { ...prompt, tail: (prompt.tail ?? "") + PADDING };
  if (used.read + used.written < size && (await count(padded)) > used.read) return;
  throw new Error(
    `The prompt is too long: Ollama cut it to fit its context of ${size} tokens. ${advice}, or shorten the text.`,
  );
}
