import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import OpenAI, { APIConnectionTimeoutError, APIError } from "openai";
import * as z from "zod";
import { at } from "../../core/at.ts";
import { codeOf, InputError, messageOf, OutsideError } from "../../core/errors.ts";
import { clipped, escapeRegExp, quoted } from "../../core/words.ts";
import { networkAdvice } from "../network.ts";
import { type Address, isAzure, isOpenAi, keyFor } from "./address.ts";
import { plainFetch } from "./plain-fetch.ts";

export interface Patience {
  /** In seconds, for one request. */
  readonly timeout: number;
  readonly retries: number;
}

/** The server understood a request, and turned it down. Asking again won't help. */
export class Rejection extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Some servers give the reason for an error with no `error` around it, and the client would drop that. */
class Client extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    const wrapped = typeof body === "object" && body !== null && "error" in body ? body : { error: body };
    return super.makeStatusError(status, wrapped, text, headers);
  }
}

/** What a server says of an error that it sends with a status of 200. */
const complaintShape = z
  .object({ error: z.union([z.string(), z.object({ message: z.string() })]) })
  .transform(({ error }) => `it said ${quoted(typeof error === "string" ? error : error.message)}`);

interface Replica {
  readonly base: string;
  readonly key: string | undefined;
  readonly client: OpenAI;
  busy: number;
  /** When it may next be asked: as it has told us, and as we would rather. */
  closedUntil: number;
  shunnedUntil: number;
}

/** In milliseconds. */
const [FIRST_WAIT, LONGEST_BACKOFF, LONGEST_WAIT, SHUNNED] = [100, 30_000, 3_600_000, 5000];
/** So many requests in a row that fail every try raise the doubt whether the server is at fault, and not the items. */
const MOST_LOST = 20;
const UNREACHABLE = /^E(CONNREFUSED|NOTFOUND|HOSTUNREACH|AI_AGAIN)$|CERT|SSL|EPROTO/;
const MOST_TIME_OUTS = 2;
/** A shorter key could be a word of an answer, so it is taken out of errors alone. */
const SHORTEST_SECRET = 8;

/** Sends requests to the least busy replica. Retries are ours, since they cover malformed replies and change replica. */
export class Connection {
  readonly #address: Address;
  readonly #patience: Patience;
  readonly #replicas: readonly Replica[];
  readonly #closing = new AbortController();
  #lost = 0;
  #reached = false;

  constructor(address: Address, patience: Patience) {
    this.#address = address;
    this.#patience = patience;
    this.#replicas = address.replicas.map((base) => {
      const key = keyFor(base, process.env);
      if (key !== undefined && /[^ -~]/.test(key))
        throw new InputError("The API key has characters that no key has. Set it again.");
      const ours = isOpenAi(base) ? {} : { organization: null, project: null };
      const headers = key === undefined ? { Authorization: null } : isAzure(base) ? { "api-key": key } : {};
      const client = new Client({
        baseURL: base,
        apiKey: key ?? "none",
        ...ours,
        defaultHeaders: headers,
        maxRetries: 0,
        timeout: Math.ceil(1000 * patience.timeout),
        logLevel: "off",
        fetch: plainFetch,
      });
      return { base, key, client, busy: 0, closedUntil: 0, shunnedUntil: 0 };
    });
    setMaxListeners(0, this.#closing.signal);
  }

  /** A path that starts with `..` is beside `/v1`. With no body, it is a GET. A reply of another shape is tried again. */
  async request<Reply>(path: string, body: object | undefined, shape: z.ZodType<Reply>): Promise<Reply> {
    const { signal } = this.#closing;
    for (let tries = 1, timeOuts = 0; ; tries++) {
      const replica = await this.#nextReplica();
      let fault: unknown;
      replica.busy += 1;
      try {
        const url = new URL(path, `${replica.base}/`).href;
        const response = await (body ? replica.client.post(url, { body }) : replica.client.get(url)).asResponse();
        const content = parsed(this.#redacted(await response.text()));
        const reply = shape.safeParse(content);
        this.#reached = true;
        if (reply.success) {
          this.#lost = 0;
          replica.shunnedUntil = 0;
          return reply.data;
        }
        fault = new Error(complaintShape.safeParse(content).data ?? "its reply is malformed");
      } catch (error) {
        fault = error;
      } finally {
        replica.busy -= 1;
      }
      signal.throwIfAborted();
      const cause = this.#judge(fault, replica);
      const advice = networkAdvice(replica.base, fault);
      const down = advice !== undefined || UNREACHABLE.test(codeOf(fault instanceof Error && fault.cause));
      // One that fails at once would otherwise always be the least busy.
      replica.shunnedUntil = Date.now() + (down ? SHUNNED : SHUNNED / 5);
      timeOuts += Number(fault instanceof APIConnectionTimeoutError);
      if (this.#givesUp({ tries, timeOuts, down })) {
        const message = `The server at ${replica.base} failed on try ${tries}: ${cause}.`;
        if (down || (++this.#lost >= MOST_LOST && !(await this.#isWell())))
          throw new OutsideError(`${message} ${advice ?? "Check that it is running"}. Every finished answer is saved.`);
        throw new Error(message);
      }
      await sleep(Math.min(LONGEST_BACKOFF, FIRST_WAIT * 2 ** (tries - 1)) * (0.75 + Math.random() / 2), undefined, {
        signal,
      });
    }
  }

  #givesUp({ tries, timeOuts, down }: { tries: number; timeOuts: number; down: boolean }): boolean {
    const neverThere = down && !this.#reached && tries > this.#replicas.length;
    const hasUntriedReplica = down && tries < this.#replicas.length;
    const outOfTries = tries > this.#patience.retries && !hasUntriedReplica;
    return neverThere || outOfTries || timeOuts >= MOST_TIME_OUTS;
  }

  /** Ends every wait. */
  close(): void {
    this.#closing.abort(new OutsideError("The run was stopped."));
  }

  /** Whether the server can answer the least of requests. */
  async #isWell(): Promise<boolean> {
    const { model, kind } = this.#address;
    const { client } = await this.#nextReplica();
    const asked =
      kind === "encoder"
        ? client.embeddings.create({ model, input: "Hello", encoding_format: "float" })
        : client.chat.completions.create({ model, messages: [{ role: "user", content: "Say yes." }] });
    const isWell = await asked.then(
      () => true,
      () => false,
    );
    if (isWell) this.#lost = 0;
    return isWell;
  }

  async #nextReplica(): Promise<Replica> {
    for (;;) {
      this.#closing.signal.throwIfAborted();
      const now = Date.now();
      const cost = ({ closedUntil, shunnedUntil, busy }: Replica): number =>
        (shunnedUntil > now ? 1e15 + shunnedUntil : 0) + 1e4 * Math.max(0, closedUntil - now) + busy;
      const cheapestFirst = this.#replicas.toSorted((a, b) => cost(a) - cost(b));
      const best = at(cheapestFirst, 0);
      if (best.closedUntil <= now) return best;
      await sleep(best.closedUntil - now, undefined, { signal: this.#closing.signal });
    }
  }

  /** Throws for a fault that no further try would mend. Otherwise says what it was. */
  #judge(fault: unknown, replica: Replica): string {
    if (fault instanceof APIConnectionTimeoutError)
      return `it gave no answer in ${this.#patience.timeout} s, which \`timeout\` can raise`;
    const text = clipped(this.#redacted(messageOf(fault), 1), 400).replace(/\.$/, "");
    if (!(fault instanceof APIError) || fault.status === undefined) return text;
    const { status, headers, code }: { status: number; headers: Headers | undefined; code: string | null | undefined } =
      fault;
    const where = `The server at ${replica.base}`;
    this.#reached = true;
    if (status < 400)
      throw new InputError(`${where} redirects elsewhere, which is never followed. Give the address that it moved to.`);
    // The server's own message may quote a part of the key.
    if (status === 401)
      throw new InputError(
        `${where} ${replica.key ? "doesn't accept the API key" : "needs an API key"}. Set COLDREAD_API_KEY.`,
      );
    if (code === "insufficient_quota")
      throw new OutsideError(`${where} says that the quota for ${this.#address.model} is used up.`);
    if (status < 500 ? ![408, 409, 429].includes(status) : status === 501)
      throw new Rejection(status, `${text}${typeof code === "string" ? ` (${this.#redacted(code)})` : ""}`);
    const wait = waitOf(headers);
    if (wait > LONGEST_WAIT)
      throw new OutsideError(
        `${where} asks for a pause of ${Math.round(wait / 60_000)} minutes. Run the same command then.`,
      );
    replica.closedUntil = Math.max(replica.closedUntil, Date.now() + wait);
    return text;
  }

  #redacted(text: string, shortest = SHORTEST_SECRET): string {
    return this.#replicas.reduce(
      (rest, { key = "" }) =>
        key.length < shortest
          ? rest
          : rest.replaceAll(
              key.length < SHORTEST_SECRET ? new RegExp(`(?<!\\w)${escapeRegExp(key)}(?!\\w)`, "g") : key,
              "[the key]",
            ),
      text,
    );
  }
}

export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `Retry-After` is in seconds, or is a date. */
function waitOf(headers: Headers | undefined): number {
  const after = headers?.get("retry-after") ?? "0";
  return (
    Number(headers?.get("retry-after-ms")) ||
    (Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : 1000 * Number(after)) ||
    0
  );
}
