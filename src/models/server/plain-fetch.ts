import { codeOf } from "../../core/errors.ts";
import { dispatcherFor } from "../network.ts";

const MOST_BYTES = 1 << 28;

/**
 * A `fetch` for JSON. Unlike Node's own, it follows no redirect, takes only our own choice of proxy, and waits longer
 * than five minutes. It ends only with the whole body, so a time-out covers a reply that stalls halfway.
 */
export async function plainFetch(
  input: string | URL | Request,
  { method = "GET", headers, body, signal }: RequestInit = {},
): Promise<Response> {
  const { href, origin, pathname } = new URL(String(input));
  const reply = await (await dispatcherFor(href))
    .request({
      origin,
      path: pathname,
      method,
      headers: Object.fromEntries(headers instanceof Headers ? headers : new Headers(headers)),
      body: typeof body === "string" ? body : null,
      signal,
      headersTimeout: 0,
      bodyTimeout: 0,
    })
    .catch((error: unknown) => {
      // The client would take a proxy's refusal, or a host that is out of reach, for a slow reply.
      const isUnreached = !signal?.aborted && /^UND_ERR_(ABORTED|CONNECT_TIMEOUT)$/.test(codeOf(error));
      throw isUnreached ? Object.assign(new Error("no connection could be opened"), { code: "EHOSTUNREACH" }) : error;
    });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply.body as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MOST_BYTES) throw new Error("The reply has no end.");
    chunks.push(chunk);
  }
  const kept = Object.entries(reply.headers).filter(([name]) => /^(content-type|retry-after(-ms)?)$/.test(name));
  return new Response(size > 0 ? Buffer.concat(chunks) : null, {
    status: reply.statusCode,
    headers: kept.map(([name, value]): [string, string] => [name, String(value)]),
  });
}
