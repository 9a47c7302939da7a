import * as z from "zod";
import { InputError, OutsideError } from "../../core/errors.ts";
import type { Listener } from "../../core/listener.ts";
import { listed } from "../../core/words.ts";
import { type Address, isAzure, isOpenAi } from "./address.ts";
import type { Connection } from "./connection.ts";
import { refuseIfLinked } from "./lm-studio.ts";
import { ollamaWeights } from "./ollama.ts";

/** What a kind of server takes beyond the common protocol. */
export interface Dialect {
  readonly name: string;
  /** Sent with every chat. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** The fields that hold a reply to a GBNF grammar. Without them there is only a JSON schema. */
  grammar?(text: string): object;
  /** The fields that make it go on from a last assistant message. */
  readonly prefill?: object;
  /** The fields that set top-k, where it has one, and turn off any other cut that it makes by default. */
  topK?(count: number): object;
  readonly limit: "max_tokens" | "max_completion_tokens";
  /** Whether it never gives log-probabilities. */
  readonly lacksOdds?: true;
}

const NO_THINKING = { chat_template_kwargs: { enable_thinking: false } };

export const dialects = {
  llama: {
    name: "llama-server",
    fields: NO_THINKING,
    grammar: (grammar) => ({ grammar }),
    prefill: {},
    topK: (count) => ({ top_k: count, min_p: 0, samplers: ["top_k", "top_p", "temperature"] }),
    limit: "max_tokens",
  },
  vllm: {
    name: "vLLM",
    fields: NO_THINKING,
    grammar: (grammar) => ({ structured_outputs: { grammar } }),
    prefill: { continue_final_message: true, add_generation_prompt: false },
    topK: (count) => ({ top_k: count || -1, min_p: 0, repetition_penalty: 1 }),
    limit: "max_tokens",
  },
  ollama: { name: "Ollama", fields: { reasoning_effort: "none" }, limit: "max_tokens" },
  openai: { name: "OpenAI's API", fields: {}, limit: "max_completion_tokens" },
  // It punishes repeats by default, and an answer has to repeat the text's words.
  lmStudio: {
    name: "LM Studio",
    fields: { repeat_penalty: 1 },
    topK: (count) => ({ top_k: count }),
    limit: "max_tokens",
    lacksOdds: true,
  },
  other: {
    name: "an OpenAI-compatible server",
    fields: {},
    topK: (count) => (count > 0 ? { top_k: count } : {}),
    limit: "max_tokens",
  },
} as const satisfies Record<string, Dialect>;

/** A server, with what it has said of itself. */
export interface Server {
  readonly connection: Connection;
  readonly address: Address;
  readonly dialect: Dialect;
  readonly listener: Listener;
  /** Tells one set of weights from another of the same name, where the server says enough. */
  readonly weights: string;
}

const modelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.string().nullish(),
      aliases: z.array(z.string()).nullish(),
      root: z.string().nullish(),
      meta: z.object({ size: z.number().optional() }).nullish(),
    }),
  ),
});

/** Asks a server for its models, which tells what it is. One that won't say is asked in the common way. */
export async function identify(
  connection: Connection,
  address: Address,
  listener: Listener,
  allowRemote: boolean,
): Promise<Server> {
  const common = { connection, address, listener, weights: "" };
  const base = address.replicas.join();
  if (address.replicas.every((one) => isOpenAi(one) || isAzure(one))) return { ...common, dialect: dialects.openai };
  const ask = <T>(path: string, shape: z.ZodType<T>): Promise<T | undefined> =>
    connection
      .request(
        path,
        undefined,
        z.custom<unknown>((reply) => reply !== undefined),
      )
      .then(
        (reply) => shape.safeParse(reply).data,
        (error: unknown) =>
          error instanceof InputError || error instanceof OutsideError ? Promise.reject(error) : undefined,
      );
  const { data = [] } = (await ask("models", modelList)) ?? {};
  const named = data.find(({ id, aliases }) =>
    [id, ...(aliases ?? [])].some((name) =>
      [name, name.replace(/^.*\/|\.gguf$|:latest$/g, "")].includes(address.model),
    ),
  );
  const served = named ?? data[0];
  const owner = served?.owned_by ?? "";
  if (owner === "llamacpp" && named === undefined)
    listener.notice(
      `llama-server answers to any model name. At ${base} it has ${listed(data.map(({ id }) => id))}, not ${address.model}.`,
    );
  if (owner === "llamacpp")
    return { ...common, dialect: dialects.llama, weights: served?.meta?.size ? `${served.meta.size} bytes` : "" };
  if (owner === "vllm") return { ...common, dialect: dialects.vllm, weights: served?.root ?? "" };
  if (data.some(({ owned_by }) => owned_by === "organization_owner")) {
    if (!allowRemote) await refuseIfLinked(address);
    if (named) return { ...common, address: { ...address, model: named.id }, dialect: dialects.lmStudio };
    throw new InputError(
      `LM Studio has no model ${address.model}, and might answer with another. It has ${listed(data.map(({ id }) => id))}.`,
    );
  }
  const isLikeOllama = data.some(({ id, owned_by }) => owned_by === "library" || id.includes(":"));
  const weights = isLikeOllama ? await ollamaWeights(connection, address, allowRemote) : undefined;
  return weights === undefined
    ? { ...common, dialect: dialects.other }
    : { ...common, dialect: dialects.ollama, weights };
}
