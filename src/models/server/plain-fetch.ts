import http from "node:http";
import https from "node:https";

const agents = { http: new http.Agent({ keepAlive: true }), https: new https.Agent({ keepAlive: true }) };
const MOST_BYTES = 1 << 28;

/**
 * A `fetch` for JSON. Unlike Node's own, it follows no redirect, takes no proxy from the environment, and waits longer
 * than five minutes. It ends only with the whole body, so a time-out covers a reply that stalls halfway.
 */
export function plainFetch(
  input: string | URL | Request,
  { method, headers, body, signal }: RequestInit = {},
): Promise<Response> {
  const url = new URL(String(input));
  const [protocol, agent] = url.protocol === "https:" ? [https, agents.https] : [http, agents.http];
  return new Promise((resolve, reject) => {
    const options = {
      method,
      agent,
      headers: Object.fromEntries(headers instanceof Headers ? headers : new Headers(headers)),
      ...(signal && { signal }),
    };
    const request = protocol.request(url, options, (reply) => {
      const chunks: Buffer[] = [];
      let size = 0;
      reply.on("error", reject);
      reply.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size > MOST_BYTES) request.destroy(new Error("The reply has no end."));
        else chunks.push(chunk);
      });
      reply.on("end", () => {
        const kept = Object.entries(reply.headers).filter(([name]) => /^(content-type|retry-after(-ms)?)$/.test(name));
        try {
          resolve(
            new Response(size > 0 ? Buffer.concat(chunks) : null, {
              status: reply.statusCode ?? 500,
              headers: kept.map(([name, value]): [string, string] => [name, String(value)]),
            }),
          );
        } catch (error) {
          reject(error);
        }
      });
    });
    request.on("error", reject).end(typeof body === "string" ? body : undefined);
  });
}
