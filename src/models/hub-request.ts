import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Response } from "undici";
import { messageOf, OutsideError } from "../core/errors.ts";
import type { Listener } from "../core/listener.ts";
import { dispatcherFor, networkAdvice } from "./network.ts";

interface HubReply {
  readonly response: Response;
  readonly checksum: string;
}

/** The hub counts requests over five minutes. In seconds, these waits outlast that. */
const [MOST_TRIES, LONGEST_WAIT] = [10, 300];

/** Asks for a file from `offset` on, through any proxy that the environment names, and waits while the hub is busy. */
export async function requestFile(url: URL, offset: number, listener: Listener): Promise<HubReply> {
  for (let tries = 1; ; tries++) {
    const reply = await follow(url, offset);
    const { status, headers, body } = reply.response;
    const asked = headers.get("retry-after") ?? /\bt=(\d+)/.exec(headers.get("ratelimit") ?? "")?.[1] ?? "";
    const wait = /^\d+$/.test(asked) ? Number(asked) : 2 ** (tries - 1);
    if (status !== 429 || tries === MOST_TRIES || wait > LONGEST_WAIT) return reply;
    await body?.cancel();
    listener.notice(`${url.host} has had too many requests. Trying again in ${wait} s.`);
    await sleep(1000 * wait);
  }
}

/** As Hugging Face's own tools find it: in the environment, or where their login saved it. */
function hubToken(): string {
  const { HF_TOKEN, HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
  const saved = HF_TOKEN_PATH || join(home, "token");
  return (HF_TOKEN || (existsSync(saved) ? readFileSync(saved, "utf8") : "")).trim();
}

/** Follows redirects itself: the checksum is on the hub's own answer, and the token must not leave the hub. */
async function follow(first: URL, offset: number): Promise<HubReply> {
  const [{ fetch }, token] = [await import("undici"), hubToken()];
  let url = first;
  let checksum: string | null = null;
  for (let hop = 0; hop < 10; hop++) {
    const headers = new Map([["accept-encoding", "identity"]]);
    const onHub = url.origin === first.origin;
    if (offset > 0) headers.set("range", `bytes=${offset}-`);
    if (onHub && token) headers.set("authorization", `Bearer ${token}`);
    const dispatcher = await dispatcherFor(url.href);
    const response = await fetch(url, { headers: [...headers], dispatcher, redirect: "manual" }).catch(
      (error: unknown) => {
        const parts = [`${url.host} can't be reached: ${messageOf(error)}`, networkAdvice(url.href, error)];
        throw new OutsideError(parts.filter(Boolean).join(". "), { cause: error });
      },
    );
    const location = response.status >= 300 && response.status < 400 ? response.headers.get("location") : null;
    checksum ??= response.headers.get("x-linked-etag") ?? (onHub && !location ? response.headers.get("etag") : null);
    if (location === null) return { response, checksum: (checksum ?? "").replace(/^W\/|"/g, "") };
    await response.body?.cancel();
    url = new URL(location, url);
  }
  throw new OutsideError(`${first.host} redirects without end`);
}
